"""The tools over MCP, on the official SDK."""

import json
from typing import Any

import attrs
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from reason.server.tools import GUIDE, TOOLS, Dispatcher, Tool
from reason_contracts import __version__
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError, ReasonError, suggest
from reason_contracts.results.failure import FailedResult
from reason_contracts.results.server import MAX_REQUEST_BYTES
from reason_contracts.schemas import self_contained

HELP = "reason://help/checks"
_INSTRUCTIONS = (
    "reason recomputes claims from evidence, exactly. Before you report a figure, a test result or a quote, call "
    "`facts` to see what there is, then `check`. Report only what comes back as supported."
)
_NEEDS_MODEL = " This server has no model: for one, its owner must run `reason setup`, and start it again."


def _listed(name: str, tool: Tool, dispatcher: Dispatcher) -> types.Tool:
    (request, result), config = tool.types(), dispatcher.service.options.settings.config
    asks_resolvers = name == "check" and any(attrs.astuple(config.resolution, recurse=False))
    return types.Tool(
        name=name,
        title=tool.title,
        description=tool.description + (_NEEDS_MODEL if tool.calls_model and not config.run.provider else ""),
        input_schema=self_contained(request, MAX_REQUEST_BYTES),
        output_schema=self_contained(result),
        annotations=types.ToolAnnotations(
            title=tool.title,
            read_only_hint=not tool.writes,
            destructive_hint=False,
            idempotent_hint=name == "cancel" or not (tool.writes or tool.calls_model),
            open_world_hint=tool.calls_model or name == "audit" or asks_resolvers,
        ),
    )


def _result(document: Any) -> types.CallToolResult:
    text = to_json(document, indent=0).decode().rstrip()
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    if isinstance(document, FailedResult):
        return types.CallToolResult(content=content, is_error=True)
    return types.CallToolResult(content=content, structured_content=json.loads(text))


def _bounded(arguments: dict[str, Any]) -> dict[str, Any]:
    if len(to_json(arguments, indent=0)) > MAX_REQUEST_BYTES:
        raise InputError(f"the arguments are over {MAX_REQUEST_BYTES // 2**20} MiB", "too_large")
    return arguments


def server(dispatcher: Dispatcher) -> Server[Any]:
    tools = {name: _listed(name, tool, dispatcher) for name, tool in TOOLS.items()}

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(tools.values()))

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"there is no such tool; {suggest(call.name, tools)}")
        try:
            return await dispatcher.call(call.name, lambda: _bounded(call.arguments or {}), _result)
        except ReasonError as error:
            return _result(FailedResult.of(error))

    async def list_resources(*_: Any) -> types.ListResourcesResult:
        guide = types.Resource(uri=HELP, name="checks", description="How to write a check.", mime_type="text/plain")
        return types.ListResourcesResult(resources=[guide])

    async def list_templates(*_: Any) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(_: Any, wanted: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if str(wanted.uri) != HELP:
            raise MCPError(types.INVALID_PARAMS, f"the only resource is {HELP}")
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=HELP, mime_type="text/plain", text=GUIDE)]
        )

    made = Server(
        "reason",
        version=__version__,
        instructions=_INSTRUCTIONS,
        get_tool_input_schema=lambda name: tools[name].input_schema if name in tools else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
    )
    # The SDK's only default is tracing.
    made.middleware.clear()
    return made


async def serve_stdio(dispatcher: Dispatcher) -> None:
    made = server(dispatcher)
    async with stdio_server() as (reading, writing):
        await made.run(reading, writing, made.create_initialization_options())
