"""Propositions: a key and a value, compared letter for letter with each source that holds the key."""

import json
import re
from decimal import Decimal
from typing import NamedTuple

from reason.kernel.checks import Decision, PrivateRefusal, constants_decide, evaluate, without_values
from reason.kernel.explanation import MAX_WITNESSES, Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.comparison import is_numeric
from reason.kernel.language.numbers import split
from reason.kernel.language.parser import parse_check
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Value, show, unfit
from reason.kernel.language.work import Budget
from reason.kernel.namespace import walk
from reason_contracts.claims import Claim, Witness
from reason_contracts.inputs import Metadata, Proposition


class Holding(NamedTuple):
    """One source's value for a key."""

    evidence_ids: tuple[str, ...]
    label: str
    value: Value
    metadata: Metadata


def says(value: Value, text: str) -> bool:
    if type(value) is bool:
        return text == str(value).lower()
    if is_numeric(value):
        is_number = re.fullmatch(r"-?(0|[1-9][0-9]{0,999})(\.[0-9]{1,999})?([eE][-+]?[0-9]{1,3})?", text)
        return bool(is_number) and split(value)[0] == Decimal(text)
    return str(value) == text


def disagree(holdings: list[Holding]) -> bool:
    first = min((holding.value for holding in holdings), key=is_numeric, default=None)
    spelling = first if isinstance(first, str) else show(first, 4_000).lower()
    return not all(holding.value is first or says(holding.value, spelling) for holding in holdings)


def ids_of(holdings: list[Holding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cited for holding in holdings for cited in holding.evidence_ids))


def _is_single(value: Value) -> bool:
    return isinstance(value, str | bool) or is_numeric(value) or hasattr(value, "isoformat")


def holdings(key: str, evidence: IndexedEvidence, *, guarded: bool = False) -> list[Holding]:
    """Each flat fact and file that holds `key`. With `guarded`, an unqualified value is undecided."""
    namespace = evidence.namespace
    found = [Holding((r.id,), r.source, r.facts[key], r.metadata) for r in namespace.holders.get(key, ())]
    if guarded and (requirement := namespace.requirements.get(key)):
        passes = (not namespace.shortfalls(record, requirement) for record in namespace.holders.get(key, ()))
        found = [holding for holding, passed in zip(found, passes, strict=True) if passed]
    keys = tuple(key.split("."))
    if source := namespace.source(keys):
        value = walk(namespace.files if guarded else namespace.unguarded, keys)
        if _is_single(value):
            found.append(Holding(source.evidence_ids, source.label, value, source.metadata))
    return found


def decide_proposition(
    proposition: Proposition, evidence: IndexedEvidence, budget: Budget, *, owners: bool
) -> Decision:
    key, keys = proposition.key, tuple(proposition.key.split("."))
    try:
        value, explanation = evaluate(Node("path", (), keys), evidence, budget, owners=owners)
    except Refused as refused:
        return Decision(refused.reason, is_private=isinstance(refused, PrivateRefusal))
    private = evidence.has_private and explanation.reads_private()
    if private and not owners:
        return Decision(Undecided("unqualified_evidence", f"{key} is private", "only the owner can test it"))
    decision = _compare(proposition, value, explanation, evidence, budget)
    return Decision(without_values(decision.truth), decision.evidence_ids, is_private=True) if private else decision


def _compare(
    proposition: Proposition, value: Value, explanation: Explanation, evidence: IndexedEvidence, budget: Budget
) -> Decision:
    key, keys = proposition.key, tuple(proposition.key.split("."))
    found = holdings(key, evidence, guarded=True)
    if keys[0] in evidence.definitions and _is_single(value):
        if constants_decide(explanation.tree, evidence, budget):
            return Decision(Undecided("reads_no_evidence", f"{key} is a constant", "name a key of the evidence"))
        found = [Holding(explanation.evidence_ids(), "definition", value, Metadata())]

    if not found:
        missing = Undecided("missing_evidence", f"no evidence has exactly the key {show(key)}", "see `reason facts`")
        return Decision(missing if _is_single(value) else unfit(value, "a single value"))
    if key in evidence.namespace.requirements and disagree(found):
        return Decision(
            Undecided("conflicting_evidence", f"sources disagree on {key}", "correct the one that is wrong")
        )
    differing = [holding for holding in found if not says(holding.value, proposition.value)]
    shown = (differing or found)[:MAX_WITNESSES]
    witnesses = tuple(Witness(holding.label, f"{key} = {show(holding.value)}") for holding in shown)
    return Decision(not differing, ids_of(found), f"{show(shown[0].value)} == {show(proposition.value)}", witnesses)


def with_sentence_held(decision: Decision, claim: Claim, evidence: IndexedEvidence, budget: Budget) -> Decision:
    """The words that come with a true proposition are held to it as to the check that reads its key."""
    if not (claim.proposition and claim.proposed_statement):
        return decision
    from reason.kernel.sentences.fit import hold_to_check

    key, value = (json.dumps(text) for text in (claim.proposition.key, claim.proposition.value))
    try:
        _, explanation = evaluate(parse_check(f"fact({key}) == {value}"), evidence, budget, owners=False)
        return decision._replace(unverified=hold_to_check(claim.proposed_statement, (), explanation, evidence))
    except Undecided as misfit:
        return decision._replace(truth=misfit)
    except Refused as refused:
        return decision._replace(truth=refused.reason)
