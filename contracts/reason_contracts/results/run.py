"""The result of `run` and `check`."""

from typing import Any, Literal

from attrs import define

from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Verdict


@define
class RunConfiguration:
    mode: Literal["recorded_candidate", "live_provider"] = "recorded_candidate"
    provider: str | None = None
    model: str | None = None
    max_tokens: int | None = None
    output_format: str = "json"
    config_sources: tuple[str, ...] = ()


@define
class Outcome:
    verdict: Verdict
    artifact: Artifact


@define
class RunResult:
    configuration: RunConfiguration
    candidate: Candidate
    outcome: Outcome
    generation: dict[str, Any] | None = None
    resolution_rounds: list[dict[str, Any]] | None = None
    investigation: dict[str, Any] | None = None
    set_aside: list[str] | None = None
