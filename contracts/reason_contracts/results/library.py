"""The results of `reason library`."""

from typing import Literal

from attrs import define

Mode = Literal["keywords", "hybrid"]
# Every Markdown report says this, and a library knows one by it.
REPORT_MARK = "Written by reason, from the sources below."


@define
class Hit:
    """`source` is how the document is cited, and `path` where it was read. `score` runs from 0 to 1."""

    source: str
    location: str
    text: str
    score: float
    doc_type: str
    path: str | None = None


@define
class Hits:
    query: str
    mode: Mode
    hits: tuple[Hit, ...]


@define
class LeftOut:
    source: str
    code: str
    message: str


@define
class LibraryChange:
    """`skipped` files are of no kind that a library holds. `refused` ones are, and could not be read."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    passages: int = 0
    embedded: int = 0
    skipped: tuple[LeftOut, ...] = ()
    refused: tuple[LeftOut, ...] = ()


@define
class LibraryStats:
    path: str
    documents: int
    passages: int
    bytes: int
    doc_types: dict[str, int]
    mode: Mode
    not_embedded: int
    embedding_model: str | None = None
