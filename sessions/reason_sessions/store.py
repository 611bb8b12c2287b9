"""A session's file. It knows nothing of what the events mean."""

import hashlib
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from reason_contracts.errors import SessionError
from reason_sessions.blobs import VERSION_WITH_PATCHES, keep_blob, read_blob

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"RSON")
_WAIT_SECONDS = 10
_TABLES = f"""
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE events (
        number INTEGER PRIMARY KEY, kind TEXT NOT NULL, unix_ms INTEGER NOT NULL, body TEXT NOT NULL,
        previous TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE blobs (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE head (number INTEGER NOT NULL, hash TEXT NOT NULL, unix_ms INTEGER NOT NULL, summary TEXT NOT NULL);
    INSERT INTO head VALUES (0, '', 0, '{{}}');
"""
_writers: dict[Path, object] = {}


class StoredEvent(NamedTuple):
    """`body` is JSON. `hash` covers all the other fields, the hash of the event before among them."""

    number: int
    kind: str
    unix_ms: int
    body: str
    previous: str
    hash: str


class Head(NamedTuple):
    """The last event, so that cutting the chain short shows; and a summary, so that listing reads no events."""

    number: int
    hash: str
    unix_ms: int
    summary: str


def _digest(number: int, kind: str, unix_ms: int, body: str, previous: str) -> str:
    return hashlib.sha256(f"{number}\n{kind}\n{unix_ms}\n{previous}\n{body}".encode()).hexdigest()


def broken(number: int, cause: str) -> SessionError:
    return SessionError("invalid", f"event {number}: {cause}", event=number)


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        rows = connection.execute("SELECT number, hash, unix_ms, summary FROM head").fetchall()
        if len(rows) != 1 or list(map(type, rows[0])) != [int, str, int, str]:
            raise SessionError("invalid", "the session's head was edited")
        self.head = Head(*rows[0])

    def events(self) -> Iterator[StoredEvent]:
        """The events up to `head`, each checked against the chain before it is given."""
        with self._transaction("BEGIN"):
            rows = self._db.execute(
                "SELECT number, kind, unix_ms, body, previous, hash FROM events ORDER BY 1"
            ).fetchall()
            self.head = Head(*self._db.execute("SELECT number, hash, unix_ms, summary FROM head").fetchone())
        previous = ""
        for expected, row in enumerate(rows, 1):
            event = StoredEvent._make(row)
            if event.number != expected:
                raise broken(expected, "it was removed")
            if event.previous != previous or event.hash != _digest(*row[:5]):
                raise broken(expected, "it was edited, or is out of order")
            previous = event.hash
            yield event
        if (len(rows), previous) != self.head[:2]:
            raise broken(min(len(rows), self.head.number) + 1, "the chain does not end where its head says")

    def append(self, kind: str, body: str, summary: str, blobs: Mapping[str, bytes] | None = None) -> None:
        """Commit one event. It is on the disk when this returns."""
        fields = self.head.number + 1, kind, time.time_ns() // 1_000_000, body, self.head.hash
        self._add([StoredEvent(*fields, _digest(*fields))], summary, blobs or {})

    def _add(self, events: list[StoredEvent], summary: str, blobs: Mapping[str, bytes]) -> None:
        head = Head(events[-1].number, events[-1].hash, events[-1].unix_ms, summary)
        with self._transaction("BEGIN IMMEDIATE"):
            moved = "UPDATE head SET number = ?, hash = ?, unix_ms = ?, summary = ? WHERE hash = ?"
            if not self._db.execute(moved, (*head, self.head.hash)).rowcount:
                raise _busy()
            for digest, data in blobs.items():
                keep_blob(self._db, digest, data)
            self._db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", events)
        self.head = head

    def copy_from(self, other: "Store", events: list[StoredEvent], digests: set[str], summary: str) -> None:
        """Begin with the first `events` of another session, and the blobs that they need."""
        self._add(events, summary, {})
        for digest in sorted(digests):
            keep_blob(self._db, digest, other.blob(digest))

    def blob(self, digest: str) -> bytes:
        return read_blob(self._db, digest)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self._db.execute(begin)
        with self._db:
            yield


def _busy() -> SessionError:
    return SessionError("state", "another command is writing to this session; nothing was added, so run this again")


@contextmanager
def _connected(path: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(
            uri, timeout=_WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            # EXTRA also syncs the folder once the journal is deleted, without which a power cut could undo a commit.
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA")
            yield connection
        finally:
            connection.close()
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            raise _busy() from None
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            advice = "check the disk's space and permissions; every finished turn is safe"
            raise SessionError("io", f"{shown}: {error}; {advice}") from None
        raise SessionError("invalid", f"{shown}: this file is damaged, or is not a session") from None


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    """Turn away a second writer at once. Elsewhere `flock` clashes with SQLite's locks, and `append` alone guards."""
    # Closing any handle of a file drops all of this process's SQLite locks on it, so a second thread must open none.
    if _writers.setdefault(real := path.resolve(), mine := object()) is not mine:
        raise _busy()
    try:
        with path.open("rb") as file:
            if sys.platform == "linux":
                import fcntl

                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise _busy() from None
            yield
    finally:
        del _writers[real]


@contextmanager
def opened(path: Path, *, writing: bool = False) -> Iterator[Store]:
    if not path.is_file():
        raise SessionError("io", f"{path}: there is no such session")
    if not os.access(path, os.R_OK):
        raise SessionError("io", f"{path}: it cannot be read")
    with _sole_writer(path) if writing else nullcontext(), _connected(path, path) as connection:
        kind, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if kind != _APPLICATION_ID:
            raise SessionError("invalid", f"{path}: this file is not a session")
        if version not in (FORMAT_VERSION, VERSION_WITH_PATCHES):
            raise SessionError("incompatible", f"{path}: its format is version {version}; open it with a newer reason")
        yield Store(connection)


def create(path: Path, fill: Callable[[Store], None]) -> None:
    """The file appears whole or not at all, is readable by its owner only, and replaces only an empty one."""
    draft = path.parent / f".{path.name[:100]}.{os.urandom(4).hex()}.tmp"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(0o600, exist_ok=False)
        with _connected(draft, path) as connection:
            connection.executescript(f"BEGIN; {_TABLES} COMMIT;")
            fill(Store(connection))
        if path.is_file() and not path.stat().st_size:
            draft.replace(path.resolve())
        else:
            os.link(draft, path)
    except FileExistsError:
        raise SessionError("state", f"{path}: it exists already, and is never overwritten; choose another") from None
    except OSError as error:
        raise SessionError("io", f"{path}: it cannot be made: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
