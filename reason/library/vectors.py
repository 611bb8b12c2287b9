"""A library's vectors in memory, and each passage's similarity to a query."""

import threading
from collections.abc import Hashable
from itertools import chain
from typing import Any

from reason.library.embeddings import STORED_TYPE, embedder
from reason.library.index import Index

# The weight of a passage's own similarity. The rest goes to that of its section and its document.
_PASSAGE_WEIGHT = 0.6


class _Groups:
    """Runs of passages, such as sections. `is_first` marks the passage that begins each."""

    def __init__(self, vectors: Any, is_first: Any) -> None:
        import numpy as np

        self._starts = np.flatnonzero(is_first)
        self._sizes = np.diff(self._starts, append=len(vectors))
        squares = np.einsum("ij,ij->i", vectors, vectors)[self._starts]
        # This loop is several times faster than `np.add.reduceat` over the rows.
        for group in np.flatnonzero(self._sizes > 1).tolist():
            start = self._starts[group]
            total = vectors[start : start + self._sizes[group]].sum(axis=0)
            squares[group] = total @ total
        self._lengths = np.sqrt(squares) + 1e-9

    def similarity(self, of_passages: Any) -> Any:
        """Return, for each passage, the cosine between the query and the mean vector of its group."""
        import numpy as np

        return (np.add.reduceat(of_passages, self._starts) / self._lengths).repeat(self._sizes)


class VectorSpace:
    """The vectors of a library's passages, grouped by section and by document.

    The groups let a broad question find a part that is about it as a whole.
    """

    def __init__(self, index: Index, model: str) -> None:
        import numpy as np

        self.keys, documents, sections = np.fromiter(chain.from_iterable(index.places()), np.int64).reshape(-1, 3).T
        self._embedder = embedder(model)
        stored = [np.frombuffer(data, STORED_TYPE) for data in index.vectors()]
        self._vectors = np.concatenate(stored, dtype=np.float32).reshape(len(self.keys), -1)
        new_document = np.diff(documents, prepend=-1) != 0
        self._documents = _Groups(self._vectors, new_document)
        self._sections = _Groups(self._vectors, new_document | (np.diff(sections, prepend=-1) != 0))

    def similarity(self, query: str) -> Any:
        """Return each passage's similarity to `query`, from 0 to 1, in the order of `keys`."""
        own = self._vectors @ self._embedder.vector(query)
        of_groups = (self._documents.similarity(own) + self._sections.similarity(own)) / 2
        return (_PASSAGE_WEIGHT * own + (1 - _PASSAGE_WEIGHT) * of_groups).clip(0, 1)


_latest: dict[Hashable, VectorSpace] = {}
_loading = threading.Lock()


def space_of(index: Index, model: str) -> VectorSpace:
    """Load a library's vectors, or reuse them if it has not changed. Only the last library's stay in memory."""
    key = index.revision(), model
    with _loading:
        if key not in _latest:
            _latest.clear()
            _latest[key] = VectorSpace(index, model)
        return _latest[key]
