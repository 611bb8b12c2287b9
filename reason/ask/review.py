"""A second reading: the model sees the question beside what was computed, and can only withhold."""

from typing import Any

import attrs

from reason.ask import drafts, prompts
from reason.ask.loop import Task
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.kernel.answer import LEFT_OUT, OPEN, YES_OR_NO, rests_on_quotes
from reason_contracts.candidate import Candidate, Withheld
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError, InputError


def reviewed(case: Case, place: Workplace) -> Case:
    """A reply that cannot be used withholds nothing, and nor does a budget with no room for one."""
    if place.is_short:
        return case
    own, question = case.candidate.full_claims(), case.evidence.brief.task
    claims = enumerate(case.judge().claims[: len(own)])
    shown = {at: c for at, c in claims if c.check and (c.state == "supported" or (c.id, c.state) == _NO)}
    if not shown:
        return case
    place.looker.evidence = case.evidence
    # Only the text round a passage shows whether another overrides it.
    briefing = place.briefing(question, outline_only=not any(map(rests_on_quotes, shown.values())))
    prompt = prompts.reviewing(question, briefing, list(map(_finding, shown.values())))
    try:
        objections, missing = place.work(Task(prompt, _read), may_look=False, repairs=0).value or ({}, "")
    except BudgetError:
        return case
    for number, at in enumerate(shown, 1):
        if number in objections:
            message = f"on a second reading, it does not answer the question: {objections[number][:200]}"
            own[at] = attrs.evolve(own[at], withheld=Withheld("misleading_check", message, "ask more exactly"))
    if missing and not any((claim.id or "").startswith(OPEN) for claim in own):
        own += [attrs.evolve(claim, id=LEFT_OUT) for claim in drafts.open_claims([missing])]
    return case._replace(candidate=Candidate(tuple(own), case.candidate.inferences))


_NO = YES_OR_NO, "contradicted"


def _finding(claim: Claim) -> str:
    if claim.id == YES_OR_NO:
        answer = "yes" if claim.state == "supported" else "no"
        test = f"A yes would mean: {claim.reading}  [{claim.check}; with the values, {claim.observed}]"
        return f"The answer is {answer}. {test}"
    passages = " ".join(f"“{each.sentence}”" for each in claim.witnesses if each.sentence)
    return f"{claim.proposed_statement or ''} Computed: {claim.reading}  [{claim.check}] {passages}".strip()


def _read(data: Any) -> tuple[dict[int, str], str]:
    if not (isinstance(data, dict) and isinstance(data.get("withhold"), list)):
        raise InputError('the reply has no list "withhold"')
    listed = (each for each in data["withhold"] if isinstance(each, dict) and type(each.get("number")) is int)
    return {each["number"]: str(each.get("why") or "") for each in listed}, str(data.get("missing") or "").strip()
