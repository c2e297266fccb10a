"""The MCP tools: what they are, what they do and what they return."""
