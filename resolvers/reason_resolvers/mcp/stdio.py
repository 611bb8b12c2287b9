"""MCP over a child's pipes. The SDK's transport adds environment variables, has no size limit and is slow to kill."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import IO

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage
from mcp_types import JSONRPCError, JSONRPCRequest, JSONRPCResponse, RequestId, jsonrpc_message_adapter

from reason_contracts.config import LocalMcp
from reason_contracts.errors import ResolverError
from reason_resolvers import process
from reason_resolvers.child import Child
from reason_resolvers.command import bare_environment
from reason_resolvers.mcp.context import CallContext

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]

_FAILURE_CLASSES = {"missing_program": "unavailable", "not_executable": "permission_denied"}


@asynccontextmanager
async def connect(block: LocalMcp, context: CallContext, id_prefix: str) -> AsyncIterator[Streams]:
    """Start a local server, and yield the SDK's read and write streams for it."""
    try:
        server = Child([block.program, *block.args], bare_environment())
    except (OSError, ValueError) as error:
        failure = process.start_failure(error, None)
        kind = _FAILURE_CLASSES.get(failure.outcome, "transport")
        raise ResolverError(kind, f"{block.program} could not be started: {failure.cause}") from None
    with server:
        child = server.process
        assert child.stdin and child.stdout and child.stderr
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, unsent = anyio.create_memory_object_stream[SessionMessage]()
        transport = _LineTransport(context, id_prefix)

        async with deliver, incoming, outgoing, unsent, anyio.create_task_group() as tasks:
            tasks.start_soon(transport.read, child.stdout, deliver)
            tasks.start_soon(transport.write, child.stdin, unsent)
            tasks.start_soon(_discard, child.stderr)
            yield incoming, outgoing
            tasks.cancel_scope.cancel()


class _LineTransport:
    """JSON-RPC, one message a line. Request ids get a prefix, so that a server's log shows which attempt sent them."""

    def __init__(self, context: CallContext, id_prefix: str) -> None:
        self._context, self._id_prefix, self._pages = context, id_prefix, count()
        self._pending_ids: dict[RequestId | None, RequestId] = {}
        self._bytes_since_request = 0

    async def write(self, pipe: IO[bytes], unsent: ObjectReceiveStream[SessionMessage]) -> None:
        async for item in unsent:
            if isinstance(message := item.message, JSONRPCRequest):
                page = f":{next(self._pages)}" if message.method == "tools/list" else ""
                name = self._id_prefix + message.method.replace("/", "-") + page
                self._pending_ids[name], self._bytes_since_request = message.id, 0
                message = message.model_copy(update={"id": name})
            data = memoryview(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
            with suppress(ConnectionError):  # `read` reports a server that has exited.
                while data:
                    await anyio.wait_writable(pipe.fileno())
                    data = data[pipe.write(data) or 0 :]

    async def read(self, pipe: IO[bytes], deliver: ObjectSendStream[SessionMessage | Exception]) -> None:
        pending = bytearray()
        with suppress(anyio.BrokenResourceError):
            while chunk := await _read(pipe):
                self._bytes_since_request += len(chunk)
                self._context.check_size(self._bytes_since_request)
                pending += chunk
                if b"\n" in chunk:
                    *whole, pending = pending.split(b"\n")
                    for line in filter(bytearray.strip, whole):
                        await deliver.send(self._parse(line))
        await deliver.aclose()

    def _parse(self, line: bytearray) -> SessionMessage:
        try:
            message = jsonrpc_message_adapter.validate_json(line, by_name=False)
        except ValueError:
            raise self._context.fail("protocol", "it printed a line that is not JSON-RPC; log to stderr") from None
        if isinstance(message, JSONRPCResponse | JSONRPCError):
            if message.id not in self._pending_ids:
                raise self._context.fail("protocol", "it replied to a request that was not made")
            message.id, self._context.bodies = self._pending_ids.pop(message.id), [line]
        return SessionMessage(message)


async def _read(pipe: IO[bytes]) -> bytes:
    chunk: bytes | None = None
    while chunk is None:
        await anyio.wait_readable(pipe.fileno())
        chunk = pipe.read(2**16)
    return chunk


async def _discard(pipe: IO[bytes]) -> None:
    while await _read(pipe):
        pass
