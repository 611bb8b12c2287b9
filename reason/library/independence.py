"""Group sources that are not independent: copies, near copies, and pages of one site."""

import re
from collections.abc import Sequence
from functools import cache
from ipaddress import ip_address
from itertools import combinations, product
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from reason.library.terms import normalize

# A copy with one word in six changed still has this share of the original's word trigrams.
_COPIED_SHARE = 0.5
_MIN_PASSAGE_TRIGRAMS = 30


class Work(NamedTuple):
    """A source to compare. `whole` is its text, and `passages` are the parts of it that were retrieved."""

    whole: str
    passages: Sequence[str]
    site: str | None = None


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True)


def site_of(url: str) -> str:
    """Return a URL's registered domain, such as bbc.co.uk for news.bbc.co.uk."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return str(ip_address(host))
    except ValueError:
        return str(_suffixes().privatesuffix(host) or host)


def _trigrams(text: str) -> set[int]:
    words = re.findall(r"[^\W_]+", normalize(text).casefold())
    return set(map(hash, zip(words, words[1:], words[2:], strict=False))) or {hash(tuple(words))}


def origins(works: Sequence[Work]) -> list[int]:
    """Return, for each source, the index of the first source in its group.

    Passages are compared too, since two otherwise different pages can carry the same article.
    """
    wholes = [_trigrams(work.whole) for work in works]
    parts = [
        [trigrams for trigrams in map(_trigrams, work.passages) if len(trigrams) >= _MIN_PASSAGE_TRIGRAMS]
        for work in works
    ]
    origin = list(range(len(works)))
    for a, b in combinations(range(len(works)), 2):
        pairs = [(wholes[a], wholes[b]), *product(parts[a], parts[b])]
        is_one_site = works[a].site is not None and works[a].site == works[b].site
        if is_one_site or any(len(x & y) >= _COPIED_SHARE * min(len(x), len(y)) for x, y in pairs):
            kept, merged = sorted((origin[a], origin[b]))
            origin = [kept if each == merged else each for each in origin]
    return origin
