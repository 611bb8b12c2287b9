"""The MCP conversation: agree on a version, find the tool, and call it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import mcp_types as types
from mcp.client.session import ClientSession
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types.version import LATEST_HANDSHAKE_VERSION, MODERN_PROTOCOL_VERSIONS

from reason_contracts import __version__
from reason_contracts.config import Tool
from reason_contracts.errors import ResolverError

CLIENT = types.Implementation(name="reason", version=__version__)
_OVERRIDES = ("authentication", "permission_denied", "timeout", "transport", "policy_denied", "tool_execution")


@contextmanager
def _step(name: str, kind: str, malformed: str = "protocol") -> Iterator[None]:
    """The server's own words are left out, since they could hold a secret."""
    try:
        yield
    except ConnectionClosedError:
        raise ResolverError("session", f"it stopped during {name}; run it by hand to see why") from None
    except MCPError as error:
        match error.error.data:
            case {"reasoning_harness": {"operational_kind": str(told)}} if told in _OVERRIDES:
                kind = told
            case _ if error.code == types.PARSE_ERROR:
                kind = "protocol"
        raise ResolverError(kind, f"{name} failed with error {error.code}") from None
    except (ValueError, RuntimeError):
        raise ResolverError(malformed, f"its reply to {name} cannot be used") from None


async def initialize(session: ClientSession, requested: str, supported: Sequence[str]) -> str:
    """The SDK's own handshake can neither ask for a version nor accept the newest."""
    asked = types.InitializeRequestParams(
        protocol_version=requested, capabilities=types.ClientCapabilities(), client_info=CLIENT
    )
    with _step("initialize", "negotiation", "negotiation"):
        result = await session.send_request(types.InitializeRequest(params=asked), types.InitializeResult)
        if (version := result.protocol_version) not in supported:
            raise ResolverError("negotiation", f"it speaks {version[:20]!r}, and not {' or '.join(supported)}")
        # A server that shakes hands sends messages of that era's shape, whatever version it names.
        shape = LATEST_HANDSHAKE_VERSION if version in MODERN_PROTOCOL_VERSIONS else version
        session.adopt(result.model_copy(update={"protocol_version": shape}))
        await session.send_notification(types.InitializedNotification())
    return version


async def discover(session: ClientSession, version: str) -> str:
    with _step(f"server/discover at {version}", "negotiation", "negotiation"):
        await session.discover()
    return version


async def require_read_only(session: ClientSession, block: Tool) -> None:
    cursors: list[str] = []
    for _ in range(block.max_tool_list_pages):
        with _step("tools/list", "session"):
            page = await session.list_tools(
                params=types.PaginatedRequestParams(cursor=cursors[-1]) if cursors else None
            )
        if named := [tool for tool in page.tools if tool.name == block.tool]:
            if all(tool.annotations and tool.annotations.read_only_hint is True for tool in named):
                return
            raise ResolverError("policy_denied", f'it does not mark "{block.tool}" as read-only')
        if page.next_cursor is None:
            raise ResolverError("policy_denied", f'it has no tool "{block.tool}"')
        if page.next_cursor in cursors:
            raise ResolverError("session", "its list of tools repeats a cursor")
        cursors.append(page.next_cursor)
    raise ResolverError("session", f"its list of tools runs past {len(cursors)} pages; raise max_tool_list_pages")


async def call(session: ClientSession, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
    with _step("tools/call", "tool_execution"):
        result = await session.call_tool(tool, arguments)
    if result.is_error:
        raise ResolverError("tool_execution", f'"{tool}" reports an error; check fixed_arguments')
    return result
