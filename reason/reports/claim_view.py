"""What is shown of a claim. Every format lays out these same parts."""

from collections.abc import Sequence
from typing import NamedTuple

from reason.reports.wording import standing
from reason_contracts.claims import Claim, Problem, Witness


class Advice(NamedTuple):
    """`cause` is absent where the claim's state already says it."""

    cause: str | None
    code: str
    hint: str


class ClaimView(NamedTuple):
    """`tested` is the check, and `found` the same with its values put in."""

    state: str
    tested: str
    found: str | None
    location: str | None
    sentence: str | None
    witnesses: Sequence[Witness]
    advice: Sequence[Advice]


def view_of(claim: Claim) -> ClaimView:
    state, sentence = standing(claim), None
    # Beside a supported claim, the words that came with it would look verified.
    if claim.proposed_statement and state != "supported":
        sentence = f"{'for' if claim.required else 'claimed'}: “{claim.proposed_statement}”"
    found = None if state == "undecided" else claim.observed
    return ClaimView(
        state, claim.statement, found, claim.location, sentence, claim.witnesses, advice_on(claim.problems)
    )


def advice_on(problems: Sequence[Problem]) -> list[Advice]:
    return [Advice(None if each.code == "contradicted" else each.message, each.code, each.hint) for each in problems]


def finding(claim: Claim) -> str:
    """What a supported check found, as briefly as is true: the value that it states, or the words that it quotes."""
    from reason.kernel.answer import is_quote, stated_value

    if is_quote(claim) and claim.witnesses:
        return f"{claim.witnesses[0].file} says: “{claim.witnesses[0].sentence}”"
    return stated_value(claim) or claim.observed or ""
