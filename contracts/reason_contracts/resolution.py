"""What resolvers and trusted verifiers are asked and answer, and the record of asking them."""

from typing import Any, Literal

from attrs import Factory, define

from reason_contracts.artifact import Artifact
from reason_contracts.claims import Verdict
from reason_contracts.inputs import AuthorityPolicy, Evidence, Fact, Proposition, Requirement, Scope

FailureKind = Literal[
    "transport",
    "authentication",
    "permission_denied",
    "protocol",
    "timeout",
    "unavailable",
    "policy_denied",
    "tool_execution",
]


@define
class Target:
    kind: Literal["proposition", "evidence_qualification", "investigation_question"]
    proposition: Proposition | None = None
    requirement: Requirement | None = None
    target_id: str | None = None
    question: str | None = None
    expected_fact_key: str | None = None


@define
class Request:
    id: str
    reason: str
    resolver_class: str
    target: Target
    budget: dict[str, int] = Factory(dict)


@define
class ResolverRequest:
    schema_version: str
    adapter_id: str
    attempt_index: int
    request: Request


@define
class VerifierRequest:
    schema_version: str
    adapter_id: str
    verifier_id: str
    attempt_index: int
    request: Request
    evidence: tuple[Evidence, ...]
    authority_policy: AuthorityPolicy
    requirement: Requirement | None = None


@define
class Acquisition:
    """What a resolver says of its own evidence. Admission decides what to believe."""

    observed_at_unix_seconds: int | None = None
    retrieved_at_unix_seconds: int | None = None
    claimed_authority_class: str | None = None
    scope: Scope | None = None


@define
class Acquired:
    id: str
    source: str
    observation: str
    facts: dict[str, Fact] = Factory(dict)
    acquisition_metadata: Acquisition | None = None


@define
class Contribution:
    kind: Literal["acquired_evidence", "candidate_revision", "no_result", "human_review_required"]
    evidence: tuple[Acquired, ...] = ()
    candidate: Any = None


@define
class Refusal:
    kind: FailureKind


@define
class ResolverResponse:
    """Exactly one of `contribution` and `failure`."""

    schema_version: Literal["reason-external-resolver-response-v1"]
    contribution: Contribution | None = None
    failure: Refusal | None = None
    cost: dict[str, Any] | None = None


@define
class Conclusion:
    conclusion: Literal["supported", "contradicted", "no_result"]
    evidence_ids: tuple[str, ...] = ()


@define
class VerifierResponse:
    """Exactly one of `result` and `failure`."""

    schema_version: Literal["reason-trusted-verifier-response-v1"]
    result: Conclusion | None = None
    failure: Refusal | None = None
    cost: dict[str, Any] | None = None


@define
class Cost:
    added_tokens: int = 0
    elapsed_ms: int = 0
    calls: int = 1
    cost_microusd: int | None = None


@define
class Usage(Cost):
    attempts: int = 0


@define(kw_only=True)
class Attempt:
    attempt_index: int
    request: Request
    adapter_name: str
    adapter_config_id: str | None = None
    admission_policy_id: str | None = None
    status: str = "no_result"
    cost: Cost = Factory(Cost)
    admitted_evidence_ids: tuple[str, ...] = ()
    verification_receipts: int = 0
    admission_rejection: str | None = None
    admission_time_unix_seconds: int | None = None
    message: str | None = None


@define(kw_only=True)
class Finalization:
    """The answer. Its `text` is built from claims that held, and holds no word of a model's prose.

    `prose` is the sentences that were verified, after any `answer` of yes or no. `open` says what was not.
    """

    status: Literal["grounded_answer", "qualified_partial_answer", "abstain", "unresolved", "requires_verification"]
    text: str | None = None
    factual_claims: int
    covered_claims: int
    factual_claim_coverage: float
    uncovered_propositions: tuple[Proposition, ...] = ()
    answer: Literal["yes", "no"] | None = None
    prose: str | None = None
    open: tuple[str, ...] | None = None


@define
class Round:
    initial_verdict: Verdict
    final_verdict: Verdict
    terminal_status: str
    final_artifact: Artifact
    attempts: tuple[Attempt, ...]
    usage: Usage
    request_usage: dict[str, Usage]
    finalization: Finalization
