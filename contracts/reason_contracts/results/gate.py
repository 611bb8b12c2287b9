"""The result of `gate`."""

from typing import Literal

from attrs import define

from reason_contracts.claims import Verdict
from reason_contracts.gate import FindingKind

Standing = Literal["supported", "contradicted", "undecided"]


@define
class RuledFinding:
    id: str
    kind: FindingKind
    standing: Literal["contradicted", "undecided", "waived", "note"]
    file: str
    line: int
    subject: str
    message: str
    advice: str


@define
class RuledClaim:
    """`words` are those of the closing message, or of one of the owner's checks. `found` is what the runs showed."""

    words: str
    standing: Standing
    check: str
    found: str
    required: bool = False


@define
class GateResult:
    """`environment` holds the variables that would have selected tests, and that the jobs were run without."""

    verdict: Verdict
    base: str
    summary: str
    findings: tuple[RuledFinding, ...]
    claims: tuple[RuledClaim, ...]
    not_checked: tuple[str, ...]
    environment: dict[str, str]

    def __bool__(self) -> bool:
        """True only for `accept`, so that `assert reason.gate()` cannot pass by accident."""
        return self.verdict == "accept"
