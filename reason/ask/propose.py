"""Having a model propose the claims that answer a question."""

from collections.abc import Sequence

import attrs

from reason.ask import briefing, prompts
from reason.ask.options import ProposalOptions
from reason.ask.repair import request_with_repairs
from reason.evidence.case import Case
from reason.evidence.load import Evidence
from reason.kernel.answer import stated_value
from reason.kernel.completion import completed, require_answer
from reason.kernel.judge import Judgement
from reason.kernel.language.comparison import attempt
from reason.kernel.language.undecided import Undecided
from reason.models.model import Model
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic, Withheld
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError
from reason_contracts.generation import Prompt

_SAMPLING_TEMPERATURE = 0.7
_DISAGREEMENT = Withheld("samples_disagree", "the independent proposals did not agree on this", "ask more narrowly")


def propose(case: Case, model: Model, options: ProposalOptions, *, can_fetch: bool = False) -> Case:
    """The case, with the model's claims as its candidate. With `can_fetch`, missing evidence is left to resolvers."""
    task = case.evidence.brief.task
    named = briefing.named_in(task, case.evidence)
    prompt = prompts.asking(task, briefing.brief_model(task, case.evidence, options.context), named[:12])
    prompt.seed = options.seed
    samples = [_sample(case, model, prompt, options.repairs, can_fetch)]
    for number in range(1, options.samples):
        varied = attrs.evolve(prompt, temperature=_SAMPLING_TEMPERATURE, seed=(options.seed or 0) + number)
        samples.append(_sample(case, model, varied, options.repairs, can_fetch))
    return samples[0] if len(samples) == 1 else _agreed(samples)


def _sample(case: Case, model: Model, prompt: Prompt, repairs: int, can_fetch: bool) -> Case:
    best: Case | None = None
    kept: list[CandidateClaim] = []
    pending: dict[str, str] = {}

    def review(candidate: Candidate, notes: list[Diagnostic]) -> list[str]:
        """The model is told nothing of the owner's checks."""
        nonlocal best, kept
        completed_claims = _with_values(candidate.full_claims(), case.evidence, pending, kept)
        new = [claim for claim in completed_claims if not any(_is_same(claim, other) for other in kept)]
        # Leaving out what failed repairs nothing: it stays, as what is still unknown.
        if best is not None and not new:
            return []
        best = case._replace(candidate=Candidate((*kept, *new), candidate.inferences), notes=notes, pending=pending)
        judgement = best.judge()
        pairs = list(zip((*kept, *new), judgement.claims, strict=False))
        kept = [own for own, claim in pairs if _stands(claim, judgement, can_fetch)]
        return [prompts.complaint(claim, pending) for _, claim in pairs if not _stands(claim, judgement, can_fetch)]

    try:
        request_with_repairs(model, prompt, review, repairs, case.evidence.brief.task)
    except BudgetError as error:
        if best is None:
            raise
        return best._replace(notes=[*best.notes, Diagnostic("repair_skipped", str(error))])
    assert best is not None
    return best


def _is_same(claim: CandidateClaim, other: CandidateClaim) -> bool:
    return (claim.check, claim.proposition) == (other.check, other.proposition)


def _stands(claim: Claim, judgement: Judgement, can_fetch: bool) -> bool:
    return claim.state == "supported" or claim.required or bool(can_fetch and judgement.lacking(claim))


def _with_values(
    proposed: Sequence[CandidateClaim],
    evidence: Evidence,
    pending: dict[str, str],
    earlier: Sequence[CandidateClaim] = (),
) -> list[CandidateClaim]:
    """Each expression as a check that states its value. Those that have none yet are added to `pending`."""
    claims = [attrs.evolve(claim, location=None) for claim in proposed]
    expressions = [prompts.without_casts(claim.check) for claim in (*earlier, *claims) if claim.check]
    passed_over = attempt(require_answer, expressions, evidence)
    for claim in claims:
        if not claim.check or claim.withheld:
            continue
        expression = prompts.without_casts(claim.check)
        try:
            check, kind = completed(expression, evidence)
        except Undecided as cause:
            claim.withheld = Withheld("misleading_check", cause.message, cause.problem().hint)
            continue
        if kind == "pending":
            pending[check] = expression.strip()
        # A value that the kernel supplies is shown as the answer, so it is held to the question.
        if passed_over and kind == "value":
            claim.withheld = Withheld("unchecked_statement", passed_over.message, passed_over.problem().hint)
        else:
            claim.check = check
    return claims


def with_fetched_values(case: Case) -> Case:
    """The case, with a value for each expression that had none until evidence was fetched."""
    claims = case.candidate.full_claims()
    expressions = [attrs.evolve(claim, check=case.pending.get(claim.check or "", claim.check)) for claim in claims]
    completed_claims = _with_values(expressions, case.evidence, pending := dict[str, str]())
    return case._replace(candidate=Candidate(tuple(completed_claims), case.candidate.inferences), pending=pending)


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
