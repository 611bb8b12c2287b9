"""What a hook remembers between the events of one session of an agent's."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from reason.evidence.disk import write_atomically
from reason.gate.project import storage

_KEPT_SECONDS = 30 * 86_400


class Session(msgspec.Struct):
    """`base` is the commit that the session began on, and `earlier` what was uncommitted then.

    `inherited` identifies that tree, and `settled` the last one that the agent was let go with. `blocks` counts the
    refusals since.
    """

    base: str | None = None
    earlier: dict[str, str | None] = {}
    inherited: str = ""
    settled: str = ""
    blocks: int = 0
    message: str = ""


class SessionFile:
    def __init__(self, top: Path, key: object) -> None:
        self._path = storage(top) / f"session-{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.json"

    def load(self) -> Session:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=Session)
        return Session()

    def save(self, session: Session) -> None:
        write_atomically(self._path, msgspec.json.encode(session), mode=0o600)
        for path in self._path.parent.glob("session-*.json"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()
