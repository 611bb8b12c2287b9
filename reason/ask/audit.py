"""Auditing prose that already exists: a model writes a check for each sentence, and can change none of them."""

from collections.abc import Sequence

from reason.ask import prompts, short_prompts
from reason.ask.briefing import words
from reason.ask.drafts import Draft, read_draft
from reason.ask.loop import Task
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.evidence.report_claims import claims_of
from reason.kernel.sentences.fit import needs_check
from reason.readers.file import File
from reason_contracts.candidate import Candidate, CandidateClaim

MAX_SENTENCES = 200
_SENTENCES_A_CALL, _SENTENCES_A_SHORT_CALL = 25, 8
_AGAIN = "Write these checks again, corrected, each with its sentence unchanged."


def audit(case: Case, prose: File, place: Workplace, *, every_sentence: bool = True) -> Case:
    """The case, with one claim for each sentence, or for each that would need a check in a report.

    One that gets no check stays undecided.
    """
    place.looker.evidence = case.evidence
    claims = claims_of(prose, case.evidence, every_sentence=True).candidate.full_claims()
    if not every_sentence:
        claims = [claim for claim in claims if claim.check or needs_check(claim.statement or "", case.evidence)]
    if not int(every_sentence) <= len(claims) <= MAX_SENTENCES:
        raise prose.refusal(f"it has {len(claims):,} sentences; an audit takes 1 to {MAX_SENTENCES}")
    unchecked = [claim for claim in claims if claim.check is None and claim.fault is None]
    size = _SENTENCES_A_SHORT_CALL if place.is_short else _SENTENCES_A_CALL
    for start in range(0, len(unchecked), size):
        _write_checks(unchecked[start : start + size], place)
    return case._replace(evidence=place.evidence, candidate=Candidate(tuple(claims)))


def _write_checks(claims: Sequence[CandidateClaim], place: Workplace) -> None:
    def review(draft: Draft) -> list[str]:
        nonlocal claims
        _assign(claims, draft.candidate.full_claims())
        judged = Case(place.evidence, Candidate(tuple(claims))).judge().claims
        # A false check is a finding. Sending it back would invite the model to explain it away.
        undecided = [pair for pair in zip(claims, judged, strict=False) if pair[0].check and pair[1].state == "assumed"]
        claims = [own for own, _ in undecided]
        return [prompts.complaint(claim) for _, claim in undecided]

    sentences = [claim.statement or "" for claim in claims]
    briefing = place.briefing(" ".join(sentences))
    if place.is_short:
        prompt = short_prompts.auditing(sentences, briefing)
    else:
        prompt = prompts.auditing(sentences, briefing, place.looking)
    place.work(Task(prompt, read_draft, review, _AGAIN)).required(place.model, "candidate")


def _assign(claims: Sequence[CandidateClaim], proposed: Sequence[CandidateClaim]) -> None:
    """By the sentence that each check repeats, or by position where none does."""
    by_words = {tuple(words(claim.statement)): claim.check for claim in proposed if claim.statement}
    checks = [by_words.get(tuple(words(claim.statement or ""))) for claim in claims]
    if not by_words and len(proposed) == len(claims):
        checks = [claim.check for claim in proposed]
    for claim, check in zip(claims, checks, strict=True):
        claim.check = check if check and check.strip() else claim.check
