"""The steps of an MCP session: agree on a version, find the tool, and call it."""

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
_SERVER_FAILURE_CLASSES = (
    "authentication",
    "permission_denied",
    "timeout",
    "transport",
    "policy_denied",
    "tool_execution",
)


@contextmanager
def _translate_errors(name: str, kind: str, malformed: str = "protocol") -> Iterator[None]:
    """Raise the SDK's errors as ResolverError, without the server's message, which could hold a secret."""
    try:
        yield
    except ConnectionClosedError:
        raise ResolverError("session", f"it stopped during {name}; run it by hand to see why") from None
    except MCPError as error:
        match error.error.data:
            case {"reasoning_harness": {"operational_kind": str(reported)}} if reported in _SERVER_FAILURE_CLASSES:
                kind = reported
            case _ if error.code == types.PARSE_ERROR:
                kind = "protocol"
        raise ResolverError(kind, f"{name} failed with error {error.code}") from None
    except (ValueError, RuntimeError):
        raise ResolverError(malformed, f"its reply to {name} cannot be used") from None


async def initialize(session: ClientSession, requested: str, supported: Sequence[str]) -> str:
    """Do the handshake and return the version. The SDK's own can neither request a version nor accept the newest."""
    params = types.InitializeRequestParams(
        protocol_version=requested, capabilities=types.ClientCapabilities(), client_info=CLIENT
    )
    with _translate_errors("initialize", "negotiation", "negotiation"):
        result = await session.send_request(types.InitializeRequest(params=params), types.InitializeResult)
        if (version := result.protocol_version) not in supported:
            raise ResolverError("negotiation", f"it speaks {version[:20]!r}, and not {' or '.join(supported)}")
        # A server that answers `initialize` uses the older message format, whatever version it names.
        message_version = LATEST_HANDSHAKE_VERSION if version in MODERN_PROTOCOL_VERSIONS else version
        session.adopt(result.model_copy(update={"protocol_version": message_version}))
        await session.send_notification(types.InitializedNotification())
    return version


async def discover(session: ClientSession, version: str) -> str:
    with _translate_errors(f"server/discover at {version}", "negotiation", "negotiation"):
        await session.discover()
    return version


async def require_read_only(session: ClientSession, block: Tool) -> None:
    """Raise ResolverError unless the server lists the tool and marks it read-only."""
    cursors: list[str] = []
    for _ in range(block.max_tool_list_pages):
        with _translate_errors("tools/list", "session"):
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
    with _translate_errors("tools/call", "tool_execution"):
        result = await session.call_tool(tool, arguments)
    if result.is_error:
        raise ResolverError("tool_execution", f'"{tool}" reports an error; check fixed_arguments')
    return result
