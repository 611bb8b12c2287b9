"""Following a profile's chain: run each protocol, check what it said, and go on by what was measured."""

from collections.abc import Callable, Iterator
from typing import Literal

import attrs

from reason.ask import briefing, prompts
from reason.ask.audit import audit
from reason.ask.corroborate import corroborate
from reason.ask.options import ProposalOptions
from reason.ask.workplace import workplace
from reason.evidence.case import Case
from reason.kernel.audit import proposed
from reason.kernel.verdict import rule
from reason.models.model import Model
from reason.readers.file import File
from reason.think.catalog import Plan
from reason.think.prompts import conclusion_of
from reason.think.protocol import ProtocolRunner, share
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError, InputError, ProviderError
from reason_contracts.results.thought import Measured, ProfileLink, ProtocolRun, Thought, ThoughtStep
from reason_contracts.withholding import Withholding


def withheld_from(stop_reason: str) -> list[Withholding]:
    return [] if stop_reason == "completed" else [Withholding("run_incomplete", "the run stopped short")]


class ProfileRun:
    """`sources` is how many independent ones each claim needs."""

    def __init__(
        self, plan: Plan, case: Case, options: ProposalOptions, temperature: float, sources: int | None
    ) -> None:
        self.case, self.options = case, options
        self._plan, self._temperature, self._sources = plan, temperature, sources
        self.question = case.evidence.brief.task
        self._has_evidence = bool(case.evidence.namespace.sources or case.evidence.brief.evidence)
        self._runs: list[ProtocolRun] = []

    def run(self, model: Model, after_call: Callable[[], None] = lambda: None) -> Thought:
        runner = ProtocolRunner(model, self.options, self._temperature, after_call)
        for link in self._plan.profile.chain:
            if self._is_needless(link):
                self._runs.append(ProtocolRun(link.protocol, "skipped"))
            elif runner.exhausted:
                self._runs.append(ProtocolRun(link.protocol, "not_run"))
            else:
                protocol, background = self._plan.protocols[link.protocol], "\n\n".join(self._background())
                self._runs.append(run := runner.run(protocol, self.question, self._plan.inputs, background))
                for step in run.steps if self._has_evidence else ():
                    self._check(step, model, runner)
                    after_call()
        if not runner.exhausted and not any(step.opinion for run in self._runs for step in run.steps):
            raise ProviderError("protocol", f"every reply of {model.name} was cut off or empty; raise --max-tokens")
        return self._thought(model, runner.exhausted)

    def candidate(self) -> Candidate:
        return Candidate(tuple(attrs.evolve(proposed(claim), id=None) for claim in self._claims()))

    def _claims(self) -> list[Claim]:
        """Each check once, so that repeating one cannot raise the score."""
        return list({(c.statement, c.state): c for r in self._runs for step in r.steps for c in step.claims}.values())

    def _is_whole(self) -> bool:
        steps = (step for run in self._runs for step in run.steps)
        return all(step.status == "done" and not step.unchecked_because for step in steps)

    def _is_needless(self, link: ProfileLink) -> bool:
        score = self._measured().score
        return link.when_below is not None and score is not None and score >= link.when_below and self._is_whole()

    def _measured(self) -> Measured:
        claims = self._claims()
        held = sum(claim.state == "supported" for claim in claims)
        agreement = min((run.vote.agreement for run in self._runs if run.vote), default=None)
        shares = (share(held, len(claims)) if claims else None, agreement)
        return Measured(len(claims), held, agreement, min((s for s in shares if s is not None), default=None))

    def _background(self) -> Iterator[str]:
        if self._has_evidence:
            yield briefing.brief(self.question, self.case.evidence, self.options.context)
        else:
            yield from (briefing.describe_context(self.question, *pair) for pair in self.options.context.items())
        concluded = [
            step.opinion
            for run in self._runs
            for step in run.steps
            if step.opinion and step.id == conclusion_of(self._plan.protocols[run.protocol])
        ]
        if concluded:
            yield f"An earlier opinion, which may be wrong:\n{concluded[-1]}"
        yield from [prompts.complaint(claim) for claim in self._claims() if claim.state == "contradicted"][-10:]

    def _check(self, step: ThoughtStep, model: Model, runner: ProtocolRunner) -> None:
        if not step.opinion:
            return
        if not runner.exhausted:
            prose = File(step.opinion.encode(errors="replace"), step.id)
            try:
                audited = audit(self.case, prose, workplace(model, self.options, self.case.evidence))
                if self._sources:
                    audited, _ = corroborate(audited, model, self._sources)
            except BudgetError as error:
                runner.exhausted = error.code
            except (InputError, ProviderError) as error:
                if isinstance(error, ProviderError) and error.failure_class != "protocol":
                    raise
                step.unchecked_because = str(error)
            else:
                pairs = zip(audited.judge().claims, audited.candidate.full_claims(), strict=False)
                # A check that failed counts against the score. A sentence with none is mere opinion.
                step.claims = tuple(
                    attrs.evolve(claim, location=None) for claim, own in pairs if own.check or own.fault
                )
        if runner.exhausted:
            step.unchecked_because = "the budget ran out"

    def _thought(self, model: Model, exhausted: str | None) -> Thought:
        profile, measured = self._plan.profile, self._measured()
        judgement = self.case._replace(candidate=self.candidate()).judge()
        stop_reason: Literal["completed", "incomplete", "budget_exhausted"] = "budget_exhausted"
        if not exhausted:
            stop_reason = "completed" if self._is_whole() else "incomplete"
        thought = Thought(
            question=self.question,
            profile=profile.id or None,
            provider=model.provider,
            model=model.name,
            runs=tuple(self._runs),
            stop_reason=stop_reason,
            measured=measured,
            usage=attrs.evolve(model.meter.spent),
            exhausted_limit=exhausted,
            pass_mark=profile.pass_mark,
            verdict=rule(judgement.claims, withheld_from(stop_reason)).verdict,
            required=tuple(claim for claim in judgement.claims if claim.required),
        )
        if thought.stop_reason == "completed" and measured.score is not None and profile.pass_mark is not None:
            owners_hold = all(claim.state == "supported" for claim in thought.required)
            thought.passed = owners_hold and measured.score >= profile.pass_mark
        return thought
