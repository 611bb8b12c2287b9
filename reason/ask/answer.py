"""Answering a question: a model proposes, resolvers fetch, and the kernel decides what may be shown."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import attrs

from reason.ask.briefing import words
from reason.ask.options import ProposalOptions
from reason.ask.propose import propose, with_fetched_values
from reason.ask.review import reviewed
from reason.ask.workplace import Workplace, workplace
from reason.evidence.candidates import read_report
from reason.evidence.case import Case, OwnersSide
from reason.evidence.disk import StrPath
from reason.kernel.answer import finalize
from reason.kernel.judge import Judgement
from reason.library.research import NO_RESEARCH, Research, with_research
from reason.models.model import Model
from reason.models.options import ModelOptions
from reason.readers.file import File
from reason.resolution.adapters import configured
from reason.resolution.investigation import InvestigationLoop, Planner
from reason.resolution.loop import ResolverLoop
from reason.resolution.resolve import NO_RESOLVERS, ResolverOptions, resolve
from reason_contracts.codec import unstructure
from reason_contracts.resolution import Round
from reason_contracts.results.answer import (
    SAFETY_PROFILES,
    Answer,
    AskConfiguration,
    AskUsage,
    ContextUsed,
    Corroboration,
)
from reason_contracts.results.run import Outcome


class AskRequest(NamedTuple):
    """With no `question`, the input's task is asked. With `prose`, the model only writes checks for its sentences."""

    owner: OwnersSide
    model: ModelOptions
    question: str | None = None
    proposal: ProposalOptions = ProposalOptions()
    research: Research = NO_RESEARCH
    resolvers: ResolverOptions = NO_RESOLVERS
    prose: StrPath | None = None


class Asked(NamedTuple):
    """`initial` is the judgement of the model's claims before any evidence was fetched."""

    request: AskRequest
    model: Model
    initial: Judgement
    case: Case
    judgement: Judgement
    rounds: Sequence[Round] = ()
    investigation: dict[str, Any] | None = None
    corroboration: Sequence[Corroboration] = ()
    prose: File | None = None


def run_ask(request: AskRequest, model: Model | None = None) -> Asked:
    """A `model` that is already open lets several requests share one budget."""
    case, prose = request.owner.case(question=request.question), None
    request = request._replace(proposal=request.proposal.with_files_read(case.evidence))
    if request.prose is not None:
        prose, record = read_report(request.prose, case.evidence)
        case = case._replace(report=record)
    model = model or request.model.open()
    topic = prose.text() if prose and request.question is None else None
    case = case._replace(evidence=with_research(case.evidence, request.research, request.model.settings, topic))

    place = workplace(
        model, request.proposal, case.evidence, request.research, request.model.settings, request.resolvers
    )
    asked = _propose_and_fetch(request, case, place, prose)
    asked = asked._replace(rounds=[*place.looker.rounds, *asked.rounds], prose=prose)
    if request.research.sources is None:
        return asked
    from reason.ask.corroborate import corroborate

    case, found = corroborate(asked.case, model, request.research.sources)
    return asked._replace(case=case, judgement=case.judge(), corroboration=found)


def _propose_and_fetch(request: AskRequest, case: Case, place: Workplace, prose: File | None) -> Asked:
    resolvers, model = request.resolvers, place.model
    if prose is not None:
        from reason.ask.audit import audit

        case = audit(case, prose, place)
    else:
        case = reviewed(propose(case, place, can_fetch=resolvers.can_fetch), place)
    initial, investigation = case.judge(), None if resolvers.facts else resolvers.config.investigation
    if initial.verdict == "accept" and (prose or not investigation or _bears_on_the_question(case, initial)):
        return Asked(request, model, initial, case, initial)
    if investigation:
        # The claims of an audit are bound to their sentences, and so are never written again.
        loop = ResolverLoop(case, initial, resolvers.max_attempts)
        planner = Planner(model, request.proposal.seed, None if prose else partial(_rewrite, place))
        record = InvestigationLoop(loop, investigation, planner).run()
        done = loop.run(None, resolvers.config.trusted_command)
        return Asked(request, model, initial, loop.case, loop.judgement, [done], record)
    fetched, judgement, rounds = resolve(case, resolvers)
    if prose is None and fetched.evidence is not case.evidence:
        fetched = reviewed(with_fetched_values(fetched), place)
        judgement = fetched.judge()
    return Asked(request, model, initial, fetched, judgement, rounds)


def _bears_on_the_question(case: Case, judgement: Judgement) -> bool:
    """A trivial truth must not stand in for an investigation."""
    read = (word for claim in judgement.claims for word in words(claim.statement))
    return not set(words(case.evidence.brief.task)).isdisjoint(read)


def _rewrite(place: Workplace, loop: ResolverLoop) -> None:
    """Once evidence has been admitted: if it does not settle the model's claims, the model writes them again."""
    loop.adopt(with_fetched_values(loop.case))
    is_settled = loop.judgement.verdict == "accept" and _bears_on_the_question(loop.case, loop.judgement)
    # New claims could leave out the one that an outage left open, and so hide the outage.
    if loop.case.candidate.claims and (is_settled or loop.outages()):
        return
    proposed = propose(loop.case, place, can_fetch=True)
    if proposed.candidate.claims:
        loop.adopt(reviewed(proposed, place))


def as_answer(asked: Asked, safety_profile: str = "current") -> Answer:
    """The published result."""
    request, model, final, brief = asked.request, asked.model, asked.judgement, asked.case.evidence.brief
    settings, context = request.model.settings, request.proposal.context
    run, resolution = settings.config.run, request.resolvers.config
    resolver = configured(resolution)
    return Answer(
        task=brief.task,
        configuration=AskConfiguration(
            provider=model.provider,
            model=model.name,
            max_tokens=run.max_tokens or 0,
            resolver_adapter=resolver.name if resolver else None,
            resolver_admission="external_evidence_admission_v1" if resolver and resolver.policy else None,
            trusted_verifier=resolution.trusted_command.verifier_id if resolution.trusted_command else None,
            config_sources=settings.sources,
        ),
        safety_runtime={"profile": safety_profile, "configuration_id": SAFETY_PROFILES[safety_profile]},
        context=ContextUsed(
            files=tuple(name for name in context if name != "<stdin>"),
            stdin_context_bytes=len(context.get("<stdin>", "").encode()),
            trusted_facts=sum(record.source == "fact" for record in brief.evidence),
            hypotheses=len(brief.hypotheses),
            resolver_facts=len(request.resolvers.facts),
        ),
        candidate=final.candidate.spelt_out(),
        generation=model.generation(),
        usage=AskUsage(
            attrs.evolve(model.meter.spent), {k: v for k, v in unstructure(run).items() if k.startswith("max_")}
        ),
        initial_outcome=Outcome(asked.initial.verdict, asked.initial.artifact),
        final_outcome=Outcome(final.verdict, final.artifact),
        resolution_rounds=tuple(asked.rounds) or None,
        investigation=asked.investigation,
        corroboration=tuple(asked.corroboration) or None,
        finalization=finalize(final.claims, brief.task),
        verdict=final.verdict,
    )
