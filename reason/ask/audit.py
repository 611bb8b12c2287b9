"""Auditing prose that already exists: a model writes a check for each sentence, and can change none of them."""

from collections.abc import Sequence

import attrs

from reason.ask import prompts
from reason.ask.briefing import brief_model, words
from reason.ask.options import ProposalOptions
from reason.ask.repair import request_with_repairs
from reason.evidence.case import Case
from reason.evidence.report_claims import claims_of
from reason.models.model import Model
from reason.readers.file import File
from reason_contracts.candidate import Candidate, CandidateClaim

MAX_SENTENCES = 200
_SENTENCES_A_CALL = 8


def audit(case: Case, prose: File, model: Model, options: ProposalOptions) -> Case:
    """The case, with one claim for each sentence. One that gets no check stays undecided."""
    claims = claims_of(prose, case.evidence, every_sentence=True).candidate.full_claims()
    if not 0 < len(claims) <= MAX_SENTENCES:
        raise prose.refusal(f"it has {len(claims):,} sentences; an audit takes 1 to {MAX_SENTENCES}")
    unchecked = [claim for claim in claims if claim.check is None and claim.fault is None]
    for start in range(0, len(unchecked), _SENTENCES_A_CALL):
        _write_checks(case, unchecked[start : start + _SENTENCES_A_CALL], model, options)
    return case._replace(candidate=Candidate(tuple(claims)))


def _write_checks(case: Case, claims: Sequence[CandidateClaim], model: Model, options: ProposalOptions) -> None:
    def review(reply: Candidate, _: object) -> list[str]:
        nonlocal claims
        _assign(claims, reply.full_claims())
        judged = Case(case.evidence, Candidate(tuple(claims))).judge().claims
        # A false check is a finding. Sending it back would invite the model to explain it away.
        undecided = [pair for pair in zip(claims, judged, strict=False) if pair[0].check and pair[1].state == "assumed"]
        claims = [own for own, _ in undecided]
        return [prompts.complaint(claim) for _, claim in undecided]

    sentences = [claim.statement or "" for claim in claims]
    prompt = prompts.auditing(sentences, brief_model(" ".join(sentences), case.evidence, options.context))
    request_with_repairs(model, attrs.evolve(prompt, seed=options.seed), review, options.repairs)


def _assign(claims: Sequence[CandidateClaim], proposed: Sequence[CandidateClaim]) -> None:
    """By the sentence that each check repeats, or by position where none does."""
    by_words = {tuple(words(claim.statement)): claim.check for claim in proposed if claim.statement}
    checks = [by_words.get(tuple(words(claim.statement or ""))) for claim in claims]
    if not by_words and len(proposed) == len(claims):
        checks = [claim.check for claim in proposed]
    for claim, check in zip(claims, checks, strict=True):
        claim.check = check if check and check.strip() else claim.check
