"""One MCP server, over stdio or HTTP. One that hangs or dies is dropped, and started again for the next call."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO, cast

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.oauth import AuthorizationRequiredError, Challenge, OAuthError, UserAuth
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from crows.agent.tools.mcp.oauth import has_own_key, open_sign_in
from crows.agent.tools.tool import OutcomeUnknown, ToolError
from crows.settings import McpServer

log = logging.getLogger(__name__)

_REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND, types.INVALID_REQUEST)
_MOST_LOGGED = 1_000_000
_MOST_PAGES = 50
_START_SECONDS = 20
_GOODBYE_SECONDS = 5
_LARGEST_EVENT = 32_000_000  # the SDK's own bound is 1 MB, which one screenshot passes


class SignInNeeded(ToolError):
    """The server refused our credentials, or their lack, and a refresh did not mend that."""

    def __init__(self, message: str, challenge: Challenge | None) -> None:
        super().__init__(message)
        self.challenge = challenge


class Connection:
    def __init__(self, name: str, settings: McpServer, folder: Path, secrets: set[str] | None = None) -> None:
        self.name = name
        self._settings = settings
        self._errors = folder / f"{name}.log"
        self._folder = folder
        self._secrets = set() if secrets is None else secrets
        self._has_own_key = has_own_key(settings)
        self._accepted = False
        """Whether the server has accepted any message since the latest call began."""
        self._turn = asyncio.Lock()  # one call at a time, so that a hang takes no other call with it
        self._client: Client | None = None
        self._holder: tuple[asyncio.Task[None], asyncio.Event] | None = None

    @cached_property
    def _sign_in(self) -> UserAuth | None:
        url = self._settings.url
        return open_sign_in(self.name, url, self._folder, self._secrets) if url and not self._has_own_key else None

    async def list_tools(self) -> list[types.Tool]:
        async with self._turn:
            return (await self._reach())[1]

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Call a tool. Raises `ToolError` where it surely did not happen, and `OutcomeUnknown` where it may have."""
        async with self._turn:
            client, _ = await self._reach()
            self._accepted = False
            try:
                async with asyncio.timeout(self._settings.timeout_seconds):
                    return await client.call_tool(tool, arguments)
            except Exception as error:
                if isinstance(error, MCPError) and error.code in _REFUSALS:
                    raise ToolError(f"The MCP server {self.name} refused: {error}") from None
                if isinstance(error, OAuthError) and not self._accepted:
                    raise self._as_failure(error) from None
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
                    raise self._as_failure(error) from None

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
                patience, hooks = httpx2.Timeout(None, connect=10), {"response": [self._note_answer]}
                http = httpx2.AsyncClient(headers=headers, auth=self._sign_in, timeout=patience, event_hooks=hooks)
                await stack.enter_async_context(http)
                transport = streamable_http_client(
                    server.url or "", http_client=http, max_sse_event_size=_LARGEST_EVENT
                )
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))

    async def _note_answer(self, response: httpx2.Response) -> None:
        self._accepted |= response.request.method == "POST" and response.is_success
        if response.status_code == 401 and self._has_own_key:
            raise AuthorizationRequiredError  # the transport would pass it on as an error inside the server

    async def close(self) -> None:
        holder, started, self._holder, self._client = self._holder, self._client is not None, None, None
        if holder is not None:
            task, done = holder
            done.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(task, _GOODBYE_SECONDS if started else 0.01)

    def _as_failure(self, error: BaseException) -> ToolError:
        where = f" Its own words are in {self._errors}." if self._settings.command else ""
        text, error = f"The MCP server {self.name} {self._describe(error)}.{where}", _innermost(error)
        if isinstance(error, OAuthError) and error.reason not in ("store_failed", "invalid_url"):
            return SignInNeeded(text, error.challenge if isinstance(error, AuthorizationRequiredError) else None)
        return ToolError(text)

    def _describe(self, error: BaseException) -> str:
        error, sign_in = _innermost(error), f"sign in with `crows setup mcp {self.name}`"
        if isinstance(error, AuthorizationRequiredError):
            if self._has_own_key:
                return f"refused the key in [mcp.{self.name}]: correct it, or take it out and {sign_in}"
            if error.challenge and error.challenge.insufficient_scope and error.challenge.scopes:
                wanted = " ".join(error.challenge.scopes)[:200]
                return f"wants more access: add {wanted} to mcp.{self.name}.scopes, and {sign_in}"
            return f"needs its owner to {sign_in}" + f", or to correct mcp.{self.name}.headers" * bool(
                self._settings.headers
            )
        if isinstance(error, OAuthError) and error.reason == "invalid_url":
            return f"cannot be reached: mcp.{self.name}.url is no address"
        if isinstance(error, OAuthError) and error.reason == "store_failed":
            return f"has its sign-in in {self._folder / 'oauth.sqlite3'}, which cannot be read or written"
        if isinstance(error, OAuthError):
            return f"could not renew its sign-in ({str(error)[:200]}). If that lasts, {sign_in}"
        if isinstance(error, TimeoutError):
            return f"did not answer in time (mcp.{self.name}.timeout_seconds)"
        if isinstance(error, FileNotFoundError | PermissionError):
            return f"cannot be started: {self._settings.command} is no program here"
        cause = str(error).replace(self._settings.url or "\0", "its url").partition("\n")[0][:200]
        return f"failed ({cause or type(error).__name__})"


def _innermost(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


async def _list_all(client: Client) -> list[types.Tool]:
    tools, cursor = [], None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor, cache_mode="bypass")
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools
