"""Run a child process with limits on time and output, and leave no process behind. Only Linux is tested."""

import errno
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Literal, NamedTuple

from reason_resolvers import pipes
from reason_resolvers.child import Child

Outcome = Literal["exited", "missing_program", "not_executable", "not_started", "timed_out", "too_much_output"]
Echo = Callable[[bytes], object]

_CHUNK = 2**16
_LARGEST_PIPE = 2**20
_POLL_SECONDS = 0.002
_RELAY_SECONDS = 1


class Captured(NamedTuple):
    """The output of one stream. `omitted` bytes were cut between `head` and `tail`; if none, `head` has it all."""

    head: bytes = b""
    tail: bytes = b""
    omitted: int = 0


class Finished(NamedTuple):
    """The result of `run`.

    `exit_code` is set only for "exited"; a negative one is a signal. `cause` says why the child could not start.
    """

    outcome: Outcome
    exit_code: int | None = None
    stdout: Captured = Captured()
    stderr: Captured = Captured()
    cause: str = ""


def run(
    command: Sequence[str],
    *,
    env: Mapping[str, str],
    cwd: str | os.PathLike[str] | None = None,
    stdin: bytes | None = b"",
    timeout: float | None = None,
    max_output: int = 2**20,
    overflow: Literal["end", "trim"] = "end",
    echo: tuple[Echo, Echo] | None = None,
    keep_stderr: bool = True,
    supervised: bool = True,
) -> Finished:
    """Run `command` with no shell, and end whatever it started afterwards. `supervised` is as for `Child`.

    With `stdin=None` the child reads this process's own. `max_output` bounds each stream: past it, "end" ends the
    child and "trim" keeps the head and the tail. `echo` is given all of stdout and stderr as they come.
    """
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    if not command:
        return Finished("missing_program", cause="the command is empty")
    try:
        child = Child(command, env, cwd, piped_input=stdin is not None, supervised=supervised)
    except (OSError, ValueError) as error:
        return start_failure(error, cwd)
    with child:
        out, err = (
            _Stream(pipe, max_output, show)
            for pipe, show in zip((child.process.stdout, child.process.stderr), echo or (None, None), strict=True)
            if pipe
        )
        kept = (out, err) if keep_stderr else (out,)
        bounded = kept if overflow == "end" else ()
        outcome = _communicate(child.process, stdin or b"", (out, err), deadline, bounded)
        child.stop()
        out.drain()
        err.drain()
        if outcome == "exited" and any(stream.overflowed for stream in bounded):
            outcome = "too_much_output"
        exit_code = child.exit_code() if outcome == "exited" else None
    return Finished(outcome, exit_code, out.captured(), err.captured() if keep_stderr else Captured())


def start_failure(error: OSError | ValueError, cwd: str | os.PathLike[str] | None) -> Finished:
    """Classify the error that starting a child raised."""
    if not isinstance(error, OSError):
        return Finished("not_started", cause=str(error))
    if cwd is not None and error.filename in (cwd, os.fspath(cwd)):
        return Finished("not_started", cause=f"{os.fspath(cwd)}: {error.strerror}")
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return Finished("missing_program", cause=str(error.strerror))
    refused = error.errno in (errno.EACCES, errno.EPERM, errno.ENOEXEC)
    return Finished("not_executable" if refused else "not_started", cause=str(error.strerror))


class _Stream:
    """A child's output pipe. Past `limit` bytes, only the head and the tail are kept."""

    def __init__(self, pipe: IO[bytes], limit: int, echo: Echo | None) -> None:
        self.pipe, self.open, self._limit, self._echo = pipe, True, limit, echo
        self._head, self._tail, self._size = bytearray(), bytearray(), 0

    @property
    def overflowed(self) -> bool:
        return self._size > self._limit

    def read(self) -> int:
        chunk: bytes | None = self.pipe.read(_CHUNK) if self.open else b""
        if chunk is None:
            return 0
        self.open = bool(chunk)
        self._size += len(chunk)
        room = self._limit // 2 - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        del self._tail[: max(0, len(self._head) + len(self._tail) - self._limit)]
        if chunk and self._echo:
            self._echo(chunk)
        return len(chunk)

    def drain(self) -> None:
        """Read what is left in the pipe, without waiting for a process that still has it open."""
        end = self._size + _LARGEST_PIPE
        while self._size < end and (self.read() or self._awaits_relay()):
            pass

    def _awaits_relay(self) -> bool:
        """A relay can still be passing on what the child wrote last."""
        return pipes.RELAYED and self.open and pipes.wait([self.pipe.fileno()], [], _RELAY_SECONDS)

    def captured(self) -> Captured:
        if self.overflowed:
            return Captured(bytes(self._head), bytes(self._tail), self._size - self._limit)
        return Captured(bytes(self._head + self._tail))


def _communicate(
    child: "subprocess.Popen[bytes]",
    data: bytes,
    streams: Sequence[_Stream],
    deadline: float,
    bounded: Sequence[_Stream],
) -> Outcome:
    """Write input and read output until the child exits. Its pipes can outlive it, in a grandchild."""
    unsent = memoryview(data)
    with _exit_descriptors(child) as exit_descriptors:
        while child.poll() is None:
            if (left := deadline - time.monotonic()) <= 0:
                return "timed_out"
            unsent = _write_input(child.stdin, unsent)
            bytes_read = sum(stream.read() for stream in streams)
            if any(stream.overflowed for stream in bounded):
                return "too_much_output"
            if not bytes_read:
                readable = [stream.pipe.fileno() for stream in streams if stream.open] + exit_descriptors
                writable = [child.stdin.fileno()] if child.stdin and unsent else []
                pipes.wait(readable, writable, min(left, 60 if exit_descriptors else _POLL_SECONDS))
    return "exited"


def _write_input(pipe: IO[bytes] | None, unsent: memoryview) -> memoryview:
    if pipe and not pipe.closed:
        try:
            unsent = unsent[pipe.write(unsent[:_CHUNK]) or 0 :]
        except OSError:  # A child need not read its input.
            unsent = unsent[:0]
        if not unsent:
            pipe.close()
    return unsent


@contextmanager
def _exit_descriptors(child: "subprocess.Popen[bytes]") -> Iterator[list[int]]:
    """Yield a pidfd, which becomes readable when the child exits, in a list that is empty if unsupported."""
    exit_descriptors: list[int] = []
    if sys.platform == "linux":
        with suppress(AttributeError, OSError):
            exit_descriptors.append(os.pidfd_open(child.pid))
    try:
        yield exit_descriptors
    finally:
        for descriptor in exit_descriptors:
            os.close(descriptor)
