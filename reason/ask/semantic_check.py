"""Asking a model's opinion of one part of an artifact. It can add a finding or abstain, and changes no claim."""

from collections.abc import Iterator
from typing import Any

import attrs

from reason.ask import semantic_prompt
from reason.kernel.decidability import claims_of, decidability, propositions_of
from reason.kernel.validation import Flaw, brief_flaws, refuse, repeats
from reason.models.model import Model
from reason.models.options import ModelOptions
from reason.models.request import request as request_reply
from reason.settings.layers import Settings
from reason_contracts.codec import structure
from reason_contracts.errors import InputError, ProviderError, ReasonError
from reason_contracts.generation import Prompt
from reason_contracts.semantics import (
    INPUT_CONTRACT,
    Decision,
    Judge,
    Observation,
    OperationalFailure,
    Opinion,
    SemanticConfiguration,
    SemanticInput,
    SemanticResult,
    SemanticRuntime,
    SoftFinding,
)

MAX_TOKENS = 8_000
_IDENTITY, _BASELINE = "semantic-runtime-identity-v1", "soft-semantic-v3"
CURRENT = SemanticRuntime(
    _IDENTITY,
    "semantic_decidability_d3_v1",
    "semantic-decidability-d3-v1",
    _BASELINE,
    "materialization-r2-v1",
    "deterministic-explicit-typed-preconditions-v1",
    _BASELINE,
)
ROLLBACK = SemanticRuntime(_IDENTITY, "soft_semantic_v3", _BASELINE, _BASELINE)
PROFILES = {"current": CURRENT, "d3": CURRENT, "rollback": ROLLBACK, "v3": ROLLBACK}
_TARGET_FIELDS = {
    "proposition": "proposition",
    "causal_relation": "relation",
    "claim": "claim_id",
    "inference": "inference_id",
}


def read_input(document: Any, origin: str) -> SemanticInput:
    given = structure(document, SemanticInput, origin)
    target = given.request.target
    wanted = _TARGET_FIELDS[target.type]
    if [name for name in _TARGET_FIELDS.values() if getattr(target, name) is not None] != [wanted]:
        raise InputError(f'{origin}: request.target: with the type {target.type}, give "{wanted}" and no other field')
    return given


def configure(settings: Settings, profile: str = "current", seed: int | None = None) -> SemanticConfiguration:
    run = settings.config.run
    chosen = None if settings.origins["run.max_tokens"] == "default" else run.max_tokens
    return SemanticConfiguration(run.provider, run.model, PROFILES[profile], chosen or MAX_TOKENS, seed)


def semantic_check(given: SemanticInput, configuration: SemanticConfiguration, model: ModelOptions) -> SemanticResult:
    """A failure is part of the result, and is never turned into a decision."""
    result = SemanticResult(INPUT_CONTRACT, configuration)
    try:
        refuse_invalid(given)
        if configuration.requested_model is not None and not configuration.requested_model.strip():
            raise ProviderError("invalid_request", "the model's name is blank; give one with --model")
        result.observation = observe(given, model.open(), configuration)
    except ReasonError as error:
        kind = error.failure_class
        if kind == "protocol" and configuration.runtime is CURRENT:
            kind = "truncation_protocol" if error.code == "truncated" else "provider_protocol"
        result.operational_failure = OperationalFailure(kind, str(error))
    return result


def refuse_invalid(given: SemanticInput) -> None:
    try:
        refuse(_flaws(given), "the input")
    except InputError as error:
        raise ProviderError("invalid_request", str(error)) from None


def _flaws(given: SemanticInput) -> Iterator[Flaw]:
    request, artifact = given.request, given.artifact
    if not (request.id.strip() and request.task.strip()):
        yield Flaw("empty_request", "request", "fill in its id and its task")
    if request.target.relation and not request.target.relation.causes:
        yield Flaw("causal_relation_without_causes", "request.target.relation.causes", "name at least one cause")
    yield from brief_flaws(artifact)
    yield from repeats("duplicate_claim_id", "claims", (claim.id for claim in artifact.claims))
    yield from repeats("duplicate_inference_id", "inferences", (step.id for step in artifact.inferences))


def gated(given: SemanticInput, decision: Decision) -> Decision:
    return "abstain" if decidability(given.request.target, given.artifact).reasons else decision


def observe(given: SemanticInput, model: Model, configuration: SemanticConfiguration) -> Observation:
    request, runtime = given.request, configuration.runtime
    prompt = attrs.evolve(_prompt(given), max_tokens=configuration.max_tokens, seed=configuration.seed)
    if runtime is CURRENT:
        advice, fallback = _advice(model, prompt, "materialization_protocol"), None
        decision, gate = gated(given, advice.decision), decidability(request.target, given.artifact)
    else:
        advice, fallback = _advice_with_fallback(model, prompt)
        decision, gate = advice.decision, None
    finding = SoftFinding(request.kind, request.target, advice.advisory_note or None) if decision == "finding" else None
    judge = Judge(f"semantic-runtime:{runtime.configuration_id}", model.name, runtime.configuration_id)
    generation = model.generation()
    return Observation(
        runtime=runtime,
        observation=Opinion(judge, request.id, decision, finding),
        base_decision=advice.decision,
        decidability=gate,
        model=model.name,
        usage=generation.usage,
        provider_attempts=generation.provider_attempts,
        fallback_reason=fallback,
        finish_reason=model.calls[-1].completion.finish_reason,
    )


def _prompt(given: SemanticInput) -> Prompt:
    """Of the artifact, the model is shown only the claims that the target names."""
    target = given.request.target
    parts = list(map(str, propositions_of(target)))
    parts += (claim.statement if claim else "(missing)" for claim in claims_of(target, given.artifact))
    return semantic_prompt.asking(given.request, parts)


def _advice(model: Model, prompt: Prompt, failure_class: str) -> semantic_prompt.Advice:
    reply = request_reply(model, prompt, semantic_prompt.read_advice)
    if model.calls[-1].completion.finish_reason == "error":
        raise ProviderError("provider_generation_error", f"{model.name} failed part way through; try again")
    return reply.required(model, "decision", failure_class)


def _advice_with_fallback(model: Model, prompt: Prompt) -> tuple[semantic_prompt.Advice, str]:
    try:
        return _advice(model, prompt, "protocol"), "not_needed"
    except ProviderError as error:
        if error.failure_class == "unsupported_capability":
            reason = "primary_json_schema_unsupported"
        elif error.code == "unusable_reply":
            reason = "invalid_primary_structured_output"
        else:
            raise
    return _advice(model, attrs.evolve(prompt, schema=None), "protocol"), reason
