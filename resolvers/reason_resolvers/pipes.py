"""Make a child's pipe one that never blocks, and that can be waited on.

Windows can wait only on sockets, and before Python 3.12 cannot unblock a pipe. There, a thread relays each pipe
through a socket.
"""

import os
import selectors
import socket
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, cast

RELAYED = sys.platform == "win32"
_CHUNK = 2**16


def unblocked(pipe: IO[bytes]) -> IO[bytes]:
    """Take over an unbuffered pipe. What is returned gives None from a `read` or `write` that would block."""
    if sys.platform != "win32" and not RELAYED:
        os.set_blocking(pipe.fileno(), False)
        return pipe
    near, far = socket.socketpair()
    for end in (near, far):
        # No more may be on its way than a reader expects to find in a pipe.
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _CHUNK)
        end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _CHUNK)
    near.setblocking(False)
    is_output = pipe.readable()
    threading.Thread(target=_relay_output if is_output else _relay_input, args=(pipe, far), daemon=True).start()
    with near:  # The socket stays open until the file is closed too.
        return cast("IO[bytes]", near.makefile("rb" if is_output else "wb", buffering=0))


def _relay_output(pipe: IO[bytes], far: socket.socket) -> None:
    with suppress(OSError), far, pipe:
        while chunk := pipe.read(_CHUNK):
            far.sendall(chunk)


def _relay_input(pipe: IO[bytes], far: socket.socket) -> None:
    with suppress(OSError), far, pipe:
        while unsent := far.recv(_CHUNK):
            while unsent:
                unsent = unsent[pipe.write(unsent) :]


def wait(readable: Sequence[int], writable: Sequence[int], seconds: float) -> bool:
    """Wait until one of the descriptors is ready, and return whether one is."""
    if not (readable or writable):  # Windows refuses to select from nothing.
        time.sleep(seconds)
        return False
    with selectors.DefaultSelector() as selector:
        for descriptors, event in ((readable, selectors.EVENT_READ), (writable, selectors.EVENT_WRITE)):
            for descriptor in descriptors:
                selector.register(descriptor, event)
        return bool(selector.select(seconds))
