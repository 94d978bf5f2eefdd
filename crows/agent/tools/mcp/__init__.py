"""Tools from the owner's MCP servers."""
