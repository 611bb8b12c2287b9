"""The sessions in a data folder: naming, finding, listing and removing them."""

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from reason_contracts.errors import SessionError, suggest
from reason_contracts.results.sessions import Summary
from reason_sessions.store import opened

_SUFFIX = ".sqlite"


def new_id() -> str:
    return os.urandom(4).hex()


def is_id(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9_][\w.-]{0,99}", text, re.ASCII) is not None


def checked_id(thread_id: str) -> str:
    if not is_id(thread_id):
        raise SessionError("state", "a session's id is letters, digits, _ . and -; for a file, use --store PATH")
    return thread_id


def summary_of(path: Path, verdict_now: Callable[[Path], str] | None = None) -> Summary:
    """`verdict_now` is asked about an `accept` that may no longer stand: one on a capture, or of an inquiry."""
    try:
        with opened(path) as store:
            known, updated = json.loads(store.head.summary), store.head.unix_ms // 1000
        task, status, verdict = (str(known[name]) for name in ("task", "status", "verdict"))
        if verdict_now and verdict == "accept" and known.keys() & {"capture", "dossier"}:
            verdict = verdict_now(path)
        return Summary(path.stem, task, status, verdict, int(known["turns"]), updated)
    except SessionError as error:
        return Summary(path.stem, problem=str(error))
    except (ValueError, KeyError, TypeError):
        return Summary(path.stem, problem="its head was edited")


class SessionFolder:
    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / "sessions"

    def file_for(self, thread_id: str) -> Path:
        return self.path / f"{checked_id(thread_id)}{_SUFFIX}"

    def files(self) -> list[Path]:
        return sorted(self.path.glob(f"*{_SUFFIX}"))

    def find(self, thread_id: str) -> Path:
        if not (path := self.file_for(thread_id)).exists():
            known = [each.stem for each in self.files()]
            advice = suggest(thread_id, known) if known else "start one with `reason session start`"
            raise SessionError("io", f'there is no session "{thread_id}"; {advice}')
        return path

    def summaries(self, verdict_now: Callable[[Path], str] | None = None) -> list[Summary]:
        """The newest first."""
        found = (summary_of(path, verdict_now) for path in self.files())
        return sorted(found, key=lambda summary: -summary.updated_unix_seconds)

    def older_than(self, days: int) -> list[Summary]:
        """A file that cannot be read may be a newer release's, and is only ever deleted by name."""
        latest = time.time() - days * 86_400
        return [each for each in self.summaries() if each.problem is None and each.updated_unix_seconds <= latest]

    def remove(self, sessions: Sequence[Summary]) -> None:
        for session in sessions:
            path = self.file_for(session.thread_id)
            try:
                if session.problem is None:
                    with opened(path, writing=True):
                        path.unlink()
                for leftover in (path, Path(f"{path}-journal")):
                    leftover.unlink(missing_ok=True)
            except OSError as error:
                raise SessionError("io", f"{path}: it cannot be removed: {error.strerror}") from None
