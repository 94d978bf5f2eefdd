import asyncio
import io
import time
import tomllib
import webbrowser
from types import SimpleNamespace

import httpx
import pytest

from crows.agent.tools.mcp.servers import Servers
from crows.app import REGISTRY
from crows.cli.mcp import set_up_server
from crows.errors import CrowsError
from crows.installation import Home
from crows.settings import McpServer
from tests.standins.core import toml
from tests.standins.mcp_hosted import Hosted
from tests.standins.model import use_tool

SIGN_IN = "sign in with `crows setup mcp notes`"


@pytest.fixture
async def hosted():
    server = await Hosted().start()
    yield server
    await server.close()


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Sets a server up with these lines typed, and a browser that goes where it is sent. Returns all that was said."""
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr(webbrowser, "open", lambda url: httpx.get(url, follow_redirects=True, verify=False))
    monkeypatch.setattr("sys.stdin", io.StringIO())

    def store(tables):
        (tmp_path / "crows.toml").write_text(toml({"mcp": tables}))

    async def run(*lines, name="notes"):
        said, typed = [], iter(lines)
        wizard = SimpleNamespace(say=said.append, ask=lambda question, **_: said.append(question) or next(typed))
        await asyncio.to_thread(set_up_server, Home(tmp_path, {}, REGISTRY), wizard, name, store)
        return "\n".join(said)

    return run


async def serve(nest, hosted, **more):
    nest.write_crow("Rook", tools=["notes"])
    await nest.restart(mcp={"notes": {"url": hosted.url, "read_only": ["whoami"], **more}})
    await nest.command("nest grant notes")
    nest.model.sortings = {1: {"owner": "Rook"}}


async def call(nest, title, tool="notes_whoami", approve=None):
    nest.model.queue("Rook", use_tool(tool))
    await nest.give(title)
    if approve:
        await nest.press(nest.card(approve), "Approve")
    return nest.model.calls_by("Rook")[-1].prompt


async def fault_of(home, **server):
    servers = Servers({"notes": McpServer(**server)}, home / "mcp")
    await servers.list_tools()
    await servers.close()
    return servers.faults.get("notes")


async def test_over_ssh_a_server_is_added_by_pasting_where_the_browser_ended(crows, hosted):
    process = await crows.start("setup", "mcp", BROWSER="", DISPLAY="", WAYLAND_DISPLAY="", SSH_CONNECTION="1")
    process.stdin.write(f"notes\n{hosted.url}\n".encode())
    said = (await asyncio.wait_for(process.stdout.readuntil(b"Paste that"), 60)).decode()
    opened = next(word for word in said.split() if word.startswith(hosted.authority.url))
    async with httpx.AsyncClient(verify=False) as browser:
        ended = (await browser.get(opened)).headers["Location"]

    process.stdin.write(f"{ended.replace('state=', 'state=old')}\n{ended}\n".encode())  # and it stays open

    out, err = await asyncio.wait_for(asyncio.gather(process.stdout.read(), process.stderr.read()), 60)
    assert (await process.wait(), err) == (0, b"") and out.count(b"That is not the address") == 1
    assert b"notes_post (needs a card)" in out and b"nest grant notes" in out
    assert tomllib.loads((crows.home / "crows.toml").read_text()) == {"mcp": {"notes": {"url": hosted.url}}}
    holders = [f for f in crows.home.rglob("*.*") if hosted.authority.issued[-1].encode() in f.read_bytes()]
    assert [(file.name, file.stat().st_mode & 0o777) for file in holders] == [("oauth.sqlite3", 0o600)]


async def test_tokens_are_refreshed_unattended_and_never_written_down(nest, hosted, set_up, monkeypatch):
    authority, now = hosted.authority, time.time
    await serve(nest, hosted)
    assert nest.app.warnings == [f"The MCP server notes needs its owner to {SIGN_IN}."] and not authority.clients
    assert "Signed in." in await set_up()

    monkeypatch.setattr(time, "time", lambda: now() + 7200)
    await nest.restart()
    assert nest.app.warnings == [] and authority.refreshes == 1

    await nest.command("nest grant notes")
    ending = iter([authority.access.clear])
    hosted.before_call = lambda: next(ending, dict)()  # the token dies between the listing and the call
    prompt = await call(nest, "post the note", "notes_post", approve="A1")

    assert len(hosted.posted) == 1 and authority.refreshes == 2 and "You are [secret removed]." in prompt
    written = str(nest.app.db.rows("select body from texts")) + prompt
    assert not any(secret in written for secret in authority.issued)
    assert {authority.issued[0], *authority.issued[-2:]} <= nest.app.home.file.secrets


async def test_a_refused_call_plainly_fails_and_a_new_sign_in_needs_no_restart(nest, hosted, set_up):
    await set_up(hosted.url)
    await serve(nest, hosted)
    hosted.before_call = hosted.authority.revoke

    await call(nest, "post the note", "notes_post", approve="A1")

    assert nest.post(SIGN_IN, by="Rook") and "unknown" not in nest.item(1).reason and hosted.posted == []
    hosted.before_call = dict
    await set_up()
    assert "You are [secret removed]." in await call(nest, "say who we are")


async def test_doctor_says_to_sign_in(crows, hosted):
    (crows.home / "crows.toml").write_text(toml({"mcp": {"notes": {"url": hosted.url}}}))

    run = await crows("doctor")

    assert run.code == 1 and f"{SIGN_IN}.\n     Run `crows setup mcp notes`." in run.out


async def test_two_readers_of_one_sign_in_spend_its_refresh_token_once(tmp_path, hosted, set_up):
    await set_up(hosted.url)
    hosted.authority.access.clear()

    assert await asyncio.gather(*(fault_of(tmp_path, url=hosted.url) for _ in range(2))) == [None, None]

    assert hosted.authority.refreshes == 1


async def test_a_token_goes_to_no_other_address_and_outlasts_an_outage(tmp_path, hosted, set_up):
    await set_up(hosted.url)
    hosted.bearers.clear()
    assert SIGN_IN in await fault_of(tmp_path, url=hosted.url.replace("/mcp", "/other"))
    assert set(hosted.bearers) == {""}

    hosted.authority.access.clear()
    hosted.authority.up = False
    assert "could not renew its sign-in" in await fault_of(tmp_path, url=hosted.url)
    assert hosted.authority.issued[-1].encode() in (tmp_path / "mcp/oauth.sqlite3").read_bytes()

    (tmp_path / "mcp/oauth.sqlite3").write_text("not a database, by any means")
    assert "oauth.sqlite3, which cannot be read" in await fault_of(tmp_path, url=hosted.url)
    assert "is no address" in await fault_of(tmp_path, url="http://[::1/mcp")


async def test_a_server_that_asks_only_at_a_call_is_signed_in_to_and_a_further_scope_is_named(nest, hosted, set_up):
    hosted.lists_to_anyone, hosted.scope_to_post = True, "notes:write"
    assert "Sign in as well?" in await set_up(hosted.url, "y")
    await serve(nest, hosted)
    await call(nest, "post the note", "notes_post", approve="A1")
    assert "add notes:write to mcp.notes.scopes" in nest.item(1).reason

    await serve(nest, hosted, scopes=["notes:write"])
    await set_up()
    await call(nest, "post it now", "notes_post", approve="A2")
    assert len(hosted.posted) == 1


async def test_a_server_that_registers_nobody_takes_a_token_and_says_when_that_is_refused(tmp_path, hosted, set_up):
    hosted.authority.registers, hosted.key = False, "personal-token"
    with pytest.raises(CrowsError, match=r"refused .* not added"):
        await set_up(hosted.url, "mistyped")

    assert "notes has 3 tools" in await set_up(hosted.url, "personal-token")

    server = tomllib.loads((tmp_path / "crows.toml").read_text())["mcp"]["notes"]
    assert await fault_of(tmp_path, **server) is None
    hosted.key = "another"
    assert "refused the key in [mcp.notes]" in await fault_of(tmp_path, **server)


async def test_set_up_that_fails_says_why_and_adds_nothing(tmp_path, hosted, set_up):
    hosted.authority.allows = False
    for lines, name, why in [
        ([hosted.url], "notes", "Signing in to notes failed.*denied"),
        ([], "My Notes", "small letters"),
        (["no-such-program --flag"], "notes", "no-such-program is no program here"),
        (["ftp://127.0.0.1"], "notes", "mcp.notes.url"),
    ]:
        with pytest.raises(CrowsError, match=why):
            await set_up(*lines, name=name)
    assert not (tmp_path / "crows.toml").exists()
