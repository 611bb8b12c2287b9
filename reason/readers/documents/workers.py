"""Child processes that answer one request after another, since starting one costs more than parsing a short file."""

import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from reason_resolvers import pipes
from reason_resolvers.child import Child

_CHUNK = 2**16


class TooSlowError(Exception):
    pass


class TooMuchOutputError(Exception):
    pass


class CrashError(Exception):
    pass


def exchange(child: Child, request: bytes, seconds: float, max_output: int) -> bytes:
    """Send a request, and return the line that answers it."""
    stdin, stdout, stderr = child.process.stdin, child.process.stdout, child.process.stderr
    assert stdin and stdout and stderr
    deadline, unsent, reply = time.monotonic() + seconds, memoryview(request), bytearray()
    while not reply.endswith(b"\n"):
        if (left := deadline - time.monotonic()) <= 0:
            raise TooSlowError
        pipes.wait([stdout.fileno(), stderr.fileno()], [stdin.fileno()] if unsent else [], left)
        # If the child has gone, reading reports it.
        with suppress(OSError):
            if unsent:
                unsent = unsent[stdin.write(unsent[:_CHUNK]) or 0 :]
        # A parser's warnings are dropped, but a full pipe would stop it.
        stderr.read(_CHUNK)
        if (chunk := stdout.read(_CHUNK)) == b"":
            raise CrashError
        reply += chunk or b""
        if len(reply) > max_output:
            raise TooMuchOutputError
    return bytes(reply)


class Workers:
    """Lends children that run `command`, each to one thread at a time."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        self._command, self._env = command, env
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def take(self, *, fresh: bool) -> tuple[Child, bool]:
        """Return a child, and whether it was used before. Raises OSError or ValueError if none can be started."""
        with self._lock:
            if self._is_closed:
                raise ValueError("reading was stopped")
            is_used = bool(self._idle) and not fresh
            child = self._idle.pop() if is_used else Child(self._command, self._env)
            self._busy.add(child)
            return child, is_used

    def give_back(self, child: Child, *, reusable: bool) -> None:
        with self._lock:
            self._busy.remove(child)
            if reusable and not self._is_closed:
                self._idle.append(child)
            else:
                child.__exit__()

    def close(self) -> None:
        """End every child. A thread that is waiting for one sees it crash."""
        with self._lock:
            self._is_closed = True
            for child in self._busy:
                child.stop()
            while self._idle:
                self._idle.pop().__exit__()
