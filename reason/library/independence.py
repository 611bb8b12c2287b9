"""Which sources count as one: copies, near copies, and pages of one site."""

import re
from collections.abc import Sequence
from functools import cache
from ipaddress import ip_address
from itertools import combinations, product
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from reason.library.terms import searchable

# Changing one word in six leaves this much of a text's runs of three words.
_COPIED_SHARE = 0.5
_SHORTEST_PASSAGE = 30


class Work(NamedTuple):
    """`whole` is a source's text, and `passages` the parts of it that were retrieved."""

    whole: str
    passages: Sequence[str]
    site: str | None = None


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True)


def site_of(url: str) -> str:
    """The domain that someone registered: bbc.co.uk for news.bbc.co.uk."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return str(ip_address(host))
    except ValueError:
        return str(_suffixes().privatesuffix(host) or host)


def _runs(text: str) -> set[int]:
    words = re.findall(r"[^\W_]+", searchable(text).casefold())
    return set(map(hash, zip(words, words[1:], words[2:], strict=False))) or {hash(tuple(words))}


def origins(works: Sequence[Work]) -> list[int]:
    """For each, the position of the first that it counts as one with.

    Passages are compared too, since two sites can carry one article among much else of their own.
    """
    wholes = [_runs(work.whole) for work in works]
    parts = [[runs for runs in map(_runs, work.passages) if len(runs) >= _SHORTEST_PASSAGE] for work in works]
    origin = list(range(len(works)))
    for a, b in combinations(range(len(works)), 2):
        pairs = [(wholes[a], wholes[b]), *product(parts[a], parts[b])]
        is_one_site = works[a].site is not None and works[a].site == works[b].site
        if is_one_site or any(len(x & y) >= _COPIED_SHARE * min(len(x), len(y)) for x, y in pairs):
            kept, merged = sorted((origin[a], origin[b]))
            origin = [kept if each == merged else each for each in origin]
    return origin
