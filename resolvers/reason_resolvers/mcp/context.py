"""The state that an MCP call shares with its transport: the deadline, the first failure and the raw replies."""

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
_decode_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class CallContext:
    """The state of one call. `bodies` holds the replies as the server sent them."""

    def __init__(self, block: LocalMcp | RemoteMcp) -> None:
        self.deadline = anyio.current_time() + block.timeout_ms / 1000
        self.scope = anyio.CancelScope()
        self.bodies: list[bytearray] = []
        self._block = block
        self._failure: ResolverError | None = None

    @contextmanager
    def connection_scope(self) -> Iterator[None]:
        """Run one connection under the deadline, and raise any failure as a ResolverError."""
        self.scope, self._failure = anyio.CancelScope(deadline=self.deadline), None
        try:
            with self.scope:
                yield
        except Exception as error:
            if not self.scope.cancel_called:
                raise _to_resolver_error(error) from None
        else:
            if not self.scope.cancel_called:
                return
        raise self._failure or _timeout_error(self._block)

    def fail(self, kind: str, message: str) -> ResolverError:
        """Cancel the connection and record why, since the SDK swallows or wraps what a transport raises."""
        error = ResolverError(kind, message)
        if not self.scope.cancel_called:
            self._failure = error
        self.scope.cancel()
        return error

    def check_size(self, size: int) -> None:
        if size > (limit := self._block.max_response_bytes):
            raise self.fail("protocol", f"it sent over {limit:,} bytes; raise max_response_bytes")

    def original_json(self, structured: Any) -> bytes:
        """Return `structured` as the server wrote it, since the SDK rounds long decimals."""
        for message in self._messages():
            with suppress(ValueError, KeyError, RecursionError):
                raw = bytes(_decode_members(_decode_members(message)["result"])["structuredContent"])
                if json.loads(raw) == structured:
                    return raw
        raise ResolverError("protocol", "its structured content is not plain JSON")

    def _messages(self) -> Iterator[bytes]:
        for body in reversed(self.bodies):
            yield bytes(body)
            for event in re.sub(rb"\r\n?", b"\n", body.removeprefix(b"\xef\xbb\xbf")).split(b"\n\n"):
                yield b"\n".join(re.findall(rb"(?m)^data:(.*)", event))


def run_call(block: LocalMcp | RemoteMcp, work: Callable[[CallContext], Awaitable[Result]]) -> Result:
    """Run `work` with a new context, on its own thread.

    The caller may already have an event loop, and a DNS look-up cannot be cancelled.
    """

    async def main() -> Result:
        return await work(CallContext(block))

    try:
        return within(block.timeout_ms / 1000 + _CLEANUP_SECONDS, lambda: anyio.run(main))
    except TimeoutError:
        raise _timeout_error(block) from None


def _timeout_error(block: LocalMcp | RemoteMcp) -> ResolverError:
    return ResolverError("timeout", f"it ran past {block.timeout_ms:,} ms; raise timeout_ms")


def _to_resolver_error(error: Exception) -> ResolverError:
    if isinstance(error, ExceptionGroup):
        return min(map(_to_resolver_error, error.exceptions), key=lambda cause: cause.failure_class != "transport")
    if isinstance(error, ResolverError):
        return error
    # Only its type, since its text can quote a header.
    return ResolverError("transport", f"the connection failed ({type(error).__name__})")
