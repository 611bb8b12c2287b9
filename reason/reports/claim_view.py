"""What is shown of a claim. Every format lays out these same parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reason.reports.wording import standing
from reason_contracts.claims import Claim, Problem, Witness


class Advice(NamedTuple):
    """`cause` is absent where the claim's state already says it."""

    cause: str | None
    code: str
    hint: str


class ClaimView(NamedTuple):
    """`tested` is the check, `found` the same with its values put in, and `reading` the same in English.

    `unverified` holds the words of a supported claim's `sentence` that nothing stands behind.
    """

    state: str
    tested: str
    found: str | None
    location: str | None
    sentence: str | None
    context: Sequence[str]
    reading: str | None
    unverified: Sequence[str]
    witnesses: Sequence[Witness]
    advice: Sequence[Advice]
    is_required: bool

    @property
    def label(self) -> str:
        return "for" if self.is_required else "claimed"

    def sentence_lines(self) -> Iterator[str]:
        """For the formats that cannot mark words."""
        if self.sentence:
            under = f" under “{'”, “'.join(self.context)}”" if self.context else ""
            yield f"{self.label}: “{self.sentence}”{under}"
            if self.reading:
                yield f"checked: {self.reading}"
        if self.unverified:
            yield f"not verified: “{'”, “'.join(self.unverified)}”"


def view_of(claim: Claim) -> ClaimView:
    state = standing(claim)
    return ClaimView(
        state,
        claim.statement,
        None if state == "undecided" else claim.observed,
        claim.location,
        # The owner's own words are not tested, and beside a check that holds they would look so.
        None if claim.required and state == "supported" else claim.proposed_statement,
        claim.context or (),
        claim.reading,
        claim.unverified or (),
        claim.witnesses,
        advice_on(claim.problems),
        claim.required,
    )


def advice_on(problems: Sequence[Problem]) -> list[Advice]:
    return [Advice(None if each.code == "contradicted" else each.message, each.code, each.hint) for each in problems]


def finding(claim: Claim) -> str:
    """What a supported check found, as briefly as is true: the words that it quotes, its sentence, or its value."""
    from reason.kernel.answer import is_quote, stated_table, stated_value

    if is_quote(claim) and claim.witnesses:
        return f"{claim.witnesses[0].file} says: “{claim.witnesses[0].sentence}”"
    return claim.proposed_statement or stated_value(claim) or stated_table(claim) or claim.observed or ""
