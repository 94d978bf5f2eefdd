"""The HTTP side, and the faults that a test can ask of it."""

import asyncio
import fnmatch
import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from unittest.mock import patch

import discord
import yarl
from aiohttp import web
from discord.gateway import DiscordWebSocket
from simcord.backend import cdn
from simcord.backend.errors import BackendError
from simcord.http import RouteNotImplemented, UnsupportedField

from tests.standins.discord.gateway import Gateway
from tests.standins.discord.mends import mend
from tests.standins.discord.rules import Rules
from tests.standins.discord.spec import fault_in
from tests.standins.loopback import OnLoopback

TOKEN = "simulated.bot.token"
VIA = {"Via": "1.1 google"}  # without it, discord.py takes a 429 for a ban
ALLOWANCE, WINDOW_SECONDS = 250, 300  # for making threads, roles, webhooks and channels: ample, but slow to renew
HANG = 0


@dataclass
class Fault:
    status: int | None  # None drops the connection, and `HANG` never answers
    accepted: bool = False
    retry_after: float | None = None
    path: str | None = None  # a pattern; by default, a new public message
    method: str = "POST"
    lasting: bool = False  # until the test takes it out of `faults`
    page: str | None = None  # what something between us and Discord sends in its place


def _json(body, status=200, headers=VIA):
    # discord.py compares the whole of the header, so it must name no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json")


class DiscordServer(OnLoopback):
    def __init__(self, backend):
        self.backend = backend
        self.rules = Rules(backend)
        self.gateway = Gateway(backend)
        self.token = TOKEN
        self.guests = set()
        self.faults = []
        self.hanging = asyncio.Event()  # set once a request hangs
        self._closing = asyncio.Event()
        self.made = Counter()  # by path: how much of the allowance is used
        self.downloads = []
        self.serving_files = asyncio.Event()  # while it is clear, downloads hang
        self.serving_files.set()
        self.upload_limit = 10 << 20
        self.errors = []  # requests that Discord's description rules out, and gaps in the stand-in
        self.secrets = {TOKEN}
        backend.clock.now = lambda: datetime.now(UTC)  # ids carry the time, and the adapter compares them with its own

    async def start(self):
        app = web.Application(client_max_size=100 << 20)
        app.router.add_get("/gateway/", self.gateway.serve)
        app.router.add_get("/cdn/{path:.*}", self._download)
        app.router.add_route("*", "/api/v10{path:/.*}", self._rest)
        await self.listen(app, shutdown_timeout=0.1)
        self._patches = mend(self.backend, self.guests)
        for owner, name, value in (
            (discord.http.Route, "BASE", f"http://{self.host}/api/v10"),
            (DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{self.host}/gateway/")),
            (cdn, "CDN_BASE", f"http://{self.host}/cdn"),
        ):
            self._patches.enter_context(patch.object(owner, name, value))

    async def close(self):
        self._closing.set()
        with self._patches:
            await super().close()

    async def _download(self, request):
        self.downloads.append(request.path.rpartition("/")[2])
        await self.serving_files.wait()
        data = self.backend.cdn.get(f"{cdn.CDN_BASE}/{request.match_info['path']}")
        return web.Response(status=404) if data is None else web.Response(body=data)

    async def _rest(self, request):
        path, files = request.match_info["path"], []
        if request.content_type == "multipart/form-data":
            form = await request.post()
            text = form["payload_json"]
            if request.content_length > self.upload_limit:
                return _json({"code": 40005, "message": "Request entity too large"}, 413)
            for stated in json.loads(text)["attachments"]:
                name = "_".join(re.sub(r"[^\w\s.-]", "", stated["filename"], flags=re.ASCII).split()).strip("_")
                files.append(
                    discord.File(form[f"files[{stated['id']}]"].file, name, description=stated.get("description"))
                )
        else:
            text = await request.text()
        by_token = re.match(r"/(webhooks|interactions)/\d+/.", path)
        if not by_token and request.headers.get("Authorization") != f"Bot {self.token}":
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        if text and (wrong := fault_in(request.method, path, text)):
            self.errors.append(wrong)
        fault = self._take_fault(request.method, path)
        if fault is None or fault.accepted:
            response = self._answer(
                request.method, path, dict(request.query), json.loads(text) if text else None, files
            )
        if fault is None:
            if request.method == "POST" and path.endswith(("/threads", "/roles", "/webhooks", "/channels")):
                response.headers.update(self._count(re.sub(r"/messages/\d+", "", path)))
            return response
        if fault.status == HANG:
            self.hanging.set()
            await self._closing.wait()
            return web.Response(status=504)
        if fault.page is not None:
            kind = "application/json" if fault.page.startswith(("{", "[")) else "text/html"
            return web.Response(status=fault.status, body=fault.page.encode(), content_type=kind)
        if fault.status is None:
            request.transport.abort()
            return web.Response()
        if fault.status == 429:
            after = 1 if fault.retry_after is None else fault.retry_after
            body = {"message": "You are being rate limited.", "retry_after": after, "global": False}
            return _json(body, 429, VIA | {"Retry-After": str(int(-(-after // 1)))})
        return web.Response(status=fault.status, text=f"upstream error for {request.url}")

    def _count(self, path):
        self.made[path] += 1
        return {
            "X-RateLimit-Bucket": path.rpartition("/")[2],
            "X-RateLimit-Limit": str(ALLOWANCE),
            "X-RateLimit-Remaining": str(max(ALLOWANCE - self.made[path], 0)),
            "X-RateLimit-Reset-After": str(WINDOW_SECONDS),
        }

    def _take_fault(self, method, path):
        is_post = re.fullmatch(rf"/channels/\d+/messages|/webhooks/(?!{self.backend.application_id}/)\d+/[^/]+", path)
        for fault in self.faults:
            if fault.method == method and (fnmatch.fnmatch(path, fault.path) if fault.path else is_post):
                if not fault.lasting:
                    self.faults.remove(fault)
                return fault
        return None

    def _answer(self, method, path, params, body, files):
        try:
            result = self.rules.answer(method, path, params, body, files)
        except Exception as error:
            if isinstance(error, BackendError) and not isinstance(error, RouteNotImplemented | UnsupportedField):
                return _json(error.to_json(), error.status)
            self.errors.append(f"{method} {path}: {error!r}")
            return _json({"code": 0, "message": "the stand-in broke"}, 400)
        self.secrets |= {*self.backend.webhook_tokens, *self.backend.interaction_tokens}
        return web.Response(status=204) if result is None else _json(result)
