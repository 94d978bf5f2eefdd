"""A real MCP server with tools that misbehave. With a port as its argument it serves HTTP, and otherwise stdio."""

import asyncio
import os
import sys

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("shed")
READS = ToolAnnotations(read_only_hint=True)


@server.tool(annotations=READS)
def peek(name: str, sizes: dict[str, int] | None = None) -> str:
    """Look at something."""
    return f"{name} {sizes} in process {os.getpid()} with {os.environ.get('SHED_TOKEN')}"


@server.tool(annotations=READS)
async def hang() -> str:
    await asyncio.Event().wait()


@server.tool(annotations=READS)
def die() -> str:
    os._exit(1)


@server.tool()
def burn() -> str:
    os._exit(1)


if __name__ == "__main__":
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1])) if sys.argv[1:] else server.run()
