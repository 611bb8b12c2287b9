"""A claim as the kernel leaves it: all that an agent needs to repair it in one round."""

from typing import Literal

from attrs import define

from reason_contracts.candidate import State
from reason_contracts.inputs import Proposition

Verdict = Literal["accept", "reject", "unknown"]
Fix = Literal["check", "work", "evidence"]


@define
class Witness:
    """Something that a check read, and where it stands. `start` and `end` are offsets of a quote."""

    file: str
    value: str
    line: int | None = None
    page: int | None = None
    start: int | None = None
    end: int | None = None
    sentence: str | None = None
    sheet: str | None = None


@define
class Problem:
    """Why a claim is not supported, and whether to change the check, the work or the evidence."""

    code: str
    message: str
    hint: str
    fix: Fix


@define
class Claim:
    """`statement` is what was tested, and `reading` says that in plain English.

    The words that came with it are `proposed_statement`, and `context` holds the headings above them. Of a supported
    claim, all those words were verified but the `unverified`. One that was `withheld` was not evaluated.
    """

    id: str
    statement: str
    state: State
    proposition: Proposition | None = None
    evidence_ids: tuple[str, ...] = ()
    check: str | None = None
    required: bool = False
    proposed_statement: str | None = None
    observed: str | None = None
    witnesses: tuple[Witness, ...] = ()
    problems: tuple[Problem, ...] = ()
    location: str | None = None
    withheld: bool | None = None
    reading: str | None = None
    context: tuple[str, ...] | None = None
    unverified: tuple[str, ...] | None = None
