"""Whether acquired evidence is let in. Its class comes from the owner's policy, never from the resolver."""

from collections.abc import Iterator, Mapping

from reason.kernel.qualification import rank_shortfalls, scope_shortfalls, time_shortfalls
from reason_contracts.config import Admission, SourcePolicy
from reason_contracts.inputs import Metadata, Requirement, Scope, Window
from reason_contracts.resolution import Acquired, Acquisition


def admit(
    acquired: Acquired, policy: Admission | None, requirement: Requirement | None, ranks: Mapping[str, int], now: int
) -> Metadata | str:
    """The metadata that the evidence is let in with, or the first reason to refuse it."""
    if policy is None or (source := policy.sources.get(acquired.source)) is None:
        return "untrusted_source"
    claimed = acquired.acquisition_metadata or Acquisition()
    observed, retrieved = claimed.observed_at_unix_seconds, claimed.retrieved_at_unix_seconds
    if observed is None:
        return "missing_observation_time"
    if retrieved is None:
        return "missing_retrieval_time"
    if not observed <= retrieved <= now:
        return "invalid_evidence"
    metadata = Metadata(Window(observed, observed + source.max_age_seconds), claimed.scope, source.authority_class)
    return next(_objections(claimed, metadata, source, policy, requirement, ranks, now), metadata)


def _objections(
    claimed: Acquisition,
    metadata: Metadata,
    source: SourcePolicy,
    policy: Admission,
    requirement: Requirement | None,
    ranks: Mapping[str, int],
    now: int,
) -> Iterator[str]:
    if not (claimed.claimed_authority_class or "").strip():
        yield "missing_authority_claim"
    if claimed.claimed_authority_class != source.authority_class:
        yield "authority_claim_mismatch"
    for minimum in (policy.minimum_authority_class, requirement.minimum_authority_class if requirement else None):
        for reason in rank_shortfalls(source.authority_class, minimum, ranks):
            yield reason.replace("provenance", "authority")
    as_of = requirement.as_of_unix_seconds if requirement else None
    yield from time_shortfalls(metadata.temporal, now if as_of is None else as_of)

    required = list(filter(None, (policy.required_scope, requirement.scope if requirement else None)))
    if claimed.scope is None and (source.scope or required):
        yield "missing_scope_metadata"
    if source.scope:
        # The source must cover all that it claims, so claiming anything outside its own scope is an expansion.
        gaps = list(scope_shortfalls(source.scope, claimed.scope))
        if gaps:
            yield "scope_mismatch" if "missing_scope_metadata" in gaps else "scope_expansion"
    for scope in required:
        yield from _uncovered(claimed.scope, scope)


def _uncovered(covered: Scope | None, required: Scope) -> Iterator[str]:
    for reason in scope_shortfalls(covered, required):
        yield "scope_mismatch" if reason == "missing_scope_metadata" else reason
