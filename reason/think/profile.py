"""Following a profile's chain: run each protocol, check what it said, and go on by what was measured."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import attrs

from reason.ask import prompts
from reason.ask.audit import audit
from reason.ask.corroborate import corroborate
from reason.ask.propose import propose
from reason.ask.workplace import Workplace
from reason.evidence.case import Case
from reason.kernel.verdict import rule
from reason.models.model import Model
from reason.readers.file import File
from reason.reports.claim_view import finding
from reason.think.catalog import Plan
from reason.think.conclusion import conclude
from reason.think.prompts import conclusion_of
from reason.think.protocol import ProtocolRunner, share
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Claim
from reason_contracts.errors import BudgetError, CredentialsError, InputError, ProviderError
from reason_contracts.results.thought import Conclusion, Measured, ProfileLink, ProtocolRun, Thought, ThoughtStep
from reason_contracts.withholding import Withholding


def withheld_from(stop_reason: str) -> list[Withholding]:
    return [] if stop_reason == "completed" else [Withholding("run_incomplete", "the run stopped short")]


class ProfileRun:
    """`sources` is how many independent ones each claim needs."""

    def __init__(self, plan: Plan, case: Case, place: Workplace, temperature: float, sources: int | None) -> None:
        self.case, self.options, self.question = case, place.options, case.evidence.brief.task
        self._plan, self._place, self._temperature, self._sources = plan, place, temperature, sources
        self._has_evidence = bool(case.evidence.namespace.sources or case.evidence.brief.evidence)
        self._runs: list[ProtocolRun] = []
        self._findings: list[str] = []
        self._conclusion: Conclusion | None = None
        # What the conclusion claims of the evidence.
        self.candidate = Candidate()

    def run(self, after_call: Callable[[], None] = lambda: None) -> Thought:
        model = self._place.model
        runner = ProtocolRunner(model, self.options, self._temperature, after_call)
        for link in self._plan.profile.chain:
            protocol = self._plan.protocols[link.protocol]
            if self._is_needless(link):
                self._runs.append(ProtocolRun(link.protocol, "skipped"))
                continue
            if self._has_evidence and any(step.action.type == "cross_reference" for step in protocol.steps):
                self._attempt(runner, self._look_up)
            if runner.exhausted:
                self._runs.append(ProtocolRun(link.protocol, "not_run"))
                continue
            background = "\n\n".join(self._background())
            self._runs.append(run := runner.run(protocol, self.question, self._plan.inputs, background))
            for step in (each for each in run.steps if each.opinion and self._has_evidence):
                step.unchecked_because = self._attempt(runner, partial(self._check, step))
                after_call()
        if not runner.exhausted and not any(step.opinion for run in self._runs for step in run.steps):
            raise ProviderError("protocol", f"every reply of {model.name} was cut off or empty; raise --max-tokens")
        self._attempt(runner, self._conclude)
        return self._thought(model, runner.exhausted)

    def _attempt(self, runner: ProtocolRunner, work: Callable[[], None]) -> str | None:
        """Why the work could not be done, if the run can go on without it."""
        try:
            if not runner.exhausted:
                work()
        except BudgetError as error:
            runner.exhausted = error.code
        except (InputError, ProviderError) as error:
            if isinstance(error, CredentialsError) or (
                isinstance(error, ProviderError) and error.failure_class != "protocol"
            ):
                raise
            return str(error)
        self.case = self.case._replace(evidence=self._place.evidence)
        return "the budget ran out" if runner.exhausted else None

    def _corroborated(self, case: Case) -> Case:
        return corroborate(case, self._place.model, self._sources)[0] if self._sources else case

    def _look_up(self) -> None:
        """As `ask` would answer the question."""
        claims = self._corroborated(propose(self.case, self._place)).judge().claims
        found = (f"- {finding(c)}  [{c.reading}]" for c in claims if c.state == "supported" and not c.required)
        self._findings += (each for each in found if each not in self._findings)

    def _conclude(self) -> None:
        working = "\n\n".join(self._background(every_step=True))
        if concluded := conclude(self.case, self._place, working):
            self._conclusion, candidate = concluded
            self.candidate = self._corroborated(
                self.case._replace(evidence=self._place.evidence, candidate=candidate)
            ).candidate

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

    def _background(self, *, every_step: bool = False) -> Iterator[str]:
        """What the next protocol is shown: the conclusions so far, and what was found true and false."""
        if self._has_evidence or self.options.context:
            yield f"# Evidence\n\n{self._place.briefing(self.question)}"
        if context := self._plan.inputs.get("context"):
            yield f"# Context\n\n{context}"
        if self._findings:
            yield "# Looked up, and verified\n\n" + "\n".join(self._findings)
        for run in self._runs:
            last = conclusion_of(self._plan.protocols[run.protocol])
            for step in (each for each in run.steps if each.opinion and (every_step or each.id == last)):
                yield f"# {step.name}, an earlier opinion that may be wrong\n\n{step.opinion}"
        yield from [prompts.complaint(claim) for claim in self._claims() if claim.state == "contradicted"][-10:]

    def _check(self, step: ThoughtStep) -> None:
        prose = File((step.opinion or "").encode(errors="replace"), step.id)
        audited = self._corroborated(audit(self.case, prose, self._place, "figures"))
        claims = audited.judge().claims[: len(audited.candidate.claims)]
        step.claims = tuple(attrs.evolve(claim, location=None) for claim in claims)

    def _thought(self, model: Model, exhausted: str | None) -> Thought:
        profile, measured = self._plan.profile, self._measured()
        judgement = self.case._replace(candidate=self.candidate).judge()
        stop_reason: Literal["completed", "incomplete", "budget_exhausted"] = "budget_exhausted"
        if not exhausted:
            stop_reason = "completed" if self._is_whole() and self._conclusion else "incomplete"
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
        if self._conclusion:
            grounds = tuple(claim for claim in judgement.claims if not claim.required)
            thought.conclusion = attrs.evolve(self._conclusion, grounds=grounds)
        if thought.stop_reason == "completed" and measured.score is not None and profile.pass_mark is not None:
            # With evidence, a conclusion that rests on no check has not been shown to hold.
            is_checked = bool(judgement.claims) or not self._has_evidence
            all_hold = is_checked and all(claim.state == "supported" for claim in judgement.claims)
            thought.passed = all_hold and measured.score >= profile.pass_mark
        return thought
