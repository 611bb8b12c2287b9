"""Answering a question: a model proposes, resolvers fetch, and the kernel decides what may be told."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import attrs

from reason.ask.propose import Manner, propose, restated
from reason.evidence.case import Case, Receipts, prepare, refuse_misuse
from reason.evidence.destinations import RECORDING, Destination
from reason.evidence.disk import StrPath
from reason.evidence.load import Evidence, load
from reason.evidence.redaction import Redactor
from reason.kernel.answer import finalize
from reason.kernel.judge import Judgement
from reason.library.research import Research, gather
from reason.models.connecting import connect
from reason.models.model import Model
from reason.models.recording import Recorder
from reason.readers.file import File
from reason.resolution.adapters import can_fetch, configured
from reason.resolution.loop import Resolved, resolve
from reason.settings.layers import Settings
from reason.settings.load import load_settings
from reason_contracts.budget import Meter
from reason_contracts.codec import unstructure
from reason_contracts.errors import InputError
from reason_contracts.resolution import Round
from reason_contracts.results.answer import Answer, AskConfiguration, AskUsage, ContextUsed, Corroboration
from reason_contracts.results.run import Outcome

MAX_TASK = 20_000
# Each name that `--safety-profile` takes, and the id that it reports. All of them get the same answer gate.
SAFETY_PROFILES = {
    "current": "verified-target-answer-gate-v1",
    **dict.fromkeys(("rollback", "d3-sufficiency", "d3-sufficiency-v2"), "d3-sufficiency-answer-gate-v2"),
    **dict.fromkeys(("legacy-v1", "d3-sufficiency-v1"), "d3-sufficiency-answer-gate-v1"),
    "baseline": "baseline",
}


class Fetching(NamedTuple):
    """The owner's flags for resolvers."""

    facts: Sequence[tuple[str, str]] = ()
    max_attempts: int | None = None


NO_FLAGS = Fetching()


class Consulted(NamedTuple):
    """`initial` is the judgement of the model's claims before any evidence was fetched."""

    initial: Judgement
    case: Case
    judgement: Judgement
    rounds: list[Round]
    investigation: dict[str, Any] | None = None
    corroboration: Sequence[Corroboration] = ()


def ask(
    task: str,
    *checks: str,
    evidence: Evidence | None = None,
    research: Research | None = None,
    context: Mapping[str, str] | None = None,
    receipts: Receipts = (),
    samples: int = 1,
    repairs: int = 2,
    seed: int | None = None,
    config: StrPath | None = None,
    **run: Any,
) -> Answer:
    """Have a model write the checks that answer `task`, and tell only what held.

    `run` takes the fields of the configuration's `run` block, such as `provider` and `model`. `config` is a
    configuration file; no other is read.
    """
    settings = load_settings(config, discover=False, run=run)
    manner, model = Manner(context or {}, repairs, samples, seed, research and research.sources), open_model(settings)
    case = prepare(checks, posed(task, evidence, research, settings), (), receipts)
    return as_answer(consult(case, model, settings, manner), model, settings, manner)


def posed(task: str, evidence: Evidence | None, research: Research | None, settings: Settings) -> Evidence:
    """The evidence under a question, with whatever `research` finds for it."""
    refuse_misuse((), evidence := load() if evidence is None else evidence)
    evidence = with_task(evidence, task)
    return gather(evidence, research, settings) if research else evidence


def with_task(evidence: Evidence, task: str) -> Evidence:
    if not task.strip() or len(task) > MAX_TASK:
        raise InputError(f"a question takes 1 to {MAX_TASK:,} characters; give long text as a file")
    return evidence.changed(task=task)


def open_model(settings: Settings, record: StrPath | None = None) -> Model:
    model = connect(settings.config.run, Meter(settings.config.run))
    model.censor = Redactor(os.environ).text
    if record is not None:
        save = partial(Destination(record, RECORDING).write, mode=0o600)
        model.recorders.append(Recorder(model.provider, model.name, save))
    return model


def consult(
    case: Case,
    model: Model,
    settings: Settings,
    manner: Manner,
    fetching: Fetching = NO_FLAGS,
    prose: File | None = None,
) -> Consulted:
    """With `prose`, the model writes checks for its sentences, and no claims of its own."""
    consulted = _propose_and_fetch(case, model, settings, manner, fetching, prose)
    if manner.sources is None:
        return consulted
    from reason.ask.corroborate import corroborate

    case, found = corroborate(consulted.case, model, manner.sources)
    return consulted._replace(case=case, judgement=case.judge(), corroboration=found)


def _propose_and_fetch(
    case: Case, model: Model, settings: Settings, manner: Manner, fetching: Fetching, prose: File | None
) -> Consulted:
    resolution = settings.config.resolution
    if prose is not None:
        from reason.ask.audit import audit

        case = audit(case, prose, model, manner)
    else:
        case = propose(case, model, manner, can_fetch=can_fetch(resolution, fetching.facts))
    initial = case.judge()
    if initial.verdict == "accept":
        return Consulted(initial, case, initial, [])
    if resolution.investigation and not fetching.facts:
        from reason.resolution.investigation import InvestigationLoop, Planner
        from reason.resolution.loop import ResolverLoop

        loop = ResolverLoop(case, initial, fetching.max_attempts)
        record = InvestigationLoop(loop, resolution.investigation, Planner(model, manner, rewrites=prose is None)).run()
        done = loop.run(None, resolution.trusted_command)
        return Consulted(initial, loop.case, loop.judgement, [done], record)
    resolved = resolve(case, resolution, *fetching)
    if prose is None and resolved.case.evidence is not case.evidence:
        resolved = _with_fetched_values(resolved)
    return Consulted(initial, *resolved)


def _with_fetched_values(resolved: Resolved) -> Resolved:
    """An expression that had no value before evidence was fetched can now be given one."""
    case = restated(resolved.case)
    return Resolved(case, case.judge(), resolved.rounds)


def as_answer(
    consulted: Consulted,
    model: Model,
    settings: Settings,
    manner: Manner,
    fetching: Fetching = NO_FLAGS,
    safety_profile: str = "current",
) -> Answer:
    run, resolution, final = settings.config.run, settings.config.resolution, consulted.judgement
    brief, resolver = consulted.case.evidence.brief, configured(resolution)
    piped = len(manner.context.get("<stdin>", "").encode())
    files, facts = (
        tuple(name for name in manner.context if name != "<stdin>"),
        sum(r.source == "fact" for r in brief.evidence),
    )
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
        context=ContextUsed(files, piped, facts, len(brief.hypotheses), len(fetching.facts)),
        candidate=final.candidate.spelt_out(),
        generation=model.generation(),
        usage=AskUsage(
            attrs.evolve(model.meter.spent), {k: v for k, v in unstructure(run).items() if k.startswith("max_")}
        ),
        initial_outcome=Outcome(consulted.initial.verdict, consulted.initial.artifact),
        final_outcome=Outcome(final.verdict, final.artifact),
        resolution_rounds=tuple(consulted.rounds) or None,
        investigation=consulted.investigation,
        corroboration=tuple(consulted.corroboration) or None,
        finalization=finalize(final.claims),
        verdict=final.verdict,
    )
