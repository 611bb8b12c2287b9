"""A report as it was written, in the terms that a page needs to show it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reason_contracts.results.audit import AuditedSentence


class Run(NamedTuple):
    """Some text in one style. `styles` are HTML's names for it, and `sentence` is the number of its sentence."""

    text: str
    styles: tuple[str, ...] = ()
    sentence: int | None = None


class Block(NamedTuple):
    """Only a row has several `cells`. `depth` is a heading's level, or how many lists and quotations it is in."""

    kind: Literal["text", "heading", "code", "rule", "header", "row"]
    cells: Sequence[Sequence[Run]] = ()
    depth: int = 0
    marker: str = ""


class Document(NamedTuple):
    blocks: Sequence[Block]
    sentences: Sequence[AuditedSentence]
