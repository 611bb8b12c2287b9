"""A server's sessions. An inquiry runs in the background, and its caller asks how it stands."""

import hashlib
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from reason.ask.answer import with_task
from reason.evidence.files import default_name
from reason.evidence.outline import names_private
from reason.inquire import dossiers
from reason.inquire.cycles import Inquirer, needs_shallow
from reason.models.model import Model
from reason.server.service import BusyError, Desk, Offering
from reason.server.watched_evidence import EvidenceUnavailableError
from reason.turns import lifecycle
from reason.turns.conjectures import describe_inquiry
from reason.turns.pinned_model import PINNED
from reason.turns.turn import Turn
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError, ReasonError, SessionError, internal_error
from reason_contracts.results import server as wire
from reason_contracts.results.failure import FailedResult, Failure
from reason_contracts.results.inquiry import StopReason
from reason_contracts.results.sessions import Notes
from reason_sessions import folder, history
from reason_sessions.session import Session, opened

MAX_LISTED = 100
_JOBS_REMEMBERED = 1_000
_FROZEN = "the evidence is as it was at the last turn"


class NoSuchSessionError(ReasonError):
    failure_class = "session_io"


@attrs.define
class Job:
    running: bool = True
    cancelled: threading.Event = attrs.Factory(threading.Event)
    model_calls: int = 0
    stop_reason: StopReason | None = None
    failure: Failure | None = None


def _digest(offering: Offering) -> str:
    """Callers see it, so it covers no text from which a private value could be guessed."""
    evidence, brief = offering.evidence, offering.evidence.brief
    files = {name: repr(loaded.wanted) for name, loaded in evidence.loaded.items()}
    records = tuple(record for record in brief.evidence if not record.file)
    rules = map(str, (*offering.checks, *brief.checks, *brief.hypotheses, *brief.definitions.items()))
    public = [rule for rule in rules if not names_private(rule, evidence)]
    rest = unstructure(attrs.evolve(brief, evidence=records, checks=(), hypotheses=(), definitions={}))
    same = [str(Path.cwd()), str(offering.root), files, public, rest, repr(offering.research)]
    return hashlib.sha256(to_json(same, indent=0)).hexdigest()


class Sessions:
    """A session freezes evidence, so a caller reaches only those of a server that offered the same.

    With `shares_all`, it may also read the owner's others.
    """

    def __init__(self, desk: Desk, *, shares_all: bool) -> None:
        self._desk, self._shares_all = desk, shares_all
        self._jobs, self._lock = dict[str, Job](), threading.Lock()
        self._prefix = f"{_digest(desk.offering)[:8]}-"

    def _reachable(self) -> list[Path]:
        return [path for path in folder.shelved() if self._shares_all or path.name.startswith(self._prefix)]

    def _path(self, thread_id: str, *, writing: bool = False) -> Path:
        is_offered = thread_id.startswith(self._prefix) or (self._shares_all and not writing)
        if not (is_offered and folder.is_id(thread_id) and (path := folder.place_of(thread_id)).exists()):
            raise NoSuchSessionError("this server has no such session; `status` with no id lists them")
        if writing and (job := self._jobs.get(thread_id)) and job.running:
            raise BusyError("this inquiry is running; wait for it to stop, or cancel it")
        return path

    def start(self, request: wire.StartRequest) -> wire.Standing:
        desk, thread_id = self._desk, self._prefix + folder.new_id()
        trial, about = desk.prepare(request, request.claims)
        with ExitStack() as held:
            model = desk.open_model(request) if request.kind == "inquiry" else None
            runtime: dict[str, object] = {"takes_evidence": not desk.is_closed}
            if model:
                held.enter_context(desk.run_slot())
                run = model.meter.limits
                runtime |= {name: getattr(run, name) for name in PINNED} | {"shallow": needs_shallow(run)}
            trial = desk.posed(trial, request.question)
            first = partial(Turn, operation="start", given=trial, context=desk.context(request))
            dossier = dossiers.digest_of(trial.evidence) if model else None
            path = folder.place_of(thread_id)
            session, turn = held.enter_context(
                lifecycle.started(path, thread_id, request.question, runtime, first, dossier)
            )
            turn.finish()
            if model:
                self._launch(session, model, request.cycles, held)
        return attrs.evolve(self.result(wire.SessionRequest(thread_id)), notes=about["notes"])

    def amend(self, request: wire.AmendRequest) -> wire.Standing:
        with opened(self._path(request.id, writing=True), writing=True) as session:
            request.files = self._files_under_root(session, request) | request.files
            trial, about = self._desk.prepare(request, request.claims)
            task = with_task(trial.evidence, request.question).brief.task if request.question else None
            context = self._desk.context(request)
            turn = Turn(session, "add", trial, withdrawn=request.withdraw, context=context, task=task)
            turn.save()
            turn.finish()
        return attrs.evolve(self.result(wire.SessionRequest(request.id)), notes=about["notes"])

    def _files_under_root(self, session: Session, request: wire.Supplied) -> dict[str, str]:
        """Those of earlier turns, to be read again."""
        paths, given = {}, {*request.files, *request.data, *request.documents, *map(default_name, request.uploads)}
        for name, held in session.world.named["files"].items():
            if held.get("root") == str(self._desk.root) and name not in given:
                if held["records"][0].get("merged"):
                    raise InputError(f"files.{name}: a session does not keep the glob or the folder; give it again")
                paths[name] = held["records"][0]["path"]
        return paths

    def _about(self, session: Session) -> dict[str, Any]:
        named, desk = session.world.named, self._desk
        if session.about["runtime"].get("takes_evidence"):
            is_inline = (
                named["data"] or named["documents"] or any(f.get("root", ".") == "." for f in named["files"].values())
            )
            return {"evidence_from": "caller" if is_inline else "root", "notes": (_FROZEN,)}
        try:
            now = (
                desk.prepare(wire.Supplied()).trial.evidence.loaded
                if session.path.name.startswith(self._prefix)
                else {}
            )
        except EvidenceUnavailableError as error:
            return {"evidence_from": "owner", "notes": (str(error),)}
        changed = (
            name
            for name, files in now.items()
            if named["files"].get(name, {}).get("records") != [unstructure(record.file) for record in files.records]
            and not files.source.private
        )
        return {"evidence_from": "owner", "notes": tuple(f"{name} has changed since; call `amend`" for name in changed)}

    def resume(self, request: wire.ContinueRequest) -> wire.Standing:
        with ExitStack() as held:
            session = held.enter_context(opened(self._path(request.id, writing=True), writing=True))
            session.allow("turn_opened")
            if "dossier" not in session.about:
                raise SessionError("state", "this session is no inquiry; go on with `amend`")
            model = self._desk.open_model(request)
            held.enter_context(self._desk.run_slot())
            self._launch(session, model, request.cycles, held)
        return self.result(wire.SessionRequest(request.id))

    def _launch(self, session: Session, model: Model, cycles: int, held: ExitStack) -> None:
        """What is `held` passes to the thread, which lets go of it at the end."""
        with self._lock:
            for ended in [name for name, job in self._jobs.items() if not job.running][:-_JOBS_REMEMBERED]:
                del self._jobs[ended]
            job = self._jobs[session.path.stem] = Job()
        threading.Thread(target=_inquire, args=(session, model, cycles, job, held.pop_all()), daemon=True).start()

    def cancel(self, request: wire.SessionRequest) -> wire.Statuses:
        path = self._path(request.id)
        if job := self._jobs.get(request.id):
            job.cancelled.set()
        return wire.Statuses((self._progress(path),))

    def status(self, request: wire.StatusRequest) -> wire.Statuses:
        paths = [self._path(request.id)] if request.id else self._reachable()
        newest = sorted(paths, key=lambda path: -path.stat().st_mtime_ns)[:MAX_LISTED]
        return wire.Statuses(tuple(map(self._progress, newest)))

    def _progress(self, path: Path) -> wire.Progress:
        job = attrs.evolve(self._jobs.get(path.stem) or Job(running=False))
        summary = folder.summary_of(path)
        failure = job.failure or (Failure("session_invalid", "its file cannot be read") if summary.problem else None)
        return wire.Progress(
            id=path.stem,
            question=summary.task,
            state="running" if job.running else "failed" if failure else "stopped",
            turns=summary.turns,
            updated_unix_seconds=summary.updated_unix_seconds,
            model_calls=job.model_calls,
            stop_reason=job.stop_reason,
            failure=failure,
        )

    def findings(self, request: wire.SessionRequest) -> wire.Standing:
        # Taken first, so that a run which has just ended is not shown as ended beside what it held before.
        progress = self._progress(path := self._path(request.id))
        with opened(path) as session:
            private = {
                name for name, held in session.world.results.items() if session.deriver.is_private(held["reads"])
            }
            standing = wire.Standing(
                progress=progress,
                verdict=session.verdict,
                claims=self._desk.veiled(lifecycle.claims_of(session), private),
                **self._about(session),
            )
            if "dossier" in session.about:
                inquiry = describe_inquiry(session)
                standing.resolution = inquiry.resolution
                if standing.verdict == "accept" and not standing.is_settled:
                    standing.verdict = "unknown"
                standing.rivals = tuple(
                    wire.Rival(
                        id=c.id, statement=c.statement, status=c.status, premises=c.premises, claims=c.artifact.claims
                    )
                    for c in (*inquiry.surviving, *inquiry.suspended, *inquiry.refuted)
                )
        return standing

    def result(self, request: wire.SessionRequest) -> wire.Standing:
        found = self.findings(request)
        return attrs.evolve(found, rivals=tuple(rival for rival in found.rivals if rival.status == "supported"))

    def search_notes(self, request: wire.NotesRequest) -> Notes:
        paths = [self._path(request.id)] if request.id else self._reachable()
        return Notes(tuple(history.notes(paths, request.words))[:MAX_LISTED])


def _inquire(session: Session, model: Model, cycles: int, job: Job, held: ExitStack) -> None:
    def count_call(_: object) -> None:
        job.model_calls += 1

    model.recorders.append(count_call)
    try:
        with held:
            job.stop_reason = Inquirer(session, model, job.cancelled).run(cycles)
    except Exception as error:
        job.failure = FailedResult.of(error if isinstance(error, ReasonError) else internal_error(error)).failure
    finally:
        job.running = False
