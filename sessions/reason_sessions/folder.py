"""The sessions in the user's data folder: finding, listing and removing them."""

import json
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from reason.settings.places import data_folder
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


def folder() -> Path:
    return data_folder() / "sessions"


def place_of(thread_id: str) -> Path:
    return folder() / f"{checked_id(thread_id)}{_SUFFIX}"


def shelved() -> list[Path]:
    return sorted(folder().glob(f"*{_SUFFIX}"))


def find(thread_id: str) -> Path:
    if not (path := place_of(thread_id)).exists():
        raise SessionError(
            "io", f'there is no session "{thread_id}"; {suggest(thread_id, [p.stem for p in shelved()])}'
        )
    return path


def summary_of(path: Path) -> Summary:
    try:
        with opened(path) as store:
            known = json.loads(store.head.summary)
            task, status, verdict = (str(known[name]) for name in ("task", "status", "verdict"))
            return Summary(path.stem, task, status, verdict, int(known["turns"]), store.head.unix_ms // 1000)
    except SessionError as error:
        return Summary(path.stem, problem=str(error))
    except (ValueError, KeyError, TypeError):
        return Summary(path.stem, problem="its head was edited")


def listed() -> list[Summary]:
    return sorted(map(summary_of, shelved()), key=lambda summary: -summary.updated_unix_seconds)


def older_than(days: int) -> list[Summary]:
    """A file that cannot be read may be a newer release's, and is only ever deleted by name."""
    return [s for s in listed() if s.problem is None and s.updated_unix_seconds <= time.time() - days * 86_400]


def remove(sessions: Sequence[Summary]) -> None:
    for session in sessions:
        path = place_of(session.thread_id)
        try:
            if session.problem is None:
                with opened(path, writing=True):
                    path.unlink()
            for leftover in (path, Path(f"{path}-journal")):
                leftover.unlink(missing_ok=True)
        except OSError as error:
            raise SessionError("io", f"{path}: it cannot be removed: {error.strerror}") from None
