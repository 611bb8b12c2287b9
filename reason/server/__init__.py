"""`reason serve`: one table of tools, over MCP, HTTP and a page."""
