"""MCP over a child's pipes. The SDK's own transport adds variables, reads without bound and is slow to kill."""

import os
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
from reason_resolvers.mcp.context import Wire

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]

_KINDS = {"missing_program": "unavailable", "not_executable": "permission_denied"}


@asynccontextmanager
async def connect(block: LocalMcp, wire: Wire, id_prefix: str) -> AsyncIterator[Streams]:
    try:
        server = Child([block.program, *block.args], bare_environment())
    except (OSError, ValueError) as error:
        why = process.not_started(error, None)
        kind = _KINDS.get(why.outcome, "transport")
        raise ResolverError(kind, f"{block.program} could not be started: {why.cause}") from None
    with server:
        child = server.process
        assert child.stdin and child.stdout and child.stderr
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, unsent = anyio.create_memory_object_stream[SessionMessage]()
        lines = _Lines(wire, id_prefix)

        async with deliver, incoming, outgoing, unsent, anyio.create_task_group() as tasks:
            tasks.start_soon(lines.read, child.stdout, deliver)
            tasks.start_soon(lines.write, child.stdin, unsent)
            tasks.start_soon(_drop, child.stderr)
            yield incoming, outgoing
            tasks.cancel_scope.cancel()


class _Lines:
    """One message a line. Requests go out under ids that a server's log can be matched to an attempt by."""

    def __init__(self, wire: Wire, id_prefix: str) -> None:
        self._wire, self._id_prefix, self._pages = wire, id_prefix, count()
        self._waiting: dict[RequestId | None, RequestId] = {}
        self._since_request = 0

    async def write(self, pipe: IO[bytes], unsent: ObjectReceiveStream[SessionMessage]) -> None:
        os.set_blocking(pipe.fileno(), False)
        async for item in unsent:
            if isinstance(message := item.message, JSONRPCRequest):
                page = f":{next(self._pages)}" if message.method == "tools/list" else ""
                name = self._id_prefix + message.method.replace("/", "-") + page
                self._waiting[name], self._since_request = message.id, 0
                message = message.model_copy(update={"id": name})
            data = memoryview(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
            with suppress(BrokenPipeError):  # The reader tells of a server that has gone.
                while data:
                    await anyio.wait_writable(pipe.fileno())
                    with suppress(BlockingIOError):
                        data = data[os.write(pipe.fileno(), data) :]

    async def read(self, pipe: IO[bytes], deliver: ObjectSendStream[SessionMessage | Exception]) -> None:
        pending = bytearray()
        with suppress(anyio.BrokenResourceError):
            while chunk := await _read(pipe):
                self._since_request += len(chunk)
                self._wire.bound(self._since_request)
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
            raise self._wire.fail("protocol", "it printed a line that is not JSON-RPC; log to stderr") from None
        if isinstance(message, JSONRPCResponse | JSONRPCError):
            if message.id not in self._waiting:
                raise self._wire.fail("protocol", "it replied to a request that was not made")
            message.id, self._wire.bodies = self._waiting.pop(message.id), [line]
        return SessionMessage(message)


async def _read(pipe: IO[bytes]) -> bytes:
    await anyio.wait_readable(pipe.fileno())
    return os.read(pipe.fileno(), 2**16)


async def _drop(pipe: IO[bytes]) -> None:
    while await _read(pipe):
        pass
