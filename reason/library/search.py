"""Rank a library's passages by keywords and, if it has embeddings, by meaning too."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from reason.library import embeddings, reranking, vectors
from reason.library.index import Entry, Index
from reason.library.terms import holds_exactly, query_phrases, whole_phrase
from reason_contracts.inputs import Passage

SMALL = 1_000
_KEYWORD_WEIGHT = 0.3
_CANDIDATES = 300
# In SQLite's BM25, one word adds at most this many times its IDF (inverse document frequency).
_SATURATION = reranking.K1 + 1
_MIN_IDF = 1e-6


class Match(NamedTuple):
    entry: Entry
    passage: Passage
    score: float


def phrase_odds(index: Index, phrases: Sequence[str]) -> dict[str, float]:
    """Return the odds against a passage having each phrase. A phrase that none has is left out."""
    size, match_counts = index.size(), {phrase: index.count_matches(phrase) for phrase in phrases}
    return {phrase: (size - count + 0.5) / (count + 0.5) for phrase, count in match_counts.items() if count}


def _sqlite_idf(odds: float) -> float:
    return max(math.log(odds), _MIN_IDF)


def _positive_idf(odds: float) -> float:
    return math.log(1 + odds)


def best_by_bm25(index: Index, odds: Mapping[str, float], count: int, doc_type: str | None) -> dict[int, float]:
    """Return the `count` best BM25 scores by passage id, best first. `odds` is from `phrase_odds`."""
    idf = {phrase: _sqlite_idf(odds[phrase]) for phrase in sorted(odds, key=odds.__getitem__, reverse=True)}
    if index.size() > SMALL:
        return _best_with_pruning(index, idf, count, doc_type)
    # SQLite gives no weight to a word in half of the passages. In a small library that word may be the topic,
    # so rescale each score to an IDF that stays positive.
    scores = defaultdict[int, float](float)
    for phrase in idf:
        for key, score in index.bm25_scores([phrase], [phrase], SMALL, doc_type).items():
            scores[key] += score / idf[phrase] * _positive_idf(odds[phrase])
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:count])


def _best_reranked(index: Index, query: str, count: int, doc_type: str | None) -> dict[int, float]:
    """The same passages are reranked whatever `count` is, so that asking for more does not change the first."""
    odds = phrase_odds(index, query_phrases(query))
    if not (scores := best_by_bm25(index, odds, max(count, reranking.DEPTH), doc_type)):
        return {}
    texts = {key: index.passage_text(key) for key in islice(scores, reranking.DEPTH)}
    idf = _sqlite_idf if index.size() > SMALL else _positive_idf
    reranked = reranking.rerank(scores, texts, {phrase: idf(each) for phrase, each in odds.items()})
    exact = islice(_exact_matches(index, query, reranked, doc_type), count)
    # A word that is in one passage alone is likely a name or a code, which other words must not outweigh.
    best, rarest = next(iter(scores)), max(odds, key=odds.__getitem__)
    sole_holder = [best] if index.count_matches(rarest) == 1 and index.passage_matches(best, rarest) else []
    order = dict.fromkeys([*exact, *sole_holder, *reranked, *scores])
    # BM25's scores are given out in the new order, so that a threshold keeps as many passages as it would have.
    return dict(zip(order, islice(scores.values(), count), strict=False))


def _exact_matches(index: Index, query: str, ranked: Sequence[int], doc_type: str | None) -> Iterator[int]:
    """Yield the passages that have the query as it was typed: first those of `ranked`, then any that BM25 missed."""
    yield from (key for key in ranked if holds_exactly(index.passage_text(key), query))
    phrase = [whole_phrase(query)]
    for key in index.bm25_scores(phrase, phrase, _CANDIDATES, doc_type):
        if key not in ranked and holds_exactly(index.passage_text(key), query):
            yield key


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

    def __init__(self, index: Index, *, keywords_only: bool = False, reranking: bool = True) -> None:
        self._index, self._keywords_only, self._reranking = index, keywords_only, reranking
        self.space: vectors.VectorSpace | None = None

    def search(self, query: str, count: int, doc_type: str | None = None) -> list[Match]:
        with self._index.transaction():
            self.space = None if self._keywords_only else self._load_vectors()
            if self.space is None:
                scores = self._keyword_scores(query, count, doc_type)
            else:
                scores = self._hybrid_scores(self.space, query, count, doc_type)
            return [Match(*self._index.passage(key), round(score, 4)) for key, score in scores.items()]

    def _load_vectors(self) -> vectors.VectorSpace | None:
        model = self._index.embedding_model()
        # With vectors for only some documents, the others would never come first.
        is_usable = embeddings.is_installed() and self._index.size() and not self._index.not_embedded(model)
        return vectors.space_of(self._index, model) if model and is_usable else None

    def _keyword_scores(self, query: str, count: int, doc_type: str | None) -> dict[int, float]:
        """Return scores, scaled so that the best equals the share of the query's words in that passage."""
        phrases = query_phrases(query)
        if self._reranking:
            scores = _best_reranked(self._index, query, count, doc_type)
        else:
            scores = best_by_bm25(self._index, phrase_odds(self._index, phrases), count, doc_type)
        if not scores:
            return {}
        best, top = next(iter(scores.items()))
        share = sum(self._index.passage_matches(best, phrase) for phrase in phrases) / len(phrases)
        return {key: share * score / top for key, score in scores.items()}

    def _hybrid_scores(
        self, space: vectors.VectorSpace, query: str, count: int, doc_type: str | None
    ) -> dict[int, float]:
        import numpy as np

        scores = (1 - _KEYWORD_WEIGHT) * space.similarity(query)
        keywords = self._keyword_scores(query, max(count, _CANDIDATES), doc_type)
        positions = np.flatnonzero(np.isin(space.keys, list(keywords)))
        scores[positions] += [_KEYWORD_WEIGHT * keywords[key] for key in space.keys[positions].tolist()]
        if doc_type:
            scores[~np.isin(space.keys, list(self._index.passages_of_type(doc_type)))] = 0
        contenders = np.flatnonzero(scores >= np.sort(scores)[-count:][0])
        best = contenders[np.argsort(-scores[contenders], kind="stable")[:count]]
        return {int(space.keys[place]): float(scores[place]) for place in best if scores[place] > 0}
