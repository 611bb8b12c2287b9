"""Which of the owner's files are no longer what a served session froze."""

from pathlib import Path

from reason.evidence.files import Loaded
from reason.server import supplied
from reason.server.service import Service
from reason.server.watched_evidence import EvidenceUnavailableError
from reason_contracts.errors import InputError
from reason_contracts.inputs import ReaderOptions
from reason_contracts.results.server import Supplied
from reason_sessions.session import Session


def files_under_root(service: Service, session: Session) -> dict[str, str]:
    """The path or glob of each name that a caller gave in `files`."""
    return {
        name: held.records[0].pattern or held.records[0].path
        for name, held in session.state.files.items()
        if held.records and held.root == str(service.root)
    }


def changed_files(service: Service, session: Session) -> dict[str, str]:
    """Each such name, with a message that says so."""
    now: dict[str, Loaded | None] = {}
    for name, pattern in files_under_root(service, session).items():
        try:
            now[name] = supplied.under_root(name, pattern, service.root)
        except InputError:
            now[name] = None
    if service.is_closed:
        try:
            now |= service.watched.now().loaded
        except EvidenceUnavailableError as error:
            return dict.fromkeys(session.state.files, str(error))
    changed = (name for name, files in now.items() if files is None or _differs(files, name, session))
    return {name: f"{name} has changed since; call `amend`" for name in changed}


def changed_uploads(request: Supplied, session: Session) -> dict[str, str]:
    """The same, of the files that the caller had uploaded and now shows again."""
    now = {file.path: (file.digest(), file.options) for file in supplied.uploaded(request)}
    frozen = (
        (name, held.records[0]) for name, held in session.state.files.items() if held.records and held.root in ("", ".")
    )
    return {
        name: f"{record.path} has changed since; call `amend`"
        for name, record in frozen
        if record.sha256
        and record.path in now
        and now[record.path] != (record.sha256, record.options or ReaderOptions())
    }


def _differs(files: Loaded, name: str, session: Session) -> bool:
    if files.source.private:
        # The session keeps no hash of it.
        return any(_changed_unix_ms(path) > session.last_turn_unix_ms for path in files.paths)
    held = session.state.files.get(name)
    frozen = [(record.path, record.sha256, record.unread) for record in held.records] if held else []
    return frozen != [(record.path, record.sha256, record.unread) for record, _, _ in files.files()]


def _changed_unix_ms(path: Path) -> float:
    try:
        return path.stat().st_ctime_ns / 10**6
    except OSError:
        return float("inf")
