"""Auditing prose that already exists: a model writes a check for each sentence, and can change none of them."""

from collections.abc import Sequence
from typing import Literal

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


def audit(case: Case, prose: File, place: Workplace, which: Literal["all", "facts", "figures"] = "all") -> Case:
    """The case, with a claim for each sentence that is audited. One that gets no check stays undecided.

    "figures" are the sentences that would need a check in a report. "facts" adds those that the model says state one.
    """
    place.looker.evidence = case.evidence
    claims = claims_of(prose, case.evidence, every_sentence=True).candidate.full_claims()

    def is_needed(claim: CandidateClaim) -> bool:
        return which == "all" or bool(claim.check) or needs_check(claim.statement or "", case.evidence)

    claims = list(filter(is_needed, claims)) if which == "figures" else claims
    if not int(which == "all") <= len(claims) <= MAX_SENTENCES:
        raise prose.refusal(f"it has {len(claims):,} sentences; an audit takes 1 to {MAX_SENTENCES}")
    unchecked = [claim for claim in claims if claim.check is None and claim.fault is None]
    size, facts = _SENTENCES_A_SHORT_CALL if place.is_short else _SENTENCES_A_CALL, set[tuple[str, ...]]()
    for start in range(0, len(unchecked), size):
        facts |= _write_checks(unchecked[start : start + size], place, only_facts=which == "facts")
    claims = [claim for claim in claims if _words(claim) in facts or is_needed(claim)]
    return case._replace(evidence=place.evidence, candidate=Candidate(tuple(claims)))


def _write_checks(claims: Sequence[CandidateClaim], place: Workplace, *, only_facts: bool) -> set[tuple[str, ...]]:
    """Returns the words of each sentence that the model gave back."""
    given_back: set[tuple[str, ...]] = set()

    def review(draft: Draft) -> list[str]:
        nonlocal claims
        _assign(claims, draft.candidate.full_claims())
        given_back.update(map(_words, draft.candidate.full_claims()))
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
        prompt = prompts.auditing(sentences, briefing, place.looking, only_facts=only_facts)
    place.work(Task(prompt, read_draft, review, _AGAIN)).required(place.model, "candidate")
    return given_back


def _words(claim: CandidateClaim) -> tuple[str, ...]:
    return tuple(words(claim.statement or ""))


def _assign(claims: Sequence[CandidateClaim], proposed: Sequence[CandidateClaim]) -> None:
    """By the sentence that each check repeats, or by position where none does."""
    by_words = {_words(claim): claim.check for claim in proposed if claim.statement}
    checks = [by_words.get(_words(claim)) for claim in claims]
    if not by_words and len(proposed) == len(claims):
        checks = [claim.check for claim in proposed]
    for claim, check in zip(claims, checks, strict=True):
        claim.check = check if check and check.strip() else claim.check
