"""Improve the order of the best BM25 matches, using what SQLite's score ignores: where the words are, and the topic."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from reason.library.index import stems
from reason.library.terms import COMMON, normalize

DEPTH = 50
# BM25's k1: how slowly the repeats of a word stop counting. This is SQLite's value.
K1 = 1.2
# What a word in the first sentence adds, and a pair of words side by side, as shares of their IDF.
_OPENING_WEIGHT = 0.3
_PAIR_WEIGHT = 0.3
_NEIGHBOURS = 5
_NEIGHBOUR_WEIGHT = 10
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")


def rerank(scores: Mapping[int, float], texts: Mapping[int, str], idf: Mapping[str, float]) -> list[int]:
    """Return the ids of the passages in `texts`, best first.

    `idf` has each phrase of the query, in order, with its inverse document frequency.
    """
    bodies = [_words(text) for text in texts.values()]
    openings = [_words(_SENTENCE_END.split(text, maxsplit=1)[0]) for text in texts.values()]
    query = [(word, weight) for phrase, weight in idf.items() for word in _words(phrase)]
    stem = stems({word for words in (*bodies, *openings) for word in words} | {word for word, _ in query})
    weights = {stem[word]: weight for word, weight in query}
    pairs = set(pairwise(stem[word] for word, _ in query))
    passages = [[stem[word] for word in words] for words in bodies]
    placed = [
        scores[key]
        + _OPENING_WEIGHT * math.fsum(weights.get(term, 0) for term in {stem[word] for word in opening})
        + _PAIR_WEIGHT * _pair_score(passage, pairs, weights)
        for key, passage, opening in zip(texts, passages, openings, strict=True)
    ]
    raised = dict(zip(texts, _raised_by_neighbours(placed, _similarities(passages)), strict=True))
    return sorted(raised, key=raised.__getitem__, reverse=True)


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(normalize(text).lower()) if word not in COMMON]


def _pair_score(passage: Sequence[str], pairs: set[tuple[str, str]], weights: Mapping[str, float]) -> float:
    """Score, as BM25 would a word, each pair of words that is side by side in both the query and the passage."""
    counts = Counter(filter(pairs.__contains__, pairwise(passage)))
    return sum(min(weights[a], weights[b]) * count * (K1 + 1) / (count + K1) for (a, b), count in counts.items())


def _similarities(passages: Sequence[Sequence[str]]) -> list[list[float]]:
    """Return the TF-IDF cosine of every two passages. A word that most of these passages share counts for little."""
    counts = [Counter(passage) for passage in passages]
    holders = Counter(term for each in counts for term in each)
    idf = {term: math.log((len(passages) + 1) / count) for term, count in holders.items()}
    postings = defaultdict[str, list[tuple[int, float]]](list)
    earlier = [[0.0] * len(passages) for _ in passages]
    for number, (each, row) in enumerate(zip(counts, earlier, strict=True)):
        vector = {term: (1 + math.log(count)) * idf[term] for term, count in each.items()}
        length = math.hypot(*vector.values())
        for term, size in vector.items():
            weight = size / length
            for other, other_weight in postings[term]:
                row[other] += weight * other_weight
            postings[term].append((number, weight))
    later = zip(*earlier, strict=True)
    return [[*row[:number], *column[number:]] for number, (row, column) in enumerate(zip(earlier, later, strict=True))]


def _raised_by_neighbours(scores: Sequence[float], similarities: Sequence[Sequence[float]]) -> list[float]:
    """Move each score towards the better ones of the passages most like it, since alike passages answer alike.

    A score never reaches the one that raises it, so the best match of the query's own words stays first.
    """
    # Among a few passages, the nearest need not be near, so they count for less.
    weight, raised = _NEIGHBOUR_WEIGHT * len(scores) / DEPTH, []
    for score, row in zip(scores, similarities, strict=True):
        nearest = heapq.nlargest(_NEIGHBOURS, zip(row, scores, strict=True))
        pull = sum(similarity * max(other - score, 0) for similarity, other in nearest)
        raised.append(score + weight * pull / (1 + weight * sum(similarity for similarity, _ in nearest)))
    return raised
