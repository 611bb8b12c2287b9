"""What one MCP call's transport shares with it: the deadline, the first failure and the bytes that came."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import anyio
import msgspec

from reason_contracts.config import LocalMcp, RemoteMcp
from reason_contracts.errors import ResolverError
from reason_resolvers.timeout import within

Result = TypeVar("Result")

_CLEANUP_SECONDS = 0.2
_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Wire:
    def __init__(self, block: LocalMcp | RemoteMcp) -> None:
        self.deadline = anyio.current_time() + block.timeout_ms / 1000
        self.scope = anyio.CancelScope()
        self.bodies: list[bytearray] = []
        self._block = block
        self._failure: ResolverError | None = None

    @contextmanager
    def exchange(self) -> Iterator[None]:
        """One connection. However it fails, a ResolverError comes out."""
        self.scope, self._failure = anyio.CancelScope(deadline=self.deadline), None
        try:
            with self.scope:
                yield
        except Exception as error:
            if not self.scope.cancel_called:
                raise _cause(error) from None
        else:
            if not self.scope.cancel_called:
                return
        raise self._failure or _late(self._block)

    def fail(self, kind: str, message: str) -> ResolverError:
        """End the exchange. The SDK swallows or rewraps what a transport raises, so the cause is kept here."""
        error = ResolverError(kind, message)
        if not self.scope.cancel_called:
            self._failure = error
        self.scope.cancel()
        return error

    def bound(self, size: int) -> None:
        if size > (limit := self._block.max_response_bytes):
            raise self.fail("protocol", f"it sent over {limit:,} bytes; raise max_response_bytes")

    def as_sent(self, structured: Any) -> bytes:
        """The server's own JSON for `structured`, whose long decimals the SDK has rounded."""
        for message in self._messages():
            with suppress(ValueError, KeyError, RecursionError):
                raw = bytes(_MEMBERS(_MEMBERS(message)["result"])["structuredContent"])
                if json.loads(raw) == structured:
                    return raw
        raise ResolverError("protocol", "its structured content is not plain JSON")

    def _messages(self) -> Iterator[bytes]:
        for body in reversed(self.bodies):
            yield bytes(body)
            for event in re.sub(rb"\r\n?", b"\n", body.removeprefix(b"\xef\xbb\xbf")).split(b"\n\n"):
                yield b"\n".join(re.findall(rb"(?m)^data:(.*)", event))


def over_wire(block: LocalMcp | RemoteMcp, work: Callable[[Wire], Awaitable[Result]]) -> Result:
    """On a thread of its own, since the caller may have an event loop, and a name look-up cannot be cancelled."""

    async def main() -> Result:
        return await work(Wire(block))

    try:
        return within(block.timeout_ms / 1000 + _CLEANUP_SECONDS, lambda: anyio.run(main))
    except TimeoutError:
        raise _late(block) from None


def _late(block: LocalMcp | RemoteMcp) -> ResolverError:
    return ResolverError("timeout", f"it ran past {block.timeout_ms:,} ms; raise timeout_ms")


def _cause(error: Exception) -> ResolverError:
    if isinstance(error, ExceptionGroup):
        return min(map(_cause, error.exceptions), key=lambda cause: cause.failure_class != "transport")
    if isinstance(error, ResolverError):
        return error
    # Only its type, since its text can quote a header.
    return ResolverError("transport", f"the connection failed ({type(error).__name__})")
