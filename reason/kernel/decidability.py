"""Whether an artifact holds enough for an opinion on a target to be worth having."""

from collections.abc import Iterator

from reason.kernel.qualification import shortfalls
from reason_contracts.artifact import Artifact
from reason_contracts.claims import Claim
from reason_contracts.inputs import Proposition, Requirement
from reason_contracts.semantics import Decidability, SemanticTarget


def decidability(target: SemanticTarget, artifact: Artifact) -> Decidability:
    claims = claims_of(target, artifact)
    stated = [*propositions_of(target), *(claim.proposition for claim in claims if claim)]
    reasons = []
    if None in claims:
        reasons.append("missing_target_binding")
    if None in stated:
        reasons.append("missing_proposition_binding")
    for need in artifact.evidence_requirements:
        if need.proposition in stated:
            reasons += _unmet(need, artifact)
    return Decidability("force_abstain" if reasons else "permit", tuple(dict.fromkeys(reasons)))


def propositions_of(target: SemanticTarget) -> list[Proposition]:
    """Those that the target spells out itself. An effect comes after its causes."""
    if target.relation:
        return [*target.relation.causes, target.relation.effect]
    return [target.proposition] if target.proposition else []


def claims_of(target: SemanticTarget, artifact: Artifact) -> list[Claim | None]:
    """Those that the target names, with None for what is not there. A conclusion comes after its premises."""
    claims = {claim.id: claim for claim in artifact.claims}
    if target.inference_id is None:
        return [] if target.claim_id is None else [claims.get(target.claim_id)]
    for step in artifact.inferences:
        if step.id == target.inference_id:
            return [claims.get(name) for name in (*step.premise_claim_ids, step.conclusion_claim_id)]
    return [None]


def _unmet(need: Requirement, artifact: Artifact) -> Iterator[str]:
    key, ranks = need.proposition.key, artifact.authority_policy.ranks
    records = [record for record in artifact.evidence if key in record.facts]
    facts = (record.facts[key] for record in records if not shortfalls(record.metadata, need, ranks))
    values = {str(fact).lower() if isinstance(fact, bool) else str(fact) for fact in facts}
    if not records:
        yield "no_evidence_for_explicit_requirement"
    elif not values:
        yield "no_qualified_evidence_for_explicit_requirement"
    elif len(values) > 1:
        yield "conflicting_qualified_evidence"
