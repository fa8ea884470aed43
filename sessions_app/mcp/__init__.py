"""The level's MCP tools."""
