"""One MCP server, over stdio or HTTP. One that hangs or dies is dropped, and started again for the next call."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, cast

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from crows.agent.tools.tool import OutcomeUnknown, ToolError
from crows.settings import McpServer

log = logging.getLogger(__name__)

_REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND, types.INVALID_REQUEST)
_MOST_LOGGED = 1_000_000
_MOST_PAGES = 50
_START_SECONDS = 20
_GOODBYE_SECONDS = 5


class Connection:
    def __init__(self, name: str, settings: McpServer, errors: Path) -> None:
        self.name = name
        self._settings = settings
        self._errors = errors
        self._turn = asyncio.Lock()  # one call at a time, so that a hang takes no other call with it
        self._client: Client | None = None
        self._holder: tuple[asyncio.Task[None], asyncio.Event] | None = None

    async def list_tools(self) -> list[types.Tool]:
        async with self._turn:
            return (await self._reach())[1]

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Call a tool. Raises `ToolError` where it surely did not happen, and `OutcomeUnknown` where it may have."""
        async with self._turn:
            client, _ = await self._reach()
            try:
                async with asyncio.timeout(self._settings.timeout_seconds):
                    return await client.call_tool(tool, arguments)
            except Exception as error:
                if isinstance(error, MCPError) and error.code in _REFUSALS:
                    raise ToolError(f"The MCP server {self.name} refused: {error}") from None
                await self.close()
                raise OutcomeUnknown(f"the MCP server {self.name} {self._describe(error)}") from None

    async def _reach(self) -> tuple[Client, list[types.Tool]]:
        """A live client and its tools. Listing shows that the server is alive, so one that died idle costs no call."""
        while True:
            fresh = self._client is None
            try:
                async with asyncio.timeout(max(self._settings.timeout_seconds, _START_SECONDS * fresh)):
                    self._client = self._client or await self._start()
                    return self._client, await _list_all(self._client)
            except Exception as error:
                await self.close()
                if fresh:
                    where = f" Its own words are in {self._errors}." if self._settings.command else ""
                    raise ToolError(f"The MCP server {self.name} {self._describe(error)}.{where}") from None

    async def _start(self) -> Client:
        """Connect, in a task of its own, since the SDK's context must be left by the task that entered it."""
        ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        done = asyncio.Event()

        async def hold() -> None:
            try:
                async with self._open() as client:
                    ready.set_result(client)
                    await done.wait()
            except Exception as error:
                log.info("The MCP server %s %s.", self.name, self._describe(error))
                if not ready.done():
                    ready.set_exception(error)

        await self.close()
        self._holder = asyncio.create_task(hold(), name=f"mcp {self.name}"), done
        return await ready

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Client]:
        server = self._settings
        async with AsyncExitStack() as stack:
            if server.command:
                env = {name: value.get_secret_value() for name, value in server.env.items()}
                started = StdioServerParameters(command=server.command, args=list(server.args), env=env)
                mode = "a" if self._errors.exists() and self._errors.stat().st_size < _MOST_LOGGED else "w"
                errors = stack.enter_context(self._errors.open(mode, encoding="utf-8"))
                transport = stdio_client(started, cast(TextIO, errors))
            else:
                headers = {name: value.get_secret_value() for name, value in server.headers.items()}
                http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(None, connect=10))
                transport = streamable_http_client(server.url or "", http_client=await stack.enter_async_context(http))
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))

    async def close(self) -> None:
        holder, started, self._holder, self._client = self._holder, self._client is not None, None, None
        if holder is not None:
            task, done = holder
            done.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(task, _GOODBYE_SECONDS if started else 0.01)

    def _describe(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"did not answer in time (mcp.{self.name}.timeout_seconds)"
        if isinstance(error, FileNotFoundError | PermissionError):
            return f"cannot be started: {self._settings.command} is no program here"
        cause = str(error).replace(self._settings.url or "\0", "its url").partition("\n")[0][:200]
        return f"failed ({cause or type(error).__name__})"


async def _list_all(client: Client) -> list[types.Tool]:
    tools, cursor = [], None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor, cache_mode="bypass")
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools
