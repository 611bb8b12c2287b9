"""The client that the MCP conformance suite starts. Its arguments are a tool, or "-", and the server's address.

The suite speaks 2025-11-25 and marks no tool read-only, so this drives the layers below those two rules.
"""

import sys

from mcp.client.session import ClientSession

from reason_contracts.config import RemoteMcp
from reason_resolvers.mcp import http
from reason_resolvers.mcp.context import run_call
from reason_resolvers.mcp.session import call, initialize

tool, endpoint = sys.argv[1:]


async def converse(context):
    with context.connection_scope():
        async with (
            http.connect(endpoint, context, None) as streams,
            ClientSession(*streams, validate_tool_results=False) as session,
        ):
            await initialize(session, "2025-11-25", ["2025-11-25", "2025-06-18", "2025-03-26"])
            if tool != "-":
                await call(session, tool, {"a": 2, "b": 3} if tool == "add_numbers" else {})


fields = {"server_id": "s", "source": "s", "read_only": True, "resolver_class": "evidence_acquisition"}
run_call(RemoteMcp(endpoint=endpoint, tool=tool, **fields), converse)
