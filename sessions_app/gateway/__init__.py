"""Puts the gate in front of another MCP server, such as the one inside Unreal 5.8."""
