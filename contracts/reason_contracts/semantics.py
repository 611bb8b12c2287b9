"""`semantic-check`: a model's opinion of one part of an artifact. It is advice, and never a verdict."""

from typing import Literal

from attrs import define

from reason_contracts.artifact import Artifact
from reason_contracts.generation import Tokens
from reason_contracts.inputs import Proposition, Relation

INPUT_CONTRACT = "semantic-check-input-v1"

Decision = Literal["finding", "no_finding", "abstain"]
FindingKind = Literal["contradiction", "counterexample", "unsupported_premise", "causal_gap"]


@define
class SemanticTarget:
    """`type`, and the one field that goes with it."""

    type: Literal["proposition", "causal_relation", "claim", "inference"]
    proposition: Proposition | None = None
    relation: Relation | None = None
    claim_id: str | None = None
    inference_id: str | None = None


@define
class SemanticRequest:
    id: str
    task: str
    kind: FindingKind
    target: SemanticTarget
    context: tuple[str, ...] = ()


@define
class SemanticInput:
    request: SemanticRequest
    artifact: Artifact


@define
class SemanticRuntime:
    identity_version: str
    profile: str
    configuration_id: str
    semantic_baseline: str
    materialization_contract: str | None = None
    decidability_contract: str | None = None
    rollback_configuration_id: str | None = None


@define
class SemanticConfiguration:
    provider: str | None
    requested_model: str | None
    runtime: SemanticRuntime
    max_tokens: int
    seed: int | None = None


@define
class Judge:
    judge_id: str
    model_id: str
    configuration_id: str


@define
class SoftFinding:
    """Its kind and target are the request's. Only the note is the model's, and it is not verified."""

    kind: FindingKind
    target: SemanticTarget
    note: str | None = None


@define
class Opinion:
    judge: Judge
    request_id: str
    decision: Decision
    finding: SoftFinding | None = None


@define
class Decidability:
    disposition: Literal["permit", "force_abstain"]
    reasons: tuple[str, ...] = ()


@define(kw_only=True)
class Observation:
    """`base_decision` is the model's, before `decidability` had its say."""

    runtime: SemanticRuntime
    observation: Opinion
    base_decision: Decision
    decidability: Decidability | None = None
    model: str
    usage: Tokens
    provider_attempts: int
    fallback_reason: str | None = None
    finish_reason: str | None = None


@define
class OperationalFailure:
    failure_class: str
    message: str


@define
class SemanticResult:
    """Exactly one of `observation` and `operational_failure`."""

    input_contract: str
    configuration: SemanticConfiguration
    observation: Observation | None = None
    operational_failure: OperationalFailure | None = None
