"""What must be true of the owner's documents beyond their shape."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from reason_contracts.errors import InputError, suggest
from reason_contracts.inputs import Brief, CausalEvidence, Evidence, Proposition, Receipt, Scope

MAX_RANK = 65_535
MAX_KEY_PARTS = 100
KERNEL_VERIFIERS = ("check_evaluation", "structured_fact_equality", "qualified_structured_fact_equality")


class Flaw(NamedTuple):
    code: str
    path: str
    advice: str


def refuse(flaws: Iterable[Flaw], origin: str) -> None:
    for flaw in flaws:
        raise InputError(f"{origin}: {flaw.path}: {flaw.advice} ({flaw.code})", flaw.code)


def _blank(code: str, path: str, *texts: object) -> Iterator[Flaw]:
    if any(isinstance(text, str) and not text.strip() for text in texts):
        yield Flaw(code, path, "this is blank; fill it in")


def repeats(code: str, path: str, items: Iterable[Hashable]) -> Iterator[Flaw]:
    first: dict[Hashable, int] = {}
    for position, item in enumerate(items):
        if first.setdefault(item, position) != position:
            yield Flaw(code, f"{path}[{position}]", f"this repeats {path}[{first[item]}]; change or remove it")


def _propositions(name: str, path: str, propositions: Sequence[Proposition]) -> Iterator[Flaw]:
    for position, proposition in enumerate(propositions):
        yield from _blank(f"invalid_{name}", f"{path}[{position}]", proposition.key, proposition.value)
    yield from repeats(f"duplicate_{name}", path, propositions)


def is_bare(brief: Brief) -> bool:
    """Whether a brief has none of the parts that could be flawed."""
    parts = brief.evidence or brief.hypotheses or brief.assumptions or brief.evidence_requirements
    return not (parts or brief.authority_policy.ranks or brief.causal_evidence) and bool(brief.task.strip())


def brief_flaws(brief: Brief) -> Iterator[Flaw]:
    yield from _blank("empty_task", "task", brief.task)
    yield from _propositions("hypothesis", "hypotheses", brief.hypotheses)
    yield from _propositions("input_assumption", "assumptions", brief.assumptions)
    ranks = brief.authority_policy.ranks
    for name, rank in ranks.items():
        yield from _blank("empty_authority_class", "authority_policy.ranks", name)
        if not 0 <= rank <= MAX_RANK:
            yield Flaw("invalid_authority_rank", f"authority_policy.ranks.{name}", f"use 0 to {MAX_RANK}")

    for position, need in enumerate(brief.evidence_requirements):
        path, minimum = f"evidence_requirements[{position}]", need.minimum_authority_class
        yield from _blank(
            "invalid_evidence_requirement_proposition", path, need.proposition.key, need.proposition.value
        )
        yield from _blank("empty_minimum_authority_class", path, minimum)
        if minimum is not None and minimum not in ranks:
            advice = f'"{minimum}" has no rank in authority_policy; {suggest(minimum, ranks)}'
            yield Flaw("unknown_minimum_authority_class", f"{path}.minimum_authority_class", advice)
        yield from scope_flaws(need.scope, f"{path}.scope")
    keys = (need.proposition.key for need in brief.evidence_requirements)
    yield from repeats("duplicate_evidence_requirement_key", "evidence_requirements", keys)

    for position, record in enumerate(brief.evidence):
        yield from evidence_flaws(record, f"evidence[{position}]")
    yield from repeats("duplicate_evidence_id", "evidence", (record.id for record in brief.evidence))
    for position, link in enumerate(brief.causal_evidence):
        yield from _causal_flaws(link, f"causal_evidence[{position}]")
    yield from repeats("duplicate_causal_evidence_id", "causal_evidence", (e.id for e in brief.causal_evidence))


def scope_flaws(scope: Scope | None, path: str) -> Iterator[Flaw]:
    for dimension, extent in (scope or {}).items():
        yield from _blank("empty_scope_dimension", path, dimension)
        if (extent.kind == "values") != bool(extent.values):
            yield Flaw("empty_scope_values", f"{path}.{dimension}", 'give "values" with that kind, and only then')
        yield from _blank("empty_scope_value", f"{path}.{dimension}", *extent.values or ())


def evidence_flaws(record: Evidence, path: str) -> Iterator[Flaw]:
    for field in ("id", "source", "observation"):
        yield from _blank(f"empty_evidence_{field}", f"{path}.{field}", getattr(record, field))
    if window := record.metadata.temporal:
        start, end = window.effective_from_unix_seconds, window.effective_until_unix_seconds
        if start is not None and end is not None and start > end:
            yield Flaw("invalid_evidence_temporal_window", f"{path}.metadata.temporal", "it ends before it starts")
    yield from scope_flaws(record.metadata.scope, f"{path}.metadata.scope")
    yield from _blank("empty_evidence_provenance_class", f"{path}.metadata", record.metadata.provenance_class)
    yield from _blank("empty_evidence_fact_key", f"{path}.facts", *record.facts)
    for key, value in record.facts.items():
        if isinstance(value, str) and not value.strip():
            yield Flaw("empty_evidence_fact_value", f"{path}.facts.{key}", "this is blank; fill it in")
        if key.count(".") >= MAX_KEY_PARTS:
            yield Flaw("deep_evidence_fact_key", f"{path}.facts", f"a key has more than {MAX_KEY_PARTS} parts")


def _causal_flaws(link: CausalEvidence, path: str) -> Iterator[Flaw]:
    yield from _blank("empty_causal_evidence", path, link.id, link.source)
    yield from _propositions("causal_cause", f"{path}.relation.causes", link.relation.causes)
    yield from _propositions("causal_effect", f"{path}.relation.effect", [link.relation.effect])
    if not link.relation.causes:
        yield Flaw("causal_relation_without_causes", f"{path}.relation.causes", "name at least one cause")


def receipt_flaws(receipts: Sequence[Receipt], evidence_ids: frozenset[str]) -> Iterator[Flaw]:
    for position, receipt in enumerate(receipts):
        path = f"[{position}]"
        yield from _blank("empty_verification_receipt_id", f"{path}.id", receipt.id)
        yield from _blank("empty_verifier", f"{path}.verifier", receipt.verifier)
        yield from _blank("empty_verification_claim_statement", f"{path}.claim_statement", receipt.claim_statement)
        if receipt.verifier in KERNEL_VERIFIERS:
            yield Flaw("reserved_verifier", f"{path}.verifier", "only reason itself signs with this name")
        if not receipt.evidence_ids:
            yield Flaw("verification_without_evidence", f"{path}.evidence_ids", "cite at least one record")
        if receipt.claim_statement is None and receipt.proposition is None:
            yield Flaw("verification_without_binding", path, "give a claim_statement or a proposition")
        for cited in receipt.evidence_ids:
            if cited not in evidence_ids:
                advice = f'no evidence has the id "{cited}"; {suggest(cited, sorted(evidence_ids)[:200])}'
                yield Flaw("verification_missing_evidence_reference", f"{path}.evidence_ids", advice)
    yield from repeats("duplicate_verification_receipt_id", "", (receipt.id for receipt in receipts))
