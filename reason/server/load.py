"""Keeping a server responsive: heavy calls take turns, and one that nobody waits for is stopped."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reason.kernel.language.work import pause
from reason_contracts.errors import CancelledError

# A call that has computed for this long is heavy.
_LIGHT_SECONDS = 0.02
# A heavy call loses its turn if it computes nothing for this long, as when it waits for a model.
_IDLE_SECONDS = 0.5
_POLL_SECONDS = 0.1

# Set once nobody waits for the call any more.
abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def stop_if_abandoned(gone: threading.Event | None) -> None:
    if gone and gone.is_set():
        raise CancelledError("the caller has gone")


class HeavyLane:
    """Python computes on one thread at a time, so heavy calls lose nothing by waiting, and light ones get through."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._seen = 0.0

    @contextmanager
    def watching(self, gone: threading.Event | None) -> Iterator[None]:
        """The checks that this thread runs meanwhile pause here now and then, and stop once the caller is `gone`."""
        light_until = time.thread_time() + _LIGHT_SECONDS

        def at_pause() -> None:
            while True:
                stop_if_abandoned(gone)
                if time.thread_time() < light_until or self._take_turn():
                    return

        token = pause.set(at_pause)
        try:
            yield
        finally:
            pause.reset(token)
            with self._changed:
                if self._holder == threading.get_ident():
                    self._holder = None
                    self._changed.notify()

    def _take_turn(self) -> bool:
        with self._changed:
            if self._holder in (None, threading.get_ident()) or time.monotonic() - self._seen > _IDLE_SECONDS:
                self._holder, self._seen = threading.get_ident(), time.monotonic()
                return True
            self._changed.wait(_POLL_SECONDS)
            return False


async def noticing_disconnects(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Serve one request, and mark it as abandoned if its client goes."""
    messages, gone = asyncio.Queue[Message](maxsize=1), threading.Event()

    async def listen() -> None:
        while True:
            if (message := await receive())["type"] == "http.disconnect":
                gone.set()
            await messages.put(message)

    abandoned.set(gone)
    listener = asyncio.create_task(listen())
    try:
        await app(scope, messages.get, send)
    finally:
        listener.cancel()
