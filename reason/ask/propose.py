"""Having a model propose the claims that answer a question."""

import re
from collections.abc import Sequence

import attrs

from reason.ask import drafts, prompts, short_briefing, short_prompts
from reason.ask.drafts import Draft, read_draft, with_values
from reason.ask.loop import Task
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.kernel.answer import YES_OR_NO, stated_value
from reason.kernel.judge import Judgement
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic, Withheld
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError
from reason_contracts.generation import Prompt

_SAMPLING_TEMPERATURE = 0.7
_DISAGREEMENT = Withheld("samples_disagree", "the independent proposals did not agree on this", "ask more narrowly")
_GIVEN_UP = Withheld("misleading_check", "the model gave up a claim that did not hold", "ask more exactly")
_AGAIN = "What held is kept. Reply again with what you mend, and with `open` as it should now stand."


def propose(case: Case, place: Workplace, *, can_fetch: bool = False) -> Case:
    """The case, with the model's claims as its candidate. With `can_fetch`, missing evidence is left to resolvers."""
    task, options = case.evidence.brief.task, place.options
    place.looker.evidence = case.evidence
    if place.is_short:
        prompt = short_prompts.asking(task, place.briefing(task), short_briefing.named_in(task, case.evidence)[:12])
    else:
        prompt = prompts.asking(task, place.briefing(task), place.looking)
    samples = [_Sample(case, place, can_fetch).drawn(prompt)]
    for number in range(1, options.samples):
        varied = attrs.evolve(prompt, temperature=_SAMPLING_TEMPERATURE, seed=(options.seed or 0) + number)
        samples.append(_Sample(case, place, can_fetch).drawn(varied))
    return samples[0] if len(samples) == 1 else _agreed([each._replace(evidence=place.evidence) for each in samples])


class _Sample:
    """One proposal, through its repairs. The model is told nothing of the owner's checks."""

    def __init__(self, case: Case, place: Workplace, can_fetch: bool) -> None:
        self._case, self._place, self._can_fetch = case, place, can_fetch
        self._best: Case | None = None
        self._kept: list[CandidateClaim] = []
        self._pending: dict[str, str] = {}
        self._proposed, self._lead_held = 0, True

    def drawn(self, prompt: Prompt) -> Case:
        place, question = self._place, self._case.evidence.brief.task
        again = f"Write it again, corrected. {question}" if place.is_short else _AGAIN
        try:
            place.work(Task(prompt, read_draft, self._review, again)).required(place.model, "candidate")
        except BudgetError as error:
            if self._best is None:
                raise
            self._best = self._best._replace(notes=[*self._best.notes, Diagnostic("repair_skipped", str(error))])
        assert self._best is not None
        return without_misfits(self._best._replace(evidence=place.evidence))

    def _review(self, draft: Draft) -> list[str]:
        evidence, kept = self._place.evidence, self._kept
        proposed = drafts.claims_of(draft, evidence)
        # An answer that has been decided stays, so that a no cannot be turned into a yes.
        if any(claim.id == YES_OR_NO for claim in kept):
            proposed = [claim for claim in proposed if claim.id != YES_OR_NO]
        done = with_values(proposed, evidence, self._pending, kept, is_warned=self._best is not None)
        new = [claim for claim in done if not any(_is_same(claim, other) for other in kept)]
        # Leaving out what failed repairs nothing: it stays, as what is still unknown.
        if self._best is not None and not (new or draft.open):
            return []
        failed = [] if self._best is None or new else self._best.candidate.full_claims()[: self._proposed]
        if failed:
            failed = [own if own in kept or own.withheld else attrs.evolve(own, withheld=_GIVEN_UP) for own in failed]
        claims = failed or ([*kept, *new] if self._lead_held else [*new, *kept])
        self._proposed = len(claims)
        candidate = Candidate((*claims, *drafts.open_claims(draft.open)), draft.candidate.inferences)
        self._best = self._case._replace(
            evidence=evidence, candidate=candidate, notes=draft.notes, pending=self._pending
        )
        judgement = self._best.judge()
        pairs = list(zip(claims, judgement.claims, strict=False))
        self._kept = [own for own, claim in pairs if self._stands(claim, judgement)]
        self._lead_held = self._kept[:1] == claims[:1]
        open_ones = (claim for _, claim in pairs if not self._stands(claim, judgement))
        return [] if failed else [prompts.complaint(claim, self._pending) for claim in open_ones]

    def _stands(self, claim: Claim, judgement: Judgement) -> bool:
        is_no = claim.id == YES_OR_NO and claim.state == "contradicted"
        is_awaited = self._can_fetch and bool(judgement.lacking(claim))
        return claim.state == "supported" or claim.required or is_no or is_awaited


def _is_same(claim: CandidateClaim, other: CandidateClaim) -> bool:
    return (claim.check, claim.proposition) == (other.check, other.proposition)


def without_misfits(case: Case) -> Case:
    """A value whose sentence does not fit is given without one. Beside a yes or no, a false claim decides nothing."""
    own, judged = case.candidate.full_claims(), case.judge().claims
    has_verdict, claims = any(claim.id == YES_OR_NO for claim in own), []
    for proposed, claim in zip(own, judged, strict=False):
        is_misfit = not proposed.withheld and [problem.code for problem in claim.problems] == ["unchecked_statement"]
        if is_misfit and (_gives_its_value(claim) or (claim.check or "").startswith("quote(")):
            proposed = attrs.evolve(proposed, statement=None)
        elif has_verdict and claim.state == "contradicted" and claim.id != YES_OR_NO:
            proposed = attrs.evolve(proposed, withheld=Withheld("misleading_check", "it was false", "ask again"))
        claims.append(proposed)
    return case._replace(candidate=Candidate(tuple(claims), case.candidate.inferences))


def _gives_its_value(claim: Claim) -> bool:
    """A sentence with some other figure shows that the model expected another answer."""
    if (value := stated_value(claim)) is None:
        return False
    said, own = (set(re.findall(r"\d+", text.replace(",", ""))) for text in (claim.proposed_statement or "", value))
    return not said or own <= said


def with_fetched_values(case: Case) -> Case:
    """The case, with a value for each expression that had none until evidence was fetched."""
    claims = case.candidate.full_claims()
    expressions = [attrs.evolve(claim, check=case.pending.get(claim.check or "", claim.check)) for claim in claims]
    candidate = Candidate(
        tuple(with_values(expressions, case.evidence, pending := dict[str, str]())), case.candidate.inferences
    )
    return without_misfits(case._replace(candidate=candidate, pending=pending))


def _agreed(samples: Sequence[Case]) -> Case:
    """The claims of the first sample that has any. One that some other did not decide in the same way is withheld."""
    samples = sorted(samples, key=lambda case: not case.candidate.claims)

    def finding(claim: Claim) -> str:
        # Two ways to one value agree, but two tests that are both merely true need not.
        value = stated_value(claim) or claim.statement
        return value.rstrip("0").rstrip(".") if "." in value else value

    judged = [case.judge().claims[: len(case.candidate.claims)] for case in samples]
    shared = set.intersection(*({(finding(c), c.state) for c in claims} for claims in judged))
    claims = tuple(
        own
        if claim.state not in ("supported", "contradicted") or claim.required or (finding(claim), claim.state) in shared
        else attrs.evolve(own, withheld=_DISAGREEMENT)
        for own, claim in zip(samples[0].candidate.full_claims(), judged[0], strict=True)
    )
    return samples[0]._replace(candidate=Candidate(claims, samples[0].candidate.inferences))
