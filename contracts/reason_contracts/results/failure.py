"""What any command returns when it fails."""

from typing import Any, Literal, Self

from attrs import define

from reason_contracts.codec import unstructure
from reason_contracts.errors import ReasonError


@define
class Failure:
    failure_class: str
    message: str
    code: str | None = None


@define
class Remediation:
    what_failed: str
    task_execution: str
    result_trust: str
    next_command: str


@define
class FailedResult:
    status: Literal["failed"]
    failure: Failure
    remediation: Remediation
    resolution_rounds: list[dict[str, Any]] | None = None

    @classmethod
    def of(cls, error: ReasonError) -> Self:
        remediation = Remediation(str(error), error.task_execution, error.result_trust, error.next_command)
        rounds = list(map(unstructure, error.rounds)) or None
        return cls("failed", Failure(error.failure_class, str(error), error.code), remediation, rounds)
