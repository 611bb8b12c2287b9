"""The lines that `reason batch` reads and writes."""

from attrs import define

from reason_contracts.claims import Claim, Verdict
from reason_contracts.results.failure import Failure


@define
class CaseResult:
    id: str | int
    verdict: Verdict
    claims: list[Claim]


@define
class CaseFailure:
    id: str | int
    failure: Failure
