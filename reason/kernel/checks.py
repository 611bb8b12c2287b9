"""Deciding one check against the evidence."""

from typing import NamedTuple

from reason.kernel.explanation import Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.comparison import as_truth
from reason.kernel.language.evaluator import Evaluation
from reason.kernel.language.parser import parse_check
from reason.kernel.language.syntax import Keys, Node
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Truth, Value
from reason.kernel.language.work import Budget, Work
from reason_contracts.claims import Claim, Witness

_UNREAD = Undecided("reads_no_evidence", "constants alone decide this check", "make it depend on the evidence")
_WITHHELD = ("the reason is withheld, as the evidence is private", "look at the file itself")


class Decision(NamedTuple):
    truth: Truth
    evidence_ids: tuple[str, ...] = ()
    observed: str | None = None
    witnesses: tuple[Witness, ...] = ()
    lacking: tuple[str, ...] = ()
    is_private: bool = False
    reading: str | None = None
    unverified: tuple[str, ...] = ()


class PrivateRefusal(Refused):
    """The refusal of a check that read private evidence. Its cause could quote a value, and so is left out."""


def evaluate(tree: Node, evidence: IndexedEvidence, budget: Budget, *, owners: bool) -> tuple[Value, Explanation]:
    namespace = evidence.namespace
    read = namespace.read_public if evidence.has_private and not owners else namespace.read
    evaluation = Evaluation(read, evidence.definitions, Work(budget), shares=True)
    try:
        return evaluation.value(tree), Explanation(tree, evaluation.values, evidence)
    except Refused as refused:
        if owners and evidence.has_private and Explanation(tree, evaluation.values, evidence).reads_private():
            raise PrivateRefusal(*_WITHHELD, refused.reason.code) from None
        raise


def decide_check(check: str, claim: Claim, evidence: IndexedEvidence, budget: Budget) -> Decision:
    """A true check must also bear out the words of a proposer's `claim`. Raises Refused if it cannot stand."""
    words, context, owners = claim.proposed_statement, claim.context or (), claim.required
    tree = parse_check(check)
    value, explanation = evaluate(tree, evidence, budget, owners=owners)
    truth = value if type(value) is bool else as_truth(value)
    is_private = owners and evidence.has_private and explanation.reads_private()
    if type(truth) is bool and constants_decide(tree, evidence, budget):
        return Decision(_UNREAD, is_private=is_private, reading=explanation.reading(with_counts=False))
    if is_private:
        reading = explanation.reading(with_counts=False)
        return Decision(without_values(truth), explanation.evidence_ids(), is_private=True, reading=reading)
    unverified: tuple[str, ...] = ()
    if truth is True and words and not owners:
        from reason.kernel.sentences.fit import hold_to_check

        try:
            unverified = hold_to_check(words, context, explanation, evidence)
        except Undecided as misfit:
            truth = misfit
    lacking = () if type(truth) is bool else explanation.lacking()
    found = explanation.evidence_ids(), explanation.observed(), explanation.witnesses()
    return Decision(truth, *found, lacking, False, explanation.reading(), unverified)


def without_values(value: Value) -> Value:
    """A result that rests on private evidence, with all but its code taken out."""
    if not isinstance(value, Undecided):
        return value
    return Undecided(value.code, *_WITHHELD)


def _unread(_: Keys) -> Undecided:
    return _UNREAD


def _needs_evidence(node: Node, evidence: IndexedEvidence) -> bool:
    """Whether it is plain, without evaluating it, that the node is undecided if the evidence is."""
    if node.op == "path":
        return node.value[0] not in evidence.definitions
    parts = [node.value[0].source] if node.op == "each" else node.args if node.operation.strict else ()
    return any(_needs_evidence(part, evidence) for part in parts)


def constants_decide(tree: Node, evidence: IndexedEvidence, budget: Budget) -> bool:
    if _needs_evidence(tree, evidence):
        return False
    return type(Evaluation(_unread, evidence.definitions, Work(budget)).value(tree)) is not Undecided
