"""The owner's side of a server, fixed at its start, and what a caller may ask of it."""

import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from reason.ask.answer import consult, open_model, posed
from reason.ask.propose import Manner
from reason.check.verify import verify
from reason.evidence import outline
from reason.evidence.case import Case, fresh, prepare
from reason.evidence.load import Evidence
from reason.kernel.answer import finalize, visible_claims
from reason.library import manage
from reason.library.research import Research
from reason.models.model import Model
from reason.resolution.loop import resolve
from reason.server import supplied
from reason.server.watched_evidence import Watched
from reason.settings.layers import Settings
from reason.think import catalog
from reason.think.profile import ProfileRun
from reason_contracts import __version__
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.claims import Claim
from reason_contracts.codec import unstructure
from reason_contracts.errors import CancelledError, ConfigurationError, InputError, ReasonError, suggest
from reason_contracts.results import server as wire
from reason_contracts.results.library import Hits

DEFAULT_TOKENS = 100_000
_IGNORED = "this server has its own evidence, so what you supplied supports nothing"
_VEILED = "a check of the owner's, on private evidence"
_OWN = "the evidence is the caller's own"

# Set by whoever waits for a call, once it no longer does.
abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class BusyError(ReasonError):
    failure_class = "rate_limit"
    task_execution = "not_started"


class Offering(NamedTuple):
    """`read_ns` is when the reading of `evidence` began."""

    evidence: Evidence
    read_ns: int
    checks: Sequence[str]
    receipts: str | None
    root: Path | None
    settings: Settings
    manner: Manner
    research: Research
    max_runs: int
    discover: bool


class Prepared(NamedTuple):
    """`about` holds the fields that say whose the evidence is."""

    trial: Case
    about: dict[str, Any]


class Desk:
    def __init__(self, offering: Offering) -> None:
        self.offering, brief = offering, offering.evidence.brief
        # With a check of the owner's, a caller that could add evidence could feed that check.
        self.is_closed = bool(
            brief.evidence or brief.checks or brief.hypotheses or brief.definitions or offering.checks
        )
        self.root = offering.root.resolve() if offering.root and not self.is_closed else None
        self._watched, self._runs = Watched(offering.evidence, offering.read_ns), threading.Semaphore(offering.max_runs)
        owners = prepare(offering.checks, offering.evidence, (), offering.receipts or ())
        # A mistake of the owner's stops the server now, rather than failing every caller.
        owners._replace(receipts=()).judge()
        self._receipts = owners.receipts

    def prepare(self, request: wire.Supplied, claims: Sequence[str | wire.ProposedClaim] = ()) -> Prepared:
        is_inline = bool(request.data or request.documents or request.uploads)
        if self.is_closed and not request.files:
            evidence, source, notes = self._watched.now(), "owner", (_IGNORED,) * is_inline
        else:
            evidence = supplied.as_evidence(request, self.root)
            source, notes = "caller" if is_inline else "root" if request.files else "owner", (_OWN,) * is_inline
        proposed = (c if isinstance(c, str) else CandidateClaim(**attrs.asdict(c, recurse=False)) for c in claims)
        trial = Case(fresh(evidence), Candidate(tuple(proposed)), self.offering.checks, self._receipts)
        return Prepared(trial, {"evidence_from": source, "notes": notes})

    def veiled(self, claims: Iterable[Claim], also: Container[str] = ()) -> tuple[Claim, ...]:
        """An owner's check on private evidence may spell out the very value that is private."""
        return tuple(
            attrs.evolve(claim, statement=_VEILED, check=None, proposition=None, observed=None)
            if claim.required and (claim.id in also or outline.names_private(claim.statement, self.offering.evidence))
            else claim
            for claim in claims
        )

    def context(self, request: wire.Supplied) -> dict[str, str]:
        return supplied.as_context(request) if self.is_closed else {}

    def posed(self, trial: Case, question: str) -> Case:
        research = self.offering.research
        wanted = research if research.library or research.web else None
        return trial._replace(evidence=posed(question, trial.evidence, wanted, self.offering.settings))

    def open_model(self, limits: wire.Limited) -> Model:
        settings, run = self.offering.settings, self.offering.settings.config.run
        if not run.provider:
            raise ConfigurationError(
                "this needs a model, and the server has none; have its owner run `reason setup` and start it again. "
                "`check` needs no model"
            )
        ceilings = {"max_total_tokens": DEFAULT_TOKENS} | unstructure(run)
        asked = {name: getattr(limits, name) for name in attrs.fields_dict(wire.Limited)}
        lowered = attrs.evolve(run, **{name: min(value, ceilings.get(name, value)) for name, value in asked.items()})
        return open_model(settings._replace(config=attrs.evolve(settings.config, run=lowered)))

    @contextmanager
    def run_slot(self) -> Iterator[None]:
        if not self._runs.acquire(blocking=False):
            raise BusyError("the model is at its limit of runs; try again when one has ended")
        try:
            yield
        finally:
            self._runs.release()

    @contextmanager
    def _awaited_model(self, limits: wire.Limited) -> Iterator[Model]:
        model, is_abandoned = self.open_model(limits), abandoned.get()

        def stop_if_abandoned(_: object) -> None:
            if is_abandoned and is_abandoned.is_set():
                raise CancelledError("the caller has gone")

        model.watchers.append(stop_if_abandoned)
        with self.run_slot():
            yield model

    def facts(self, request: wire.FactsRequest) -> wire.Facts:
        trial, about = self.prepare(request)
        if request.expression.strip():
            return wire.Facts(computed=outline.compute(request.expression, trial.evidence), **about)
        return wire.Facts(offers=outline.outline(trial.evidence).offers, **about)

    def check(self, request: wire.CheckRequest) -> wire.Checked:
        trial, about = self.prepare(request, request.claims)
        if request.artifact and trial.evidence.has_private:
            raise InputError("an artifact would hold the checks on private evidence, so this server gives none")
        judgement = resolve(trial, self.offering.settings.config.resolution).judgement
        artifact = unstructure(judgement.artifact) if request.artifact else None
        return wire.Checked(verdict=judgement.verdict, claims=self.veiled(judgement.claims), artifact=artifact, **about)

    def verify(self, request: wire.VerifyRequest) -> wire.Verified:
        trial, about = self.prepare(request)
        receipts = list(map(unstructure, self._receipts))
        place = self.offering.research.library
        found = verify(
            request.artifact,
            *self.offering.checks,
            anchor=trial.evidence,
            candidate=supplied.contents(request),
            receipts=receipts,
            library=manage.library_file(None if place is True else place) if place else None,
            confined=True,
        )
        # A caller reads `verdict`, and has no exit code to tell it that the artifact is invalid.
        found.verdict = "unknown" if found.verdict == "accept" and not found.valid else found.verdict
        found.claims = self.veiled(found.claims)
        return wire.Verified(**attrs.asdict(found, recurse=False), **about)

    def ask(self, request: wire.AskRequest) -> wire.Answered:
        trial, about = self.prepare(request)
        manner = self.offering.manner._replace(context=self.context(request))
        with self._awaited_model(request) as model:
            consulted = consult(self.posed(trial, request.question), model, self.offering.settings, manner)
        claims = self.veiled(consulted.judgement.claims)
        return wire.Answered(
            verdict=consulted.judgement.verdict,
            finalization=finalize(claims),
            claims=tuple(visible_claims(claims)),
            corroboration=tuple(consulted.corroboration) or None,
            usage=model.meter.spent,
            **about,
        )

    def think(self, request: wire.ThinkRequest) -> wire.Deliberated:
        trial, about = self.prepare(request)
        known = catalog.repertoire(discover=self.offering.discover)
        # By name only: anything else would be taken for a path.
        for name, names in ((request.protocol, known.protocols), (request.profile, known.profiles)):
            if name and name not in names:
                raise InputError(f'there is no "{name}"; {suggest(name, names)}')
        plan = catalog.plan(request.protocol or None, request.profile or None, {}, discover=self.offering.discover)
        manner = self.offering.manner._replace(context=self.context(request))
        with self._awaited_model(request) as model:
            thought = ProfileRun(plan, self.posed(trial, request.question), manner, temperature=0.7).run(model)
        thought.required = self.veiled(thought.required)
        return wire.Deliberated(verdict=thought.verdict, thought=thought, **about)

    def search_library(self, request: wire.SearchRequest) -> Hits:
        if not (place := self.offering.research.library):
            raise ConfigurationError("this server offers no library; have its owner start it with --library")
        found = manage.search(
            request.query, None if place is True else place, top_k=request.top_k, doc_type=request.doc_type or None
        )
        return attrs.evolve(found, hits=tuple(attrs.evolve(hit, path=None) for hit in found.hits))

    def readiness(self, _: wire.EmptyRequest) -> wire.Readiness:
        evidence, known = self.offering.evidence, catalog.repertoire(discover=self.offering.discover)
        try:
            model, next_step = self.open_model(wire.Limited()).label, None
        except ReasonError as error:
            model, next_step = None, str(error)
        return wire.Readiness(
            version=__version__,
            evidence=tuple(offer.name for offer in outline.outline(evidence, examples=False).offers),
            required_checks=len(self.offering.checks) + len(evidence.brief.checks) + len(evidence.brief.hypotheses),
            takes=("data", "documents", "uploads") * (not self.is_closed) + ("files",) * bool(self.root),
            library=bool(self.offering.research.library),
            model_ready=model is not None,
            model=model,
            next_step=next_step,
            profiles=tuple(known.profiles),
            protocols=tuple(known.protocols),
        )
