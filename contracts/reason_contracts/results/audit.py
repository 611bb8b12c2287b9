"""A report, sentence by sentence, with what was found of each."""

from typing import Literal

from attrs import define

SentenceState = Literal["supported", "contradicted", "undecided", "not_checked"]


@define(kw_only=True)
class AuditedSentence:
    """`checks` are as the report has them. `should_be` has what the evidence gives in place of wrong values."""

    number: int
    text: str
    state: SentenceState
    checks: tuple[str, ...] = ()
    claim_ids: tuple[str, ...] = ()
    should_be: tuple[str, ...] = ()


@define(kw_only=True)
class Page:
    """Some of the rows that a check selected, or of the lines around its quote. Each row begins with its line.

    `start` counts from 0, and `marked` is the line of the quote.
    """

    part: int
    file: str
    total: int
    start: int
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: int | None = None
