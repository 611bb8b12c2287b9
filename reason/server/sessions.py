"""A server's sessions. An inquiry runs in the background, and its caller asks how it stands."""

import hashlib
import threading
from contextlib import AbstractContextManager, ExitStack
from functools import lru_cache
from pathlib import Path

import attrs

from reason.evidence.outline import names_private
from reason.inquire.cycles import Inquirer
from reason.inquire.run import InquireRequest, continue_inquiry, needs_shallow, start_inquiry
from reason.library.research import with_research
from reason.server.changed_files import changed_files, changed_uploads, files_under_root
from reason.server.service import Attribution, BusyError, Service, as_candidate
from reason.server.supplied import upload_names
from reason.settings.places import data_folder
from reason.turns.deriver import Deriver
from reason.turns.run import StartRequest, TurnRequest, inspect_session, start_session, take_turn
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import ReasonError, internal_error
from reason_contracts.inputs import FileSpec
from reason_contracts.results import server as wire
from reason_contracts.results.failure import FailedResult, Failure
from reason_contracts.results.inquiry import StopReason
from reason_contracts.results.sessions import Notes
from reason_contracts.withholding import Withholding
from reason_sessions import history
from reason_sessions.events import Runtime
from reason_sessions.folder import SessionFolder, is_id, new_id, summary_of
from reason_sessions.session import Session, opened

MAX_LISTED = 100
_JOBS_REMEMBERED = 1_000
_FROZEN = "the evidence is as it was at the last turn"
_NOT_ENDED = Withholding("run_incomplete", "the inquiry is still running, or has failed")

_FIRST_FILE_OPTIONS = ("decimal", "date_order", "subtotals", "separator", "header_line", "encoding", "base", "reader")


class NoSuchSessionError(ReasonError):
    failure_class = "session_io"


@attrs.define
class Job:
    """One run of an inquiry's cycles. It has an `inquirer` for as long as it is running."""

    inquirer: Inquirer | None = None
    model_calls: int = 0
    stop_reason: StopReason | None = None
    failure: Failure | None = None

    def run(self, inquirer: Inquirer, cycles: int, held: ExitStack) -> None:
        def count_call(_: object) -> None:
            self.model_calls += 1

        inquirer.model.recorders.append(count_call)
        try:
            with held:
                self.stop_reason = inquirer.run(cycles)
        except Exception as error:
            self.failure = FailedResult.of(error if isinstance(error, ReasonError) else internal_error(error)).failure
        finally:
            self.inquirer = None


def _as_first_written(wanted: tuple[FileSpec, Path] | None) -> str:
    """Stored ids begin with the digest, so an option that a later release added counts only where it is set."""
    if wanted is None:
        return "None"
    spec, base = wanted
    options = attrs.asdict(spec, recurse=False).items()
    shown = (f"{name}={value!r}" for name, value in options if value is not None or name in _FIRST_FILE_OPTIONS)
    return f"(FileSpec({', '.join(shown)}), {base!r})"


def _digest(service: Service) -> str:
    """Of what the server offers. Callers see it, so it covers no text from which a private value could be guessed."""
    evidence, brief, options = service.evidence, service.evidence.brief, service.options
    files = {name: _as_first_written(loaded.wanted) for name, loaded in evidence.loaded.items()}
    records = tuple(record for record in brief.evidence if not record.file)
    rules = map(str, (*service.checks, *brief.checks, *brief.hypotheses, *brief.definitions.items()))
    public = [rule for rule in rules if not names_private(rule, evidence)]
    rest = unstructure(attrs.evolve(brief, evidence=records, checks=(), hypotheses=(), definitions={}))
    if not brief.aliases:
        del rest["aliases"]
    same = [str(Path.cwd()), str(options.root), files, public, rest, repr(options.research)]
    return hashlib.sha256(to_json(same, indent=0)).hexdigest()


class Sessions:
    """A session freezes evidence, so a caller reaches only those of a server that offered the same."""

    def __init__(self, service: Service) -> None:
        self._service, self._folder = service, SessionFolder(data_folder())
        self._jobs, self._lock = dict[str, Job](), threading.Lock()
        self._prefix, self._shares_all = f"{_digest(service)[:8]}-", service.options.shares_sessions

    def _reachable(self) -> list[Path]:
        return [path for path in self._folder.files() if self._shares_all or path.name.startswith(self._prefix)]

    def _path(self, thread_id: str, *, writing: bool = False) -> Path:
        is_offered = thread_id.startswith(self._prefix) or (self._shares_all and not writing)
        if not (is_offered and is_id(thread_id) and (path := self._folder.file_for(thread_id)).exists()):
            raise NoSuchSessionError("this server has no such session; `status` with no id lists them")
        if writing and (job := self._jobs.get(thread_id)) and job.inquirer:
            raise BusyError("this inquiry is running; wait for it to stop, or cancel it")
        return path

    def start(self, request: wire.StartRequest) -> wire.Standing:
        service, thread_id = self._service, self._prefix + new_id()
        (owner, about), proposal = service.owner_for(request), service.proposal_for(request)
        path, claims, research = (
            self._folder.file_for(thread_id),
            as_candidate(request.claims),
            service.options.research,
        )
        if request.kind == "inquiry":
            model = service.model_for(request)
            inquiry = InquireRequest(path, thread_id, owner, model, request.question, claims, proposal, research)
            shallow = needs_shallow(model.settings.config.run)
            inquiry = inquiry._replace(shallow=shallow, takes_evidence=not service.is_closed)
            self._launch(thread_id, start_inquiry(inquiry), request.cycles)
        else:
            evidence = with_research(owner.loaded(), research, service.options.settings, request.question)
            owner, runtime = owner._replace(evidence=evidence), Runtime(takes_evidence=not service.is_closed)
            start_session(
                StartRequest(
                    path, thread_id, owner, request.question, claims, proposal, runtime, None, service.resolvers
                )
            )
        return attrs.evolve(self.result(wire.ResultRequest(id=thread_id)), notes=about["notes"])

    def amend(self, request: wire.AmendRequest) -> wire.Standing:
        service, path = self._service, self._path(request.id, writing=True)
        if service.root:
            given = {*request.data, *request.documents, *upload_names(request).values()}
            with opened(path) as session:
                earlier = files_under_root(service, session)
            request.files = {name: pattern for name, pattern in earlier.items() if name not in given} | request.files
        (owner, about), proposal = service.owner_for(request), service.proposal_for(request)
        claims, question = as_candidate(request.claims), request.question or None
        take_turn(TurnRequest(path, "add", owner, question, claims, proposal, withdrawn=request.withdraw))
        return attrs.evolve(self.result(wire.ResultRequest(id=request.id)), notes=about["notes"])

    def resume(self, request: wire.ContinueRequest) -> wire.Standing:
        inquiry = continue_inquiry(self._path(request.id, writing=True), lambda _: self._service.model_for(request))
        self._launch(request.id, inquiry, request.cycles)
        return self.result(wire.ResultRequest(id=request.id))

    def _launch(self, thread_id: str, inquiry: AbstractContextManager[Inquirer], cycles: int) -> None:
        """The run's slot and the open session pass to a thread, which lets go of them at the end."""
        with ExitStack() as held:
            held.enter_context(self._service.run_slot())
            inquirer = held.enter_context(inquiry)
            with self._lock:
                for ended in [name for name, job in self._jobs.items() if not job.inquirer][:-_JOBS_REMEMBERED]:
                    del self._jobs[ended]
                job = self._jobs[thread_id] = Job(inquirer)
            threading.Thread(target=job.run, args=(inquirer, cycles, held.pop_all()), daemon=True).start()

    def cancel(self, request: wire.SessionRequest) -> wire.Statuses:
        path = self._path(request.id)
        if inquirer := self._jobs.get(request.id, Job()).inquirer:
            inquirer.cancelled.set()
        return wire.Statuses((self._progress(path),))

    def status(self, request: wire.StatusRequest) -> wire.Statuses:
        paths = [self._path(request.id)] if request.id else self._reachable()
        newest = sorted(paths, key=lambda path: -path.stat().st_mtime_ns)[:MAX_LISTED]
        elsewhere = None if request.id else len(self._folder.files()) - len(paths) or None
        version = self._service.watched.version() if self._service.is_closed else None
        return wire.Statuses(tuple(map(self._progress, newest)), elsewhere, version)

    def _progress(self, path: Path) -> wire.Progress:
        job, summary = attrs.evolve(self._jobs.get(path.stem) or Job()), summary_of(path)
        failure = job.failure or (Failure("session_invalid", "its file cannot be read") if summary.problem else None)
        return wire.Progress(
            id=path.stem,
            question=summary.task,
            state="running" if job.inquirer else "failed" if failure else "stopped",
            turns=summary.turns,
            updated_unix_seconds=summary.updated_unix_seconds,
            model_calls=job.model_calls,
            stop_reason=job.stop_reason,
            failure=failure,
            last_outcome=None if summary.problem else _last_outcome(path, summary.turns),
            cancelling=(job.inquirer and job.inquirer.cancelled.is_set()) or None,
        )

    def findings(self, request: wire.ResultRequest) -> wire.Standing:
        # Taken first, so that a run which has just ended is not shown as ended beside what it held before.
        progress = self._progress(path := self._path(request.id))
        about = Attribution(evidence_from="owner", notes=())

        def changed(session: Session) -> dict[str, str]:
            found = changed_files(self._service, session) if request.id.startswith(self._prefix) else {}
            found |= changed_uploads(request, session)
            about.update(_attribution(session, tuple(dict.fromkeys(found.values()))))
            return found

        withheld = () if progress.state == "stopped" else [_NOT_ENDED]
        now = inspect_session(path, changed_files=changed, withheld=withheld)
        conjectures = (*now.inquiry.surviving, *now.inquiry.suspended, *now.inquiry.refuted) if now.inquiry else ()
        return wire.Standing(
            progress=progress,
            verdict=now.result.verdict,
            withheld=now.result.withheld,
            claims=self._service.redact_private(now.claims, now.on_private),
            resolution=now.inquiry.resolution if now.inquiry else None,
            rivals=tuple(
                wire.Rival(
                    id=c.id, statement=c.statement, status=c.status, premises=c.premises, claims=c.artifact.claims
                )
                for c in conjectures
            ),
            account=now.inquiry.account.summary if now.inquiry and now.inquiry.account else None,
            **about,
        )

    def result(self, request: wire.ResultRequest) -> wire.Standing:
        found = self.findings(request)
        return attrs.evolve(found, rivals=tuple(rival for rival in found.rivals if rival.status == "supported"))

    def search_notes(self, request: wire.NotesRequest) -> Notes:
        paths = [self._path(request.id)] if request.id else self._reachable()
        return Notes(tuple(history.notes(paths, request.words))[:MAX_LISTED])


@lru_cache(maxsize=_JOBS_REMEMBERED)
def _last_outcome(path: Path, turns: int) -> str | None:
    """`turns` is only there to end the remembering."""
    try:
        with opened(path) as session:
            return Deriver(session).last_outcome()
    except ReasonError:
        return None


def _attribution(session: Session, notes: tuple[str, ...]) -> Attribution:
    state = session.state
    if not session.started.runtime.takes_evidence:
        return Attribution(evidence_from="owner", notes=notes)
    is_inline = state.data or state.documents or any(held.root in ("", ".") for held in state.files.values())
    return Attribution(evidence_from="caller" if is_inline else "root", notes=notes or (_FROZEN,))
