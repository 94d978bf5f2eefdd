"""`crows setup mcp`: add an MCP server or sign in to one, and list its tools."""

import asyncio
import os
import secrets
import shlex
import sys
import threading
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import suppress
from urllib.parse import parse_qs

from aiohttp import web
from mcp.client.oauth import Challenge, OAuthError, OAuthUnavailableError, PreRegistrationRequiredError, UserAuth
from pydantic import ValidationError

from crows.agent.tools.mcp.connection import SignInNeeded
from crows.agent.tools.mcp.oauth import has_own_key, open_sign_in
from crows.agent.tools.mcp.servers import Servers
from crows.agent.tools.mcp.tool import McpTool
from crows.agent.tools.tool import ToolError
from crows.errors import CrowsError
from crows.installation import Home
from crows.port import Wizard
from crows.redaction import redact
from crows.settings import McpServer, Settings
from crows.settings_file import explain

_MINUTES = 10


class _NoSignIn(Exception):
    """The server offers no sign-in that crows can use."""


def set_up_server(home: Home, wizard: Wizard, name: str | None, store: Callable[[Mapping[str, object]], None]) -> None:
    """`store` replaces tables under `[mcp]`. It is called only once the server has listed its tools."""
    known = home.settings.mcp
    name = name or wizard.ask("A short name for a new server" + f", or one of {', '.join(known)}" * bool(known))
    changes = {} if name in known else _ask_for_server(wizard, name)
    server = known.get(name) or _check(name, changes)
    try:
        try:
            tools = asyncio.run(_connect(home, wizard, name, server))
        except _NoSignIn as why:
            if name in known:
                key = 'headers = { Authorization = "Bearer TOKEN" }'
                raise CrowsError(f"{why} Get a token from the service, and put {key} in [mcp.{name}].") from None
            wizard.say(f"{why} Get a token from the service instead.")
            changes["headers"] = {"Authorization": "Bearer " + wizard.ask("Token", secret=True).removeprefix("Bearer ")}
            tools = asyncio.run(_connect(home, wizard, name, _check(name, changes)))
    except (ToolError, OAuthError) as error:
        raise CrowsError(redact(_describe(error, name, new=bool(changes)), home.file.secrets)) from None
    if changes:
        store({name: changes})
    wizard.say(f"\n{name} has {len(tools)} tool{'s' * (len(tools) != 1)}:")
    for tool in tools:
        wizard.say(f"  {tool.name} ({'reads' if tool.effect == 'read' else 'needs a card'})  {tool.description[:70]}")
    if not any(entry.partition("_")[0] == name for crow in home.flock for entry in crow.tools):
        wizard.say(f"\nAdd {name} to `tools` in a crow's file, start crows again, and say `/crows nest grant {name}`.")


def _describe(error: ToolError | OAuthError, name: str, new: bool) -> str:
    if isinstance(error, OAuthError):
        return f"Signing in to {name} failed: {error}. Run `crows setup mcp {name}` to try again."
    text = (
        f"The MCP server {name} refused what it was just given." if new and isinstance(error, SignInNeeded) else error
    )
    return f"{text}{' It was not added.' * new}"


def _ask_for_server(wizard: Wizard, name: str) -> dict[str, object]:
    _check(name, {"command": "any"})
    where = wizard.ask("Its address, or the command that starts it")
    if "://" in where.split()[0]:
        return {"url": where}
    try:
        command, *args = shlex.split(where, posix=os.name == "posix")
    except ValueError as error:
        raise CrowsError(f"That command cannot be read: {error}.") from None
    return {"command": command, "args": args}


def _check(name: str, values: Mapping[str, object]) -> McpServer:
    try:
        return Settings.model_validate({"mcp": {name: values}}).mcp[name]
    except ValidationError as error:
        raise CrowsError(" ".join(explain(error, Settings))) from None


async def _connect(home: Home, wizard: Wizard, name: str, server: McpServer) -> list[McpTool]:
    folder = home.path / "mcp"
    servers = Servers({name: server}, folder, home.file.secrets)
    try:
        if server.url and not has_own_key(server):
            auth = open_sign_in(name, server.url, folder, home.file.secrets)
            try:
                await servers.check(name)
            except SignInNeeded as refusal:
                await _sign_in(wizard, auth, server, refusal.challenge)
            else:
                if await _wants_sign_in_anyway(wizard, auth, server):
                    await _sign_in(wizard, auth, server, None)
        await servers.check(name)
        tools = await servers.list_tools()
        for fault in servers.faults.values():
            wizard.say(fault)
        return tools
    finally:
        await servers.close()


async def _wants_sign_in_anyway(wizard: Wizard, auth: UserAuth, server: McpServer) -> bool:
    """Some servers list their tools to anyone, and want a sign-in, or a further scope, only at a call."""
    try:
        await auth.discover()
    except OAuthError:
        return False
    if (tokens := await auth.get_tokens()) and not set(server.scopes) <= {*tokens.scopes, *tokens.requested_scopes}:
        return True
    question = "You are signed in. Sign in again?" if tokens else "It lists its tools to anyone. Sign in as well?"
    return wizard.ask(f"{question} (y/n)", default="n" if tokens else "y").lower().startswith("y")


async def _sign_in(wizard: Wizard, auth: UserAuth, server: McpServer, challenge: Challenge | None) -> None:
    """Send the person to the service, and take its answer from the browser or from a paste, whichever comes first."""
    answers, session, state = asyncio.Queue[str](), secrets.token_hex(16), None

    async def receive(request: web.BaseRequest) -> web.Response:
        if state is None or request.query.get("state") != state:
            return web.Response(status=404)
        answers.put_nowait(str(request.url))
        return web.Response(text="You can close this tab and go back to the terminal.")

    listener = web.ServerRunner(web.Server(receive, access_log=None), shutdown_timeout=1)
    await listener.setup()
    try:
        await web.TCPSite(listener, "127.0.0.1", 0).start()
        back = f"http://127.0.0.1:{listener.addresses[0][1]}/{{issuer_hash}}/callback"
        try:
            started = await auth.start_authorization(
                challenge, session_id=session, redirect_uri=back, additional_scopes=server.scopes
            )
        except PreRegistrationRequiredError:
            raise _NoSignIn("This server lets in only programs that it knows.") from None
        except OAuthUnavailableError:
            raise
        except OAuthError as error:
            raise _NoSignIn(f"This server offers no sign-in that crows can use ({error}).") from None
        state = started.state
        wizard.say(f"\nOpen this address in a browser, and allow crows in:\n\n{started.url}\n")
        wizard.say("A browser on another machine ends on a page that cannot load. Paste that page's address here.")
        _in_background(_read_pastes, wizard, state, asyncio.get_running_loop(), answers)
        if _has_browser():
            _in_background(webbrowser.open, started.url)
        try:
            address = await asyncio.wait_for(answers.get(), _MINUTES * 60)
        except TimeoutError:
            raise OAuthError(f"Nobody answered in {_MINUTES} minutes") from None
    finally:
        await listener.cleanup()
    await auth.finish_authorization(address, session_id=session)
    wizard.say("Signed in.")


def _read_pastes(wizard: Wizard, state: str, loop: asyncio.AbstractEventLoop, answers: asyncio.Queue[str]) -> None:
    """Read unbuffered, since Python aborts at its exit if a thread is still waiting inside `sys.stdin`."""
    # With no input, the browser can still answer. Once it has, the loop may be closed.
    with suppress(OSError, RuntimeError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
        for address in filter(None, (line.decode(errors="replace").strip() for line in typed)):
            if parse_qs(address.partition("?")[2].partition("#")[0]).get("state") == [state]:
                whole = address if "://" in address.partition("?")[0] else f"http://{address}"
                loop.call_soon_threadsafe(answers.put_nowait, whole)
            else:
                wizard.say("That is not the address that this sign-in ended on. Paste all of it, from 127.0.0.1 on.")


def _in_background(work: Callable[..., object], *arguments: object) -> None:
    """Run what may never return, such as a read or a browser, so that it cannot keep the command from ending."""
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _has_browser() -> bool:
    """Without a screen, Python would start a text browser, which takes over the terminal."""
    if any(os.environ.get(name) for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")):
        return True
    return sys.platform in ("darwin", "win32") and not os.environ.get("SSH_CONNECTION")
