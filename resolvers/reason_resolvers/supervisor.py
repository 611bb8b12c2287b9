"""Run one command, and kill all its descendants when it or `reason` exits.

This is a separate script, so that it survives a SIGKILL of `reason`. Its argument is a socket's descriptor. It reads
the command and its environment from the socket, and writes back two lines: the errno of a failed start, and the exit
code. It stops when the socket closes. It is started for every child, so it imports as little as it can.
"""

import _signal as signal  # type: ignore[import-not-found]
import marshal
import os
import select
import sys

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def _start(command: list[bytes], env: dict[bytes, bytes]) -> tuple[int, bytes]:
    """Start the command. Return its pid, and the errno if it could not be started."""
    error_reader, error_writer = os.pipe()
    if pid := os.fork():
        os.close(error_writer)
        return pid, os.read(error_reader, 16)
    try:
        # A new session, since a background process group is stopped when it reads the terminal.
        os.setsid()
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for number in _IGNORED_BY_PYTHON:
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(command[0], command, env)
    except OSError as error:
        os.write(error_writer, b"%d" % (error.errno or 0))
    finally:
        os._exit(127)


def _wait(pid: int, socket: int, wakeups: int) -> int | None:
    """Return the command's wait status, or None if the socket closes or a signal arrives first."""
    while True:
        exited, status = os.waitpid(-1, os.WNOHANG)
        if exited == pid:
            return status
        if not exited:
            poll = select.poll()
            poll.register(socket, select.POLLIN)
            poll.register(wakeups, select.POLLIN)
            if socket in dict(poll.poll()) or set(os.read(wakeups, 4096)) != {signal.SIGCHLD}:
                return None


def _children() -> list[int]:
    found = []
    for name in os.listdir("/proc") if sys.platform == "linux" else ():  # noqa: PTH208
        try:
            with open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, ValueError, IndexError):
            continue
    return found


def _kill(pid: int) -> bool:
    try:
        os.kill(pid, signal.SIGKILL)
    except OSError:
        return False
    return True


def _kill_descendants(group: int) -> None:
    """Kill the process group, then each orphan. Linux makes orphans our children, even those that left the group."""
    _kill(-group)
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                killed = [pid for pid in _children() if _kill(pid)]
                if not killed:
                    return
                for pid in killed:
                    os.waitpid(pid, 0)
    except ChildProcessError:
        return


def main(socket: int) -> None:
    with open(socket, "rb", closefd=False) as stream:
        command, env = marshal.load(stream)
    os.set_inheritable(socket, False)
    wakeups, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    pid, errno = _start(command, env)
    try:
        signal.signal(signal.SIGTERM, lambda *_: None)
        # Only the command may hold its pipes, or their other ends would never see it close them.
        os.closerange(0, 3)
        os.write(socket, b"%b\n" % errno)
        if (status := _wait(pid, socket, wakeups)) is not None:
            os.write(socket, b"%d\n" % os.waitstatus_to_exitcode(status))
    finally:
        _kill_descendants(pid)
        os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]))
