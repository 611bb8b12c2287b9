"""From a model's reply to claims: values are filled in, and what could mislead is withheld."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from reason.evidence.load import Evidence
from reason.kernel.answer import OPEN, YES_OR_NO
from reason.kernel.completion import completed, require_answer, require_known_labels
from reason.kernel.language.comparison import attempt
from reason.kernel.language.undecided import Undecided
from reason.kernel.sentences.question import is_yes_or_no
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic, Withheld, read_candidate
from reason_contracts.errors import InputError

MAX_PROPOSED = 200
_MOST_OPEN = 5


class Draft(NamedTuple):
    candidate: Candidate
    notes: list[Diagnostic]
    yes_if: str = ""
    open: Sequence[str] = ()


def read_draft(data: Any) -> Draft:
    """Any candidate is a draft too."""
    yes_if, still_open = "", []
    if isinstance(data, dict) and not {"looks", "yes_if", "open"}.isdisjoint(data):
        yes_if, given = str(data.get("yes_if") or "").strip(), data.get("open")
        still_open = [each.strip() for each in given if isinstance(each, str)] if isinstance(given, list) else []
        data = {"claims": data.get("claims") or []}
    candidate, notes = read_candidate(data, "the reply")
    if len(candidate.claims) > MAX_PROPOSED:
        raise InputError(f"the reply: it has more than {MAX_PROPOSED} claims")
    return Draft(candidate, notes, yes_if, list(filter(None, still_open))[:_MOST_OPEN])


def claims_of(draft: Draft, evidence: Evidence) -> list[CandidateClaim]:
    """To a question of yes or no, a first claim that is a bare condition is the answer."""
    claims = [
        attrs.evolve(c, location=None, id=None if _is_reserved(c.id) else c.id) for c in draft.candidate.full_claims()
    ]
    if draft.yes_if:
        return [CandidateClaim(YES_OR_NO, check=draft.yes_if), *claims]
    if claims and claims[0].check and not claims[0].statement and is_yes_or_no(evidence.brief.task):
        completion = attempt(completed, claims[0].check, evidence)
        claims[0].id = YES_OR_NO if getattr(completion, "kind", None) == "condition" else claims[0].id
    return claims


def _is_reserved(claim_id: str | None) -> bool:
    return claim_id == YES_OR_NO or (claim_id or "").startswith(OPEN)


def open_claims(texts: Sequence[str]) -> list[CandidateClaim]:
    return [CandidateClaim(f"{OPEN}{n}", text[:300], "unknown") for n, text in enumerate(texts, 1)]


def with_values(
    proposed: Sequence[CandidateClaim],
    evidence: Evidence,
    pending: dict[str, str],
    earlier: Sequence[CandidateClaim] = (),
    *,
    is_warned: bool = True,
    is_answer: bool = True,
) -> list[CandidateClaim]:
    """Each expression as a check that states its value. Those that have none yet are added to `pending`.

    A label that no row has may be the question's own, if the model `is_warned` of it and keeps it.
    With `is_answer`, they must together use all that the question names.
    """
    claims = [attrs.evolve(claim) for claim in proposed]
    standing = [claim for claim in (*earlier, *claims) if claim.check and not claim.withheld]
    verdicts = [claim for claim in standing if claim.id == YES_OR_NO]
    passed_over = attempt(require_answer, [c.check for c in verdicts or standing], evidence, bool(verdicts))
    for claim in (each for each in claims if each.check and not each.withheld):
        expression = claim.check or ""
        try:
            check, kind, value = completed(expression, evidence, is_verdict=claim.id == YES_OR_NO)
            require_known_labels(expression, evidence, may_be_asked=is_warned)
        except Undecided as cause:
            claim.withheld = Withheld("misleading_check", cause.message, cause.problem().hint)
            continue
        if kind == "pending":
            pending[check] = expression.strip()
        if is_answer and passed_over and kind != "pending" and (claim.id == YES_OR_NO or not verdicts):
            claim.withheld = Withheld("unchecked_statement", passed_over.message, passed_over.problem().hint)
            continue
        claim.check = check
        if claim.statement and kind != "pending" and re.search(r"\{\s*\}", claim.statement):
            claim.statement = value and _filled(claim.statement, value)
    return claims


def _filled(sentence: str, value: str) -> str:
    """The sentence may have the value's sign of a percentage or a currency already."""
    return re.sub(r"([%$€£])\1", r"\1", value.join(re.split(r"\{\s*\}", sentence)))
