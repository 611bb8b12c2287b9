"""Calling one read-only tool of an MCP server."""
