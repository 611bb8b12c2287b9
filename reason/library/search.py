"""Rank a library's passages by keywords and, if it has embeddings, by meaning too."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from reason.library import embeddings
from reason.library.index import Entry, Index
from reason.library.terms import query_phrases
from reason_contracts.inputs import Passage

SMALL = 1_000
_KEYWORD_WEIGHT = 0.3
_CANDIDATES = 300
# In SQLite's BM25, one word adds at most this many times its IDF (inverse document frequency).
_SATURATION = 2.2
_MIN_IDF = 1e-6


class Match(NamedTuple):
    entry: Entry
    passage: Passage
    score: float


def best_by_bm25(index: Index, phrases: Sequence[str], count: int, doc_type: str | None) -> dict[int, float]:
    """Return the `count` best BM25 scores by passage id, best first."""
    size, match_counts = index.size(), {phrase: index.count_matches(phrase) for phrase in phrases}
    rarest = sorted(filter(match_counts.__getitem__, phrases), key=match_counts.__getitem__)
    odds = {phrase: (size - match_counts[phrase] + 0.5) / (match_counts[phrase] + 0.5) for phrase in rarest}
    idf = {phrase: max(math.log(odds[phrase]), _MIN_IDF) for phrase in rarest}
    if size > SMALL:
        return _best_with_pruning(index, idf, count, doc_type)
    # SQLite gives no weight to a word in half of the passages. In a small library that word may be the topic,
    # so rescale each score to an IDF that stays positive.
    scores = defaultdict[int, float](float)
    for phrase in rarest:
        for key, score in index.bm25_scores([phrase], [phrase], SMALL, doc_type).items():
            scores[key] += score / idf[phrase] * math.log(1 + odds[phrase])
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:count])


def _best_with_pruning(index: Index, idf: dict[str, float], count: int, doc_type: str | None) -> dict[int, float]:
    """Score only passages with a word rare enough to reach the best `count`, since scoring is the slow part."""
    rarest, ceilings = list(idf), [_SATURATION * each for each in idf.values()]
    needed, scores = min(2, len(rarest)), dict[int, float]()
    while needed:
        scores = index.bm25_scores(rarest, rarest[:needed], count, doc_type)
        lowest = min(scores.values()) if len(scores) == count else 0
        enough = next(n for n in range(len(rarest) + 1) if sum(ceilings[n:]) <= lowest)
        needed = enough if enough > needed else 0
    return scores


class Searcher:
    """Searches one library. `space` holds the vectors that the last search used, if any."""

    def __init__(self, index: Index, *, keywords_only: bool = False) -> None:
        self._index, self._keywords_only = index, keywords_only
        self.space: embeddings.VectorSpace | None = None

    def search(self, query: str, count: int, doc_type: str | None = None) -> list[Match]:
        with self._index.transaction():
            self.space = None if self._keywords_only else self._load_vectors()
            if self.space is None:
                scores = self._keyword_scores(query, count, doc_type)
            else:
                scores = self._hybrid_scores(self.space, query, count, doc_type)
            return [Match(*self._index.passage(key), round(score, 4)) for key, score in scores.items()]

    def _load_vectors(self) -> embeddings.VectorSpace | None:
        model = self._index.embedding_model()
        # With vectors for only some documents, the others would never come first.
        is_usable = embeddings.is_installed() and self._index.size() and not self._index.not_embedded(model)
        return embeddings.VectorSpace(self._index, model) if model and is_usable else None

    def _keyword_scores(self, query: str, count: int, doc_type: str | None) -> dict[int, float]:
        """Return BM25 scores, scaled so that the best equals the share of the query's words in that passage."""
        phrases = query_phrases(query)
        if not phrases or not (scores := best_by_bm25(self._index, phrases, count, doc_type)):
            return {}
        best, top = next(iter(scores.items()))
        share = sum(self._index.passage_matches(best, phrase) for phrase in phrases) / len(phrases)
        return {key: share * score / top for key, score in scores.items()}

    def _hybrid_scores(
        self, space: embeddings.VectorSpace, query: str, count: int, doc_type: str | None
    ) -> dict[int, float]:
        import numpy as np

        scores = (1 - _KEYWORD_WEIGHT) * space.similarity(query)
        keywords = self._keyword_scores(query, max(count, _CANDIDATES), doc_type)
        positions = np.flatnonzero(np.isin(space.keys, list(keywords)))
        scores[positions] += [_KEYWORD_WEIGHT * keywords[key] for key in space.keys[positions].tolist()]
        if doc_type:
            scores[~np.isin(space.keys, list(self._index.passages_of_type(doc_type)))] = 0
        best = np.argsort(-scores, kind="stable")[:count]
        return {int(space.keys[place]): float(scores[place]) for place in best if scores[place] > 0}
