"""`askrelay guard`: stands between a host and an MCP server, and holds tool calls until a person allows them."""
