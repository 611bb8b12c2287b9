"""Call one allow-listed, read-only MCP tool."""

import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, NamedTuple

from mcp.client.session import ClientSession
from mcp_types import TextContent
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from reason_contracts.activity import note_begun
from reason_contracts.config import MCP_VERSIONS, LocalMcp, RemoteMcp
from reason_contracts.errors import ResolverError
from reason_resolvers.child import ending_children
from reason_resolvers.mcp import http, oauth_tokens, session, stdio
from reason_resolvers.mcp.context import CallContext, run_call

# With no handler, Python would print the SDK's tracebacks. "client" is its session's logger.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class ToolResult(NamedTuple):
    """`structured` is the result's structured content as JSON, and `text` all its text content."""

    protocol_version: str
    structured: bytes | None
    text: str


def call_tool(block: LocalMcp | RemoteMcp, provenance: Mapping[str, Any]) -> ToolResult:
    """Call the configured tool. Raises ResolverError, whose class says what failed."""
    try:
        if not block.read_only or block.tool not in block.allowed_tools:
            raise ResolverError("policy_denied", f'"{block.tool}" must be in allowed_tools, with read_only true')
        note_begun("resolver call")
        with ending_children():
            if isinstance(block, LocalMcp):
                return run_call(block, partial(_call_local, block, provenance))
            return run_call(block, partial(_call_remote, block, provenance))
    except ResolverError as error:
        raise ResolverError(error.failure_class, f"MCP server {block.server_id}: {error}") from None


async def _call_local(block: LocalMcp, provenance: Mapping[str, Any], context: CallContext) -> ToolResult:
    prefix = f"reasoning-harness:{provenance.get('request_id')}:{provenance.get('attempt_index')}:"
    supported = block.supported_protocol_versions
    run_session = partial(_run_session, block, provenance, context)
    handshake = partial(session.initialize, requested=block.requested_protocol_version, supported=supported)
    try:
        return await run_session(stdio.connect(block, context, prefix), handshake)
    except ResolverError as refusal:
        modern = next((version for version in supported if version in MODERN_PROTOCOL_VERSIONS), None)
        if refusal.failure_class != "negotiation" or not modern:
            raise
        # After `initialize`, a connection cannot switch to a version without a handshake, so restart the server.
        try:
            return await run_session(stdio.connect(block, context, prefix), partial(session.discover, version=modern))
        except ResolverError as error:
            raise (refusal if error.failure_class in ("negotiation", "session") else error) from None


async def _call_remote(block: RemoteMcp, provenance: Mapping[str, Any], context: CallContext) -> ToolResult:
    version = block.protocol_version
    handshakes = [each for each in MCP_VERSIONS if each not in MODERN_PROTOCOL_VERSIONS and each <= version]

    async def attempt(token: str | None) -> ToolResult:
        run_session = partial(_run_session, block, provenance, context)
        if version in MODERN_PROTOCOL_VERSIONS:
            try:
                discover = partial(session.discover, version=version)
                return await run_session(http.connect(block.endpoint, context, token), discover)
            except ResolverError as error:
                if error.failure_class != "negotiation":
                    raise
        handshake = partial(session.initialize, requested=handshakes[0], supported=handshakes)
        return await run_session(http.connect(block.endpoint, context, token), handshake)

    if not block.oauth:
        return await attempt(None)
    token = await oauth_tokens.access_token(block, block.oauth, context)
    try:
        return await attempt(token)
    except ResolverError as error:
        if error.failure_class != "authentication":
            raise
    return await attempt(await oauth_tokens.access_token(block, block.oauth, context, refused=token))


async def _run_session(
    block: LocalMcp | RemoteMcp,
    provenance: Mapping[str, Any],
    context: CallContext,
    connection: AbstractAsyncContextManager[Any],
    negotiate: Callable[[ClientSession], Awaitable[str]],
) -> ToolResult:
    # The SDK would send a Decimal as a string.
    arguments = json.loads(json.dumps(block.fixed_arguments, default=float))
    if block.provenance_argument:
        arguments[block.provenance_argument] = dict(provenance)
    tool_result = None
    try:
        with context.connection_scope():
            # The server's schema is not run on its result: a pattern in it could outlast any deadline.
            async with (
                connection as (incoming, outgoing),
                ClientSession(incoming, outgoing, client_info=session.CLIENT, validate_tool_results=False) as client,
            ):
                version = await negotiate(client)
                await session.require_read_only(client, block)
                result = await session.call(client, block.tool, arguments)
                structured = (
                    None if result.structured_content is None else context.original_json(result.structured_content)
                )
                text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
                tool_result = ToolResult(version, structured, text)
    except ResolverError:
        if not tool_result:  # Ignore errors on close: the reply has already arrived.
            raise
    assert tool_result
    return tool_result
