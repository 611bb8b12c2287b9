"""What the other commands return."""

from typing import Any, Literal

from attrs import define

from reason_contracts.candidate import Diagnostic
from reason_contracts.claims import Claim, Problem, Verdict, Witness


@define
class SourceCheck:
    """A retrieved source as it is now. `claims` are the ids of those that cite it."""

    source: str
    status: Literal["unchanged", "changed", "missing", "not_checked"]
    detail: str
    claims: tuple[str, ...] = ()


@define
class Verification:
    """Whether an artifact follows from its evidence. With an anchor, `claims` are as the anchor decides."""

    valid: bool
    diagnostics: tuple[Diagnostic, ...]
    verdict: Verdict
    anchored: bool
    required_open: int = 0
    claims: tuple[Claim, ...] = ()
    sources: tuple[SourceCheck, ...] | None = None

    def __bool__(self) -> bool:
        """True only for a valid `accept`, so that `assert reason.verify(...)` cannot pass by accident."""
        return self.valid and self.verdict == "accept"


@define
class Field:
    """A key or a column, written as a check would write it."""

    name: str
    kind: str
    samples: tuple[str, ...] = ()
    # Of a column: whether the samples are all of its values.
    is_complete: bool | None = None


@define
class Offer:
    """What checks can read under one name."""

    name: str
    source: str
    kind: str
    fields: tuple[Field, ...] = ()
    notes: tuple[str, ...] = ()
    example: str | None = None


@define
class Outline:
    offers: tuple[Offer, ...]


@define
class Computed:
    """The value of one expression, or why it has none."""

    expression: str
    value: Any = None
    text: str | None = None
    witnesses: tuple[Witness, ...] = ()
    problems: tuple[Problem, ...] = ()


Grade = Literal["correct", "false_accept", "false_reject", "needless_unknown", "failed"]


@define
class ScoredCase:
    id: str
    file: str
    grade: Grade
    expected: Verdict | None = None
    verdict: Verdict | None = None
    message: str | None = None


@define
class ScoredOpinion:
    """A `semantic-check` case. With no `decision`, it failed to run."""

    id: str
    file: str
    expected: str | None = None
    decision: str | None = None
    message: str | None = None


@define
class SemanticScores:
    """Each wrong case is counted by the decision that it got."""

    total: int
    correct: int
    false_findings: int
    missed_findings: int
    needless_abstentions: int
    failed: int
    cases: tuple[ScoredOpinion, ...]


@define
class Scores:
    """Opinions are no verdicts, so only `semantic` counts them."""

    total: int
    correct: int
    false_accepts: int
    false_rejects: int
    needless_unknowns: int
    failed: int
    cases: tuple[ScoredCase, ...]
    skipped: tuple[str, ...]
    semantic: SemanticScores | None = None
