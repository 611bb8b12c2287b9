"""A client that calls one read-only tool of an MCP server."""
