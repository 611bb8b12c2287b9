"""What may be shown to someone who asked a question."""

from collections.abc import Sequence

from reason.kernel.language.parser import parse_expression
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Refused
from reason.kernel.language.values import show
from reason_contracts.claims import Claim
from reason_contracts.resolution import Finalization


def is_visible(claim: Claim) -> bool:
    """Whether a claim may be shown: it held, or it is the owner's. A proposer's undecided words never are."""
    return claim.state == "supported" or claim.required


def has_contradiction(claims: Sequence[Claim]) -> bool:
    return any(claim.state == "contradicted" for claim in claims)


def visible_claims(claims: Sequence[Claim]) -> list[Claim]:
    """The claims to show. If any claim is contradicted, these are only the owner's."""
    withheld = has_contradiction(claims)
    return [claim for claim in claims if is_visible(claim) and (claim.required or not withheld)]


def finalize(claims: Sequence[Claim]) -> Finalization:
    if has_contradiction(claims):
        return Finalization(status="abstain", factual_claims=0, covered_claims=0, factual_claim_coverage=1.0)
    told = visible_claims(claims)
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
