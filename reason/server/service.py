"""The owner's side of a server, fixed at its start, and the requests that a caller may make of it."""

import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

import attrs

from reason.ask.answer import AskRequest, run_ask
from reason.ask.options import ProposalOptions
from reason.ask.report import AuditRequest, run_audit
from reason.check.pages import pages_of
from reason.check.run import CheckRequest, run_check
from reason.check.sentences import audited_sentences
from reason.check.verify import VerifyRequest, run_verify
from reason.evidence import outline
from reason.evidence.case import OwnersSide
from reason.evidence.load import Evidence
from reason.kernel.answer import finalize, visible_claims
from reason.library import manage
from reason.library.research import Research
from reason.models.model import Model
from reason.models.options import ModelOptions
from reason.resolution.resolve import ResolverOptions
from reason.server import supplied
from reason.server.allowance import HourlyAllowance
from reason.server.load import abandoned, stop_if_abandoned
from reason.server.watched_evidence import WatchedEvidence
from reason.settings.layers import Settings
from reason.think import catalog
from reason.think.run import ThinkRequest, run_think
from reason_contracts import __version__
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.claims import Claim
from reason_contracts.codec import unstructure
from reason_contracts.errors import ConfigurationError, InputError, ReasonError, suggest
from reason_contracts.results import server as wire
from reason_contracts.results.gate import GateResult
from reason_contracts.results.library import Hits

if TYPE_CHECKING:
    from reason.gate.project import Project

DEFAULT_TOKENS = 100_000
_IGNORED = "this server has its own evidence, so what you supplied supports nothing"
_REDACTED = "a check of the owner's, on private evidence"


class BusyError(ReasonError):
    failure_class = "rate_limit"
    task_execution = "not_started"


class ServerOptions(NamedTuple):
    """With `discover`, the user's own protocols are offered. With `shares_sessions`, so are their other sessions."""

    owner: OwnersSide
    settings: Settings
    research: Research
    root: Path | None = None
    seed: int | None = None
    max_runs: int = 4
    max_tokens_per_hour: int = 1_000_000
    discover: bool = True
    shares_sessions: bool = False
    gate: "Project | None" = None


class Attribution(TypedDict):
    """The fields of a result that say whose the evidence is."""

    evidence_from: wire.EvidenceFrom
    notes: tuple[str, ...]


def as_candidate(claims: Sequence[str | wire.ProposedClaim]) -> Candidate:
    return Candidate(
        tuple(c if isinstance(c, str) else CandidateClaim(**attrs.asdict(c, recurse=False)) for c in claims)
    )


def _refuse_private_artifact(request: wire.CheckRequest | wire.AuditRequest, owner: OwnersSide) -> None:
    if request.artifact and owner.loaded().has_private:
        raise InputError("an artifact would hold the checks on private evidence, so this server gives none")


class Service:
    def __init__(self, options: ServerOptions) -> None:
        self.options, self.watched = options, WatchedEvidence(options.owner.loaded)
        self.evidence, self.checks = self.watched.first, options.owner.checks
        brief = self.evidence.brief
        # With a check of the owner's, a caller that could add evidence could feed that check.
        self.is_closed = bool(brief.evidence or brief.checks or brief.hypotheses or brief.definitions or self.checks)
        self.root = options.root.resolve() if options.root and not self.is_closed else None
        self._receipts, self._runs = options.owner.read_receipts(), threading.Semaphore(options.max_runs)
        self.resolvers = ResolverOptions(options.settings.config.resolution)
        self._allowance = HourlyAllowance(options.max_tokens_per_hour)
        # A mistake of the owner's stops the server now, rather than failing every caller.
        run_check(CheckRequest(OwnersSide(self.evidence, self.checks)))

    def owner_for(self, request: wire.Supplied) -> tuple[OwnersSide, Attribution]:
        """The owner's side as it is now, with the caller's evidence if this server takes any."""
        evidence: Evidence
        is_inline = bool(request.data or request.documents or request.uploads)
        if self.is_closed and not request.files:
            evidence = self.watched.now()
            about = Attribution(evidence_from="owner", notes=(_IGNORED,) if is_inline else ())
        else:
            evidence = supplied.as_evidence(request, self.root)
            about = Attribution(evidence_from="root" if request.files else "owner", notes=())
            if is_inline:
                about = Attribution(evidence_from="caller", notes=(supplied.CALLERS_OWN,))
        return OwnersSide(evidence, self.checks, self._receipts), about

    def proposal_for(self, request: wire.Supplied) -> ProposalOptions:
        return ProposalOptions(supplied.as_context(request) if self.is_closed else {}, seed=self.options.seed)

    def model_for(self, limits: wire.Limited) -> ModelOptions:
        """The owner's model, with whichever of the owner's and the caller's budgets is lower."""
        settings, run = self.options.settings, self.options.settings.config.run
        if not run.provider:
            raise ConfigurationError(
                "this needs a model, and the server has none; have its owner run `reason setup` and start it again. "
                "`check` needs no model"
            )
        ceilings = {"max_total_tokens": DEFAULT_TOKENS} | unstructure(run)
        asked = {name: getattr(limits, name) for name in attrs.fields_dict(wire.Limited)}
        lowered = attrs.evolve(run, **{name: min(value, ceilings.get(name, value)) for name, value in asked.items()})
        return ModelOptions(
            settings._replace(config=attrs.evolve(settings.config, run=lowered)), on_open=[self._allowance.charge]
        )

    def redact_private(self, claims: Iterable[Claim], also: Container[str] = ()) -> tuple[Claim, ...]:
        """An owner's check on private evidence may spell out the very value that is private."""
        return tuple(
            attrs.evolve(claim, statement=_REDACTED, reading=None, check=None, proposition=None, observed=None)
            if claim.required and (claim.id in also or outline.names_private(claim.statement, self.evidence))
            else claim
            for claim in claims
        )

    @contextmanager
    def run_slot(self) -> Iterator[None]:
        if not self._runs.acquire(blocking=False):
            raise BusyError("the server is at its limit of runs; try again when one has ended")
        try:
            yield
        finally:
            self._runs.release()

    @contextmanager
    def _model_while_awaited(self, limits: wire.Limited) -> Iterator[ModelOptions]:
        def stopping_with_the_caller(model: Model) -> None:
            model.watchers.insert(0, lambda _: stop_if_abandoned(gone))

        options, gone = self.model_for(limits), abandoned.get()
        with self.run_slot():
            yield options._replace(on_open=[*options.on_open, stopping_with_the_caller])

    def facts(self, request: wire.FactsRequest) -> wire.Facts:
        owner, about = self.owner_for(request)
        if request.expression.strip():
            return wire.Facts(computed=outline.compute(request.expression, owner.loaded()), **about)
        names = None if self.is_closed else supplied.upload_names(request) or None
        return wire.Facts(offers=outline.outline(owner.loaded()).offers, upload_names=names, **about)

    def rows(self, request: wire.RowsRequest) -> wire.Pages:
        owner, about = self.owner_for(request)
        part, start = (None if each < 0 else each for each in (request.part, request.start))
        return wire.Pages(pages=pages_of(request.check, owner.case().evidence, part, start), **about)

    def check(self, request: wire.CheckRequest) -> wire.Checked:
        owner, about = self.owner_for(request)
        _refuse_private_artifact(request, owner)
        judgement, _ = run_check(CheckRequest(owner, as_candidate(request.claims), self.resolvers))
        return wire.Checked(
            verdict=judgement.verdict,
            claims=self.redact_private(judgement.claims),
            artifact=unstructure(judgement.artifact) if request.artifact else None,
            **about,
        )

    def audit(self, request: wire.AuditRequest) -> wire.Audited:
        given = supplied.report_of(request)
        owner, about = self.owner_for(request)
        _refuse_private_artifact(request, owner)
        if not all(number.isdecimal() and len(number) < 10 for number in request.checks):
            raise InputError("checks: each key is the number of a sentence")
        wanted = AuditRequest(owner, given, {int(number): each for number, each in request.checks.items()})
        if request.use_model and self.options.settings.config.run.provider:
            with self._model_while_awaited(request) as model:
                report, case = run_audit(wanted._replace(model=model, proposal=self.proposal_for(request)))
        else:
            report, case = run_audit(wanted)
        judgement = case.judge()
        about["notes"] += tuple(judgement.set_aside())
        return wire.Audited(
            verdict=judgement.verdict,
            claims=self.redact_private(judgement.claims),
            artifact=unstructure(judgement.artifact) if request.artifact else None,
            report=report.text(),
            sentences=tuple(audited_sentences(report, judgement.claims, case.evidence)),
            **about,
        )

    def gate(self, request: wire.GateRequest) -> GateResult:
        from reason.gate.run import GateRequest, run_gate

        if self.options.gate is None:
            raise ConfigurationError("this server offers no gate; have its owner start it with --gate")
        with self.run_slot():
            return run_gate(GateRequest(self.options.gate, request.message)).result()

    def verify(self, request: wire.VerifyRequest) -> wire.Verified:
        owner, about = self.owner_for(request)
        reports = supplied.contents(request)
        found = run_verify(
            VerifyRequest(request.artifact, owner, library=self._library, reports=reports, confined=True)
        )
        found.claims = self.redact_private(found.claims)
        return wire.Verified(**attrs.asdict(found, recurse=False), **about)

    def ask(self, request: wire.AskRequest) -> wire.Answered:
        (owner, about), proposal = self.owner_for(request), self.proposal_for(request)
        with self._model_while_awaited(request) as model:
            asked = run_ask(AskRequest(owner, model, request.question, proposal, self.options.research, self.resolvers))
        claims = self.redact_private(asked.judgement.claims)
        return wire.Answered(
            verdict=asked.judgement.verdict,
            finalization=finalize(claims, request.question),
            claims=tuple(visible_claims(claims)),
            corroboration=tuple(asked.corroboration) or None,
            usage=asked.model.meter.spent,
            **about,
        )

    def think(self, request: wire.ThinkRequest) -> wire.Deliberated:
        (owner, about), proposal = self.owner_for(request), self.proposal_for(request)
        known = catalog.repertoire(discover=self.options.discover)
        # By name only: anything else would be taken for a path.
        for name, names in ((request.protocol, known.protocols), (request.profile, known.profiles)):
            if name and name not in names:
                raise InputError(f'there is no "{name}"; {suggest(name, names)}')
        plan = catalog.plan(request.protocol or None, request.profile or None, {}, discover=self.options.discover)
        with self._model_while_awaited(request) as model:
            thought = run_think(ThinkRequest(owner, model, request.question, plan, proposal, self.options.research))
        thought.required = self.redact_private(thought.required)
        return wire.Deliberated(verdict=thought.verdict, thought=thought, **about)

    @property
    def _library(self) -> Path | None:
        place = self.options.research.library
        return manage.library_file(None if place is True else place) if place else None

    def search_library(self, request: wire.SearchRequest) -> Hits:
        if not self._library:
            raise ConfigurationError("this server offers no library; have its owner start it with --library")
        found = manage.search(request.query, self._library, top_k=request.top_k, doc_type=request.doc_type or None)
        public = (hit for hit in found.hits if not self.evidence.private_files.holds(hit.path))
        return attrs.evolve(found, hits=tuple(attrs.evolve(hit, path=None) for hit in public))

    def readiness(self, _: wire.EmptyRequest) -> wire.Readiness:
        brief, known = self.evidence.brief, catalog.repertoire(discover=self.options.discover)
        try:
            model, next_step = self.model_for(wire.Limited()).open().label, None
        except ReasonError as error:
            model, next_step = None, str(error)
        takes = [] if self.is_closed else ["data", "documents", "uploads"]
        return wire.Readiness(
            version=__version__,
            evidence=tuple(offer.name for offer in outline.outline(self.evidence, examples=False).offers),
            required_checks=len(self.checks) + len(brief.checks) + len(brief.hypotheses),
            takes=(*takes, "files") if self.root else tuple(takes),
            library=self._library is not None,
            model_ready=model is not None,
            model=model,
            next_step=next_step,
            profiles=tuple(known.profiles),
            protocols=tuple(known.protocols),
        )
