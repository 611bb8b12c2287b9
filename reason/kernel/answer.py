"""What may be shown to someone who asked a question."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from reason.kernel.language.access import items_of
from reason.kernel.language.breakdown import Breakdown, as_table
from reason.kernel.language.evaluator import Evaluation
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import show, unfit
from reason.kernel.language.work import Budget, Work
from reason_contracts.claims import Claim
from reason_contracts.resolution import Finalization

# The ids of the claim that is true just when the answer is yes, and of those that only name what is still open.
YES_OR_NO, OPEN = "yes_or_no", "open_"
LEFT_OUT = f"{OPEN}left_out"
_FIGURE = r"(?<![^\W\d])\d+(?:[.,]\d+)*"
_WHY = {"too_few_sources": "it has too few sources", "samples_disagree": "the samples disagree"}


def is_visible(claim: Claim) -> bool:
    """Whether a claim may be shown: it held, it is the owner's, or it is a no."""
    return claim.state == "supported" or claim.required or (claim.id, claim.state) == (YES_OR_NO, "contradicted")


def owners_check_failed(claims: Sequence[Claim]) -> bool:
    return any(claim.required and claim.state == "contradicted" for claim in claims)


def visible_claims(claims: Sequence[Claim]) -> list[Claim]:
    """If a check of the owner's is contradicted, these are only the owner's."""
    withheld = owners_check_failed(claims)
    return [claim for claim in claims if is_visible(claim) and (claim.required or not withheld)]


def yes_or_no(claims: Sequence[Claim]) -> Literal["yes", "no"] | None:
    state = next((claim.state for claim in visible_claims(claims) if claim.id == YES_OR_NO), None)
    return None if state is None else "yes" if state == "supported" else "no"


def still_open(claims: Sequence[Claim], question: str = "") -> tuple[str, ...]:
    """Why the answer is not whole. These may have the model's words, so no figure is left but the question's own."""
    if owners_check_failed(claims):
        return ("a check of your own failed",)
    own = set(re.findall(_FIGURE, question))
    causes = (_cause(claim) for claim in claims if not is_visible(claim))
    found = (re.sub(_FIGURE, lambda figure: figure[0] if figure[0] in own else "…", cause) for cause in causes)
    is_empty = all(claim.required for claim in claims)
    return tuple(dict.fromkeys(found)) or ("the model found nothing in the evidence that answers it",) * is_empty


def _cause(claim: Claim) -> str:
    if claim.id == LEFT_OUT:
        return f"the answer lacks this, says the model: {claim.statement}"
    if claim.id.startswith(OPEN):
        return f"not in the evidence, says the model: {claim.statement}"
    if claim.state == "contradicted":
        return "one of the model's checks was false"
    problem = claim.problems[0] if claim.problems else None
    if problem is None or (problem.code == "unchecked_statement" and not claim.withheld):
        return "one of the model's sentences says more than its check"
    return _WHY.get(problem.code) or problem.message + (f"; {problem.hint}" if problem.fix == "evidence" else "")


def finalize(claims: Sequence[Claim], question: str = "") -> Finalization:
    told, answer = visible_claims(claims), yes_or_no(claims)
    sentences = (claim.proposed_statement for claim in told if claim.state == "supported" and not claim.required)
    prose = " ".join(filter(None, (answer and f"{answer.title()}.", *sentences))) or None
    said: dict[str, Any] = {"answer": answer, "prose": prose, "open": still_open(claims, question) or None}
    is_refuted = any(claim.state == "contradicted" for claim in claims)
    # A no has the status that a gate cannot take for a yes.
    if owners_check_failed(claims) or answer == "no" or (is_refuted and not told):
        return Finalization(status="abstain", factual_claims=0, covered_claims=0, factual_claim_coverage=1.0, **said)
    parts = dict.fromkeys(
        _answer_line(claim) if claim.state == "supported" else f"uncertain({_answer_line(claim)})" for claim in told
    )
    whole = all(claim.state == "supported" for claim in claims)
    return Finalization(
        status="unresolved" if not told else "grounded_answer" if whole else "qualified_partial_answer",
        text="; ".join(parts) or None,
        factual_claims=len(told),
        covered_claims=len(told),
        factual_claim_coverage=1.0,
        **said,
    )


def _answer_line(claim: Claim) -> str:
    return claim.check or str(claim.proposition or claim.statement)


def _tree_of(claim: Claim) -> Node | None:
    try:
        return parse_expression(claim.check or "")
    except Refused:
        return None


def is_quote(claim: Claim) -> bool:
    return (tree := _tree_of(claim)) is not None and tree.op == "quote"


def stated_value(claim: Claim) -> str | None:
    """The value that a check gives an expression, as in `x == 420` or `about(x, 41.7)`, if it is of that shape."""
    tree = _tree_of(claim)
    if tree is None or tree.op not in ("==", "about") or tree.args[1].op != "const":
        return None
    value = tree.args[1].value
    text = str(value) if isinstance(value, str) else show(value, 4_000)
    return f"about {text}" if tree.op == "about" else text


def stated_table(claim: Claim) -> str | None:
    """The breakdown or the list that a check gives an expression, in lines and columns."""
    tree = _tree_of(claim)
    if tree is None or tree.op != "==" or tree.args[1].op not in ("dict", "[]", "set"):
        return None
    if any(part.op not in ("dict", "[]", "set", "const") for part in tree.args[1].walk()):
        return None
    value = Evaluation(lambda _: unfit(None, ""), {}, Work(Budget(lambda: 0))).value(tree.args[1])
    if isinstance(value, Undecided):
        return None
    if not isinstance(value, Breakdown):
        rows = [each if type(each) is list and each else [each] for each in items_of(value).items.values]
        value = Breakdown([row[0] for row in rows], [row[1:] for row in rows])
    return as_table(value)


def rests_on_quotes(claim: Claim) -> bool:
    return (tree := _tree_of(claim)) is not None and any(part.op == "quote" for part in tree.walk())
