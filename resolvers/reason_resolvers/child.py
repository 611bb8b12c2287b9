"""A child process whose descendants are all killed when it or `reason` ends. Only Linux is tested."""

import errno
import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

from reason_resolvers.pipes import unblocked

_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_STOP_SECONDS = 5

_running: set["Child"] = set()


class Child:
    """A running command, whose pipes never block. Raises OSError or ValueError if it cannot be started.

    With `supervised`, it runs under `supervisor.py`. Without, stopping it kills only its process group.
    """

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        cwd: str | os.PathLike[str] | None = None,
        *,
        piped_input: bool = True,
        supervised: bool = True,
    ) -> None:
        start: Callable[..., subprocess.Popen[bytes]] = partial(  # type: ignore[assignment]
            subprocess.Popen,
            bufsize=0,
            stdin=subprocess.PIPE if piped_input else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=cwd,
            start_new_session=True,
        )
        self._socket: socket.socket | None = None
        if not supervised or sys.platform == "win32":
            self.process = start(list(command), env=env)
        elif not command[0] or any("\0" in text for text in (*command, *env, *env.values())):
            raise ValueError("its name is empty, or it holds a NUL")
        else:
            self._socket, child_end = socket.socketpair()
            with child_end:
                self.process = start(
                    [sys.executable, "-ISB", _SUPERVISOR, str(child_end.fileno())],
                    env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
                    pass_fds=[child_end.fileno()],
                )
            self._send_command(self._socket, command, env)
        self.process.stdin, self.process.stdout, self.process.stderr = (
            pipe and unblocked(pipe) for pipe in (self.process.stdin, self.process.stdout, self.process.stderr)
        )
        _running.add(self)

    def _send_command(self, supervisor: socket.socket, command: Sequence[str], env: Mapping[str, str]) -> None:
        try:
            variables = {os.fsencode(name): os.fsencode(value) for name, value in env.items()}
            supervisor.sendall(marshal.dumps((list(map(os.fsencode, command)), variables)))
            if (reply := _read_line(supervisor)) != b"\n":
                number = int(reply or errno.ESRCH)
                raise OSError(number, os.strerror(number))
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        _running.discard(self)
        for pipe in filter(None, (self.process.stdin, self.process.stdout, self.process.stderr)):
            pipe.close()
        if self._socket:
            self._socket.close()

    def stop(self) -> None:
        """Kill the command and every process that it started."""
        with suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_WR)
            elif sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], capture_output=True)
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)

    def exit_code(self) -> int:
        """Return the exit code, or minus the signal that ended the command. Call this only after it has exited."""
        if sys.platform != "win32" and self._socket:
            return int(_read_line(self._socket) or -signal.SIGKILL)
        return self.process.returncode


def _read_line(supervisor: socket.socket) -> bytes:
    with supervisor.makefile("rb", buffering=0) as replies:
        return replies.readline()


@contextmanager
def ending_children() -> Iterator[None]:
    """Stop every child on Ctrl-C. Use it in the main thread, the only one that is interrupted."""
    try:
        yield
    except KeyboardInterrupt:
        for child in _running.copy():
            child.stop()
        raise
