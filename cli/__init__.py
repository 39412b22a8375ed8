"""Commands, their JSON, and the MCP server."""
