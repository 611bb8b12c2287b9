"""Ranking a library's passages: by keywords, and by meaning too where there are embeddings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from reason.library import embeddings
from reason.library.index import Entry, Index
from reason.library.terms import phrases
from reason_contracts.inputs import Passage

SMALL = 1_000
_KEYWORD_SHARE = 0.3
_CANDIDATES = 300
# In SQLite's BM25, one word adds at most this many times its rarity.
_SATURATION = 2.2
_LEAST_RARITY = 1e-6


class Match(NamedTuple):
    entry: Entry
    passage: Passage
    score: float


def best_by_bm25(index: Index, wanted: Sequence[str], count: int, doc_type: str | None) -> dict[int, float]:
    size, holders = index.size(), {phrase: index.holders(phrase) for phrase in wanted}
    rarest = sorted(filter(holders.__getitem__, wanted), key=holders.__getitem__)
    odds = {phrase: (size - holders[phrase] + 0.5) / (holders[phrase] + 0.5) for phrase in rarest}
    rarity = {phrase: max(math.log(odds[phrase]), _LEAST_RARITY) for phrase in rarest}
    if size > SMALL:
        return _skipping_the_common(index, rarity, count, doc_type)
    # To SQLite, a word in half of the passages is worthless. In a few pages on one topic, that is the topic.
    scores = defaultdict[int, float](float)
    for phrase in rarest:
        for key, score in index.scored([phrase], [phrase], SMALL, doc_type).items():
            scores[key] += score / rarity[phrase] * math.log(1 + odds[phrase])
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:count])


def _skipping_the_common(index: Index, rarity: dict[str, float], count: int, doc_type: str | None) -> dict[int, float]:
    """Scoring is the slow part, so it skips passages whose words are all too common to lift them into the best."""
    rarest, ceilings = list(rarity), [_SATURATION * each for each in rarity.values()]
    needed, scores = min(2, len(rarest)), dict[int, float]()
    while needed:
        scores = index.scored(rarest, rarest[:needed], count, doc_type)
        lowest = min(scores.values()) if len(scores) == count else 0
        enough = next(n for n in range(len(rarest) + 1) if sum(ceilings[n:]) <= lowest)
        needed = enough if enough > needed else 0
    return scores


class Searcher:
    """`space` holds the vectors that the last search used, if any."""

    def __init__(self, index: Index, *, keywords_only: bool = False) -> None:
        self._index, self._keywords_only = index, keywords_only
        self.space: embeddings.Space | None = None

    def search(self, query: str, count: int, doc_type: str | None = None) -> list[Match]:
        with self._index.transaction():
            self.space = None if self._keywords_only else self._vectors()
            if self.space is None:
                scores = self._by_keywords(query, count, doc_type)
            else:
                scores = self._by_both(self.space, query, count, doc_type)
            return [Match(*self._index.passage(key), round(score, 4)) for key, score in scores.items()]

    def _vectors(self) -> embeddings.Space | None:
        model = self._index.embedding_model()
        # With vectors for only some documents, the others would never come first.
        is_usable = embeddings.is_installed() and self._index.size() and not self._index.not_embedded(model)
        return embeddings.Space(self._index, model) if model and is_usable else None

    def _by_keywords(self, query: str, count: int, doc_type: str | None) -> dict[int, float]:
        """BM25, scaled so that the best passage scores the share of the query's words that it holds."""
        wanted = phrases(query)
        if not wanted or not (scores := best_by_bm25(self._index, wanted, count, doc_type)):
            return {}
        best, top = next(iter(scores.items()))
        share = sum(self._index.holds(best, phrase) for phrase in wanted) / len(wanted)
        return {key: share * score / top for key, score in scores.items()}

    def _by_both(self, space: embeddings.Space, query: str, count: int, doc_type: str | None) -> dict[int, float]:
        import numpy as np

        scores = (1 - _KEYWORD_SHARE) * space.nearness(query)
        keywords = self._by_keywords(query, max(count, _CANDIDATES), doc_type)
        held = np.flatnonzero(np.isin(space.keys, list(keywords)))
        scores[held] += [_KEYWORD_SHARE * keywords[key] for key in space.keys[held].tolist()]
        if doc_type:
            scores *= np.isin(space.keys, list(self._index.of_type(doc_type)))
        best = np.argsort(-scores, kind="stable")[:count]
        return {int(space.keys[place]): float(scores[place]) for place in best if scores[place] > 0}
