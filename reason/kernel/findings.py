"""Findings: what a reviewer should know about the claims. They never count towards the verdict."""

from collections.abc import Iterator, Sequence

from reason.kernel.indexed import IndexedEvidence
from reason.kernel.propositions import disagree, holdings, ids_of, says
from reason.kernel.qualification import REASONS, shortfalls
from reason_contracts.artifact import AdversarialFinding, AssumptionFinding, CausalFinding, QualificationFinding
from reason_contracts.candidate import Inference
from reason_contracts.claims import Claim
from reason_contracts.inputs import CausalEvidence, Proposition, Relation


def adversarial(claims: Sequence[Claim], indexed: IndexedEvidence) -> Iterator[AdversarialFinding]:
    for claim in claims:
        if (proposition := claim.proposition) is None:
            continue
        source = indexed.namespace.source(tuple(proposition.key.split(".")))
        if source and source.private and not claim.required:
            continue
        found = holdings(proposition.key, indexed)
        if differing := [holding for holding in found if not says(holding.value, proposition.value)]:
            yield AdversarialFinding(
                id=f"structured_fact_conflict:{claim.id}",
                kind="contradiction" if disagree(found) else "counterexample",
                strength="hard",
                claim_id=claim.id,
                proposition=proposition,
                evidence_ids=ids_of(differing),
                message=f"evidence gives {proposition.key} another value",
            )


def qualification(indexed: IndexedEvidence) -> Iterator[QualificationFinding]:
    for position, requirement in enumerate(indexed.brief.evidence_requirements):
        qualified, proposition = [], requirement.proposition
        for holding in holdings(proposition.key, indexed):
            reasons = shortfalls(holding.metadata, requirement, indexed.brief.authority_policy.ranks)
            qualified += [] if reasons else [holding]
            for reason in reasons:
                cited = holding.evidence_ids[0]
                yield QualificationFinding(
                    id=f"evidence_qualification:{position}:{cited}:{reason.replace('_', '')}".lower(),
                    kind=REASONS[reason],
                    reason=reason,
                    strength="soft" if REASONS[reason] == "missing_metadata" else "hard",
                    proposition=proposition,
                    evidence_ids=holding.evidence_ids,
                    message=f"{cited} does not qualify for {proposition.key}: {reason.replace('_', ' ')}",
                )
        if disagree(qualified):
            yield QualificationFinding(
                id=f"evidence_qualification:{position}:conflict",
                kind="conflict",
                reason="conflicting_qualified_evidence",
                strength="hard",
                proposition=proposition,
                evidence_ids=ids_of(qualified),
                message=f"qualified evidence disagrees on {proposition.key}",
            )


def assumption(
    claims: Sequence[Claim], inferences: Sequence[Inference], assumptions: Sequence[Proposition]
) -> Iterator[AssumptionFinding]:
    """Premises that nothing supports, and that the owner did not assume."""
    uses: dict[str, set[str]] = {}
    for inference in inferences:
        for premise in inference.premise_claim_ids:
            uses.setdefault(premise, set()).add(inference.id)
    premises = sorted((claim for claim in claims if claim.id in uses), key=lambda claim: claim.id)
    groups: dict[Proposition, list[Claim]] = {}
    for claim in premises:
        if claim.proposition:
            groups.setdefault(claim.proposition, []).append(claim)
    assumed = set(assumptions)

    for group in [*(groups[p] for p in sorted(groups)), *([c] for c in premises if not c.proposition)]:
        first = group[0]
        bound = first.proposition is not None or first.check is not None
        if bound and (first.proposition in assumed or any(claim.state == "supported" for claim in group)):
            continue
        yield AssumptionFinding(
            id=f"assumption:{'unsupported' if bound else 'unbound'}:{first.id}",
            kind="unsupported_premise" if bound else "unbound_premise",
            strength="hard" if bound else "soft",
            proposition=first.proposition,
            claim_ids=tuple(claim.id for claim in group),
            inference_ids=tuple(sorted(set().union(*(uses[claim.id] for claim in group)))),
            message=f"the premise {first.id} " + ("is not supported" if bound else "has no check or proposition"),
        )


def causal(
    claims: Sequence[Claim], inferences: Sequence[Inference], evidence: Sequence[CausalEvidence]
) -> Iterator[CausalFinding]:
    """Causal steps that the owner's causal evidence does not bear out."""
    propositions = {claim.id: claim.proposition for claim in claims}
    by_effect: dict[Proposition, list[CausalEvidence]] = {}
    for link in evidence:
        by_effect.setdefault(link.relation.effect, []).append(link)

    for edge_id, cause_ids, effect_id in _causal_edges(inferences):
        causes, effect = [propositions[cause] for cause in cause_ids], propositions[effect_id]
        relation, reason, links = None, "missing_proposition_binding", list[CausalEvidence]()
        if effect and all(causes):
            relation = Relation(tuple(sorted(set(filter(None, causes)))), effect)
            reason, links = _causal_gap(relation, by_effect)
        if reason:
            yield CausalFinding(
                id=f"causal:{edge_id}:{reason.title().replace('_', '') if relation else 'binding'}",
                reason=reason,
                strength="hard" if reason == "explicit_refutation" else "soft",
                edge_id=edge_id,
                relation=relation,
                evidence_ids=tuple(link.id for link in links),
                message=f"the causal step {edge_id} is not borne out: {reason.replace('_', ' ')}",
            )


def _causal_edges(inferences: Sequence[Inference]) -> Iterator[tuple[str, Sequence[str], str]]:
    for step in inferences:
        if step.method == "causal_forward":
            yield step.id, step.premise_claim_ids, step.conclusion_claim_id
        elif step.method == "five_whys":
            yield from ((f"{step.id}:{why}", [step.conclusion_claim_id], why) for why in step.premise_claim_ids)


def _causal_gap(
    relation: Relation, by_effect: dict[Proposition, list[CausalEvidence]]
) -> tuple[str, list[CausalEvidence]]:
    """The first reason to doubt a relation, with the evidence for it. No reason, if it is supported."""
    causes, links = set(relation.causes), by_effect.get(relation.effect, [])
    exact = [link for link in links if set(link.relation.causes) == causes]
    supports = [link for link in exact if link.conclusion == "supports"]
    refutes = [link for link in exact if link.conclusion == "refutes"]
    backwards = by_effect.get(relation.causes[0], []) if len(causes) == 1 else []
    cases = {
        "conflicting_evidence": supports and refutes and supports + refutes,
        "explicit_refutation": refutes,
        "": supports,
        "association_only": exact,
        "partial_support": [e for e in links if e.conclusion == "supports" and set(e.relation.causes) < causes],
        "direction_mismatch": [
            e for e in backwards if e.conclusion == "supports" and e.relation.causes == (relation.effect,)
        ],
    }
    return next(((reason, found) for reason, found in cases.items() if found), ("missing_causal_evidence", []))
