"""The MCP endpoint. The tools themselves are in each app's MCP module."""
