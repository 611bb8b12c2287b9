"""Spelling that several parts must agree on."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\s_-]+")


def loose_name(name: str) -> str:
    """A name apart from its letter case, spaces, `_` and `-`, which a check need not match."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
