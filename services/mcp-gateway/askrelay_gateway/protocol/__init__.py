"""MCP over Streamable HTTP, with no state in the process."""
