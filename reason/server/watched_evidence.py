"""The owner's evidence, read again whenever a file of it changes on disk."""

import hmac
import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from reason.evidence.files import Loaded, expand, load_found
from reason.evidence.load import Evidence
from reason.evidence.privacy import PrivateFiles
from reason_contracts.errors import InputError, ReasonError

# A file's time moves in ticks, so a second write in the tick of a reading would go unseen.
_TICK_NS, _COARSE_TICK_NS = 50 * 10**6, 2 * 10**9

Stamp = list[tuple[Path, int, int, int, int]]


class EvidenceUnavailableError(ReasonError):
    """The owner's files cannot be read just now, through no fault of the caller's."""

    failure_class = "input"


def _stamp(paths: Iterable[Path]) -> Stamp:
    return [(path, (s := path.stat()).st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path in paths]


def _had_settled(stamp: Stamp, read_ns: int) -> bool:
    return all(changed + (_TICK_NS if changed % 10**9 else _COARSE_TICK_NS) < read_ns for *_, changed in stamp)


class WatchedEvidence:
    """Only files are read again. The checks and the rest of the owner's side stay as they were at the start."""

    def __init__(self, load: Callable[[], Evidence]) -> None:
        read_ns = time.time_ns()
        self.first = evidence = load()
        self._evidence, self._lock = evidence, threading.Lock()
        self._key = os.urandom(16)
        self._known = {name: (_stamp(files.paths), read_ns) for name, files in evidence.loaded.items()}

    def version(self) -> str:
        """It changes when a file does, and tells nothing else. Nothing is read to find it."""
        stamps: list[object] = []
        for spec, base in filter(None, (files.wanted for files in self.first.loaded.values() if not files.requery)):
            with suppress(InputError, OSError):
                stamps.append(_stamp(expand(spec.path, base).paths))
        return hmac.new(self._key, repr(stamps).encode(errors="replace"), "sha256").hexdigest()[:16]

    def now(self) -> Evidence:
        with self._lock:
            known = dict(self._known)
            try:
                changed = {
                    name: new
                    for name, old in self._evidence.loaded.items()
                    if (new := _reread(name, old, known, self._evidence.private_files))
                }
                self._evidence, self._known = self._evidence.replacing(changed) if changed else self._evidence, known
            except InputError as error:
                raise EvidenceUnavailableError(f"the owner's evidence cannot be read: {error}") from None
            except OSError as error:
                cause = f"{os.path.basename(error.filename)}: {error.strerror}"  # noqa: PTH119
                raise EvidenceUnavailableError(f"the owner's evidence cannot be read: {cause}") from None
            return self._evidence


def _reread(name: str, old: Loaded, known: dict[str, tuple[Stamp, int]], private: PrivateFiles) -> Loaded | None:
    if old.requery:
        return new if (new := old.requery()).digests != old.digests else None
    if old.wanted is None:
        return None
    (spec, base), (before, read_ns) = old.wanted, known[name]
    found, record = expand(spec.path, base), old.records[0].file
    stamp = _stamp(found.paths)
    if stamp == before and _had_settled(stamp, read_ns) and record and found.unread == (record.unread or ()):
        return None
    known[name] = stamp, time.time_ns()
    return load_found(name, spec, base, old.root, found, private)
