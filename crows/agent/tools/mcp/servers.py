"""All of the owner's MCP servers, and the tools that they offer."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mcp import types

from crows.agent.tools.mcp.connection import Connection, SignInNeeded
from crows.agent.tools.mcp.oauth import has_own_key
from crows.agent.tools.mcp.tool import McpTool
from crows.agent.tools.tool import ToolError
from crows.settings import McpServer


class Servers:
    def __init__(self, settings: Mapping[str, McpServer], folder: Path, secrets: set[str] | None = None) -> None:
        """`secrets` gains the tokens of each sign-in, as they are read and refreshed."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._settings = settings
        self._folder = folder
        self._connections = {name: Connection(name, server, folder, secrets) for name, server in settings.items()}
        self.faults: dict[str, str] = {}
        self._signed_out: set[str] = set()

    def advise(self, name: str) -> str:
        """What mends this server's fault."""
        return f"Run `crows setup mcp {name}`." if name in self._signed_out else f"Correct [mcp.{name}] in crows.toml."

    async def list_tools(self) -> list[McpTool]:
        lists = await asyncio.gather(*map(self._list, self._connections.values()))
        return [tool for tools in lists for tool in tools]

    async def check(self, name: str) -> None:
        """Raise `ToolError` unless this server answers."""
        await self._connections[name].list_tools()

    async def _list(self, connection: Connection) -> list[McpTool]:
        """List a server's tools. One that is down keeps those that it had, so it is tried again at their next use."""
        last, listing = self._folder / f"{connection.name}.json", types.ListToolsResult(tools=[])
        try:
            listing = types.ListToolsResult(tools=await connection.list_tools())
            with suppress(OSError):
                last.write_text(listing.model_dump_json(by_alias=True), "utf-8")
        except ToolError as error:
            self.faults[connection.name] = str(error)
            if isinstance(error, SignInNeeded) and not has_own_key(self._settings[connection.name]):
                self._signed_out.add(connection.name)
            with suppress(OSError, ValueError):
                listing = types.ListToolsResult.model_validate_json(last.read_bytes())
        server, tools = self._settings[connection.name], dict[str, McpTool]()
        for tool in (McpTool(connection, server, listed) for listed in listing.tools):
            if tools.setdefault(tool.name, tool) is not tool:
                self.faults[connection.name] = (
                    f"Two tools would be called {tool.name}, so {tool.listed_as} is left out."
                )
        known = {name for tool in tools.values() for name in (tool.name, tool.listed_as)}
        if tools and (unknown := sorted(set(server.read_only) - known)):
            self.faults.setdefault(connection.name, f"mcp.{connection.name}.read_only names no tool: {unknown[0]}.")
        return list(tools.values())

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self._connections.values()))
