import asyncio
import logging
import socket
import subprocess
import sys

import discord
import pytest
import yarl
from aiohttp import web
from discord.gateway import DiscordWebSocket

from adapters.discord import DiscordAdapter, gateway
from crows.port import CrowsError, NotConfigured, Note, Post, TryLater
from tests.standins.core import FLOCK, RecordingCore
from tests.standins.discord.server import HANG, Fault

TOKEN = "very.secret.token"
USER = {"id": "1", "username": "crows", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "1", "name": "crows", "description": "", "icon": None, "verify_key": "", "owner": USER}
APPLICATION |= {"bot_public": False, "bot_require_code_grant": False}


def syncs(stage):
    return [request for request in stage.env.http_requests if request.path.endswith("/commands")]


def test_without_a_token_discord_is_not_configured(tmp_path):
    with pytest.raises(NotConfigured, match="DISCORD_TOKEN"):
        DiscordAdapter(RecordingCore(tmp_path, "discord", {}))


def test_the_sdk_is_not_loaded_with_the_package():
    subprocess.run(
        [sys.executable, "-c", "import sys, adapters.discord; assert 'discord' not in sys.modules"], check=True
    )


def test_the_token_can_come_from_the_environment(tmp_path):
    assert DiscordAdapter(RecordingCore(tmp_path, "discord", {}, {"DISCORD_TOKEN": TOKEN})).pace == 2


def test_a_server_named_by_a_word_is_a_bad_setting(tmp_path):
    with pytest.raises(CrowsError, match=r"discord\.servers\.0 must be a server's id"):
        DiscordAdapter(RecordingCore(tmp_path, "discord", {"token": TOKEN, "servers": ["Home"]}))


async def test_commands_are_registered_again_only_when_they_changed(stage, core):
    await stage.detach()
    await stage.attach(core)
    assert len(syncs(stage)) == 1

    await stage.detach()
    core.store = {key: "old" if "commands" in key else value for key, value in core.store.items()}
    await stage.attach(core)
    assert len(syncs(stage)) == 2


async def test_a_failed_registration_is_tried_again_at_the_next_start(server, core):
    server.env.inject_error("PUT", "*/commands", status=503)
    await server.attach(core)
    await server.detach()
    await server.attach(core)

    await server.command("ada", "help")
    assert len(core.gestures) == 1


async def test_a_server_joined_after_the_first_start_is_not_served(stage, core):
    later = stage.env.create_guild("Later")
    channel, eve = later.create_text_channel("lobby"), later.add_member(stage.env.create_user("eve"))
    await stage.detach()
    await stage.attach(core)

    await eve.send(channel, "hello")
    refusal = await eve.slash(channel, "crows add", text="spend their money")
    await stage.say("ada", "hello")

    assert [gesture.person.name for gesture in core.gestures] == ["ada"]
    assert refusal.ephemeral and "does not serve" in refusal.response.content


@pytest.mark.parametrize("spell", [int, str])
async def test_only_the_named_servers_are_served(server, tmp_path, spell):
    named = server.env.create_guild("Named")
    channel, eve = named.create_text_channel("lobby"), named.add_member(server.env.create_user("eve"))
    core = RecordingCore(tmp_path, "discord", server.settings | {"servers": [spell(named.id)]})
    await server.attach(core)

    await eve.send(channel, "hello")
    await server.say("ada", "hello")

    assert [gesture.person.name for gesture in core.gestures] == ["eve"]


@pytest.mark.parametrize(("left", "waits"), [(500, []), (400, [216]), (0, [86_400])])
async def test_a_crash_loop_is_slowed_before_discord_resets_the_token(server, core, monkeypatch, caplog, left, waits):
    sleep, naps = asyncio.sleep, []

    async def nap(seconds):
        naps.extend([(seconds, server.server.gateway.sessions)] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", nap)
    server.server.rules.sessions["remaining"] = left

    await server.attach(core)

    assert naps == [(seconds, 0) for seconds in waits]
    assert (f"{left} of the day's 1000 connections" in caplog.text) == bool(waits)


@pytest.mark.parametrize(
    "fault", [{"status": 500}, {"status": 429}, {"status": 200, "page": "<html>"}, {"status": HANG}]
)
async def test_it_connects_where_discord_will_not_say_how_many_sessions_are_left(server, core, monkeypatch, fault):
    monkeypatch.setattr(gateway, "ALLOWANCE_SECONDS", 0.05)
    server.server.faults.append(Fault(path="/gateway/bot", method="GET", lasting=True, **fault))
    await server.attach(core)
    assert server.server.gateway.connected


class Loopback:
    """Just enough of Discord, on real sockets, for the ways in which connecting fails."""

    def __init__(self):
        self.login_status = 200
        self.close_code = None
        self.drop = asyncio.Event()
        self.ready = False

    async def rest(self, request):
        path = request.path
        if "/webhooks/" in path:
            return web.Response(status=429, text=f"slow down on {request.url}", headers={"Retry-After": "7"})
        if path.endswith("/channels/5"):
            channel = {"id": "5", "type": 0, "guild_id": "9", "name": "general", "position": 0}
            return self.json(channel)
        if path.endswith("/users/@me"):
            return self.json(USER, self.login_status)
        return self.json([] if path.endswith("/commands") else APPLICATION)

    def json(self, body, status=200):
        response = web.json_response(body, status=status)
        response.charset = None  # discord.py compares the whole header
        return response

    async def gateway(self, request):
        ws = web.WebSocketResponse()
        await ws.prepare(request)
        await ws.send_json({"op": 10, "d": {"heartbeat_interval": 60_000}})
        while (await ws.receive_json())["op"] != 2:
            pass
        if self.ready:
            session = {"user": USER, "guilds": [], "session_id": "s", "resume_gateway_url": str(request.url)}
            await ws.send_json({"op": 0, "t": "READY", "s": 1, "d": session})
        if self.ready and self.close_code:
            await self.drop.wait()
        if self.close_code:
            await ws.close(code=self.close_code)
        async for _ in ws:
            pass
        return ws


@pytest.fixture
async def loopback(monkeypatch):
    loopback = Loopback()
    app = web.Application()
    app.router.add_get("/gateway/", loopback.gateway)
    app.router.add_route("*", "/api/{rest:.*}", loopback.rest)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    port = runner.addresses[0][1]
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{port}/api")
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://127.0.0.1:{port}/gateway/"))
    yield loopback
    await runner.cleanup()


@pytest.fixture
def dead_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def home(tmp_path):
    return RecordingCore(tmp_path, "discord", {"token": TOKEN, "servers": [9]})


@pytest.fixture
async def adapter(loopback, home, caplog):
    caplog.set_level(logging.DEBUG)
    adapter = DiscordAdapter(home)
    adapter.bot._connection.guild_ready_timeout = 0
    yield adapter
    await adapter.close()
    records = caplog.get_records("call")
    assert not [record for record in records if record.exc_info or "secret" in record.getMessage()]


async def test_a_refused_token_is_one_line(adapter, loopback):
    loopback.login_status = 401
    with pytest.raises(CrowsError, match=r"^Discord refused the bot token.*crows setup discord`\.$"):
        await adapter.connect()


async def test_a_missing_intent_is_one_line(adapter, loopback):
    loopback.close_code = 4014
    with pytest.raises(CrowsError, match="Turn on Message Content Intent"):
        await adapter.connect()


async def test_an_unreachable_api_is_one_line(adapter, dead_address, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://{dead_address}/api")
    with pytest.raises(CrowsError, match="Cannot reach Discord"):
        await adapter.connect()


async def test_an_unreachable_gateway_is_one_line(adapter, dead_address, monkeypatch):
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{dead_address}/"))
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda backoff: 0)
    with pytest.raises(CrowsError, match="Cannot reach Discord"):
        await adapter.connect()


async def test_a_gateway_that_never_gets_ready_does_not_hang(adapter, monkeypatch):
    monkeypatch.setattr(gateway, "CONNECT_SECONDS", 0.1)
    with pytest.raises(CrowsError, match="Cannot reach Discord"):
        await adapter.connect()


async def test_a_token_revoked_while_serving_ends_the_process(adapter, loopback):
    loopback.ready, loopback.close_code = True, 4004
    await adapter.connect()

    loopback.drop.set()
    with pytest.raises(CrowsError, match="refused the bot token"):
        await adapter.serve()


async def test_a_rate_limit_says_how_long_to_wait_and_keeps_the_webhook_secret(adapter, loopback, home):
    loopback.ready = True
    await adapter.connect()
    home.store["discord.webhook.5.Pica"] = '{"id": "7", "token": "secret", "look": "circle #4f8ef7"}'
    post = Post("p1", "5", None, FLOCK[0], Note(text="hello"), 0)

    with pytest.raises(TryLater) as raised:
        await adapter.send(post)

    assert raised.value.after == 7
    assert "secret" not in str(raised.value)
