"""The one JSON document that a command prints, and the result of `run` and `check`."""

from typing import Any, Literal

from attrs import Factory, define

from reason_contracts import __version__
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Verdict

CONTRACTS = {
    "artifact": "reasoning-artifact-v1",
    "candidate": "reasoning-candidate-v1",
    "config": "reason-config-v1",
}


@define(kw_only=True)
class Envelope:
    schema_version: Literal["reason-cli-output-v1"] = "reason-cli-output-v1"
    command: str
    cli_version: str = __version__
    contracts: dict[str, str] = Factory(CONTRACTS.copy)
    result: dict[str, Any]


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
