"""The stand-in's HTTP side, the faults that it can be told to have, and what people do in it."""

import asyncio
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from aiohttp import web

from adapters.slack.manifest import MANIFEST
from tests.standins.loopback import OnLoopback
from tests.standins.slack.methods import Methods
from tests.standins.slack.sockets import PATIENCE, Sockets
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, BOT_USER, TEAM, Message, Refusal, Workspace

SIGN_IN = "<!DOCTYPE html><html><title>Slack</title><body>Sign in to Nest</body></html>"


@dataclass
class Fault:
    error: str = ""
    status: int = 200
    retry_after: int | None = None
    body: str | None = None  # in place of JSON, as a proxy might answer
    content_type: str = "text/html"
    accepted: bool = False  # the call takes effect all the same
    hang_up: bool = False
    location: str = ""  # to redirect to

    def answer(self, request):
        if self.hang_up:
            request.transport.abort()
        if self.location:
            raise web.HTTPFound(self.location)
        if self.body is not None:
            return web.Response(status=self.status, text=self.body, content_type=self.content_type)
        headers = {"Retry-After": str(self.retry_after)} if self.retry_after else {}
        return web.json_response({"ok": False, "error": self.error}, status=self.status, headers=headers)


class Slack(OnLoopback):
    def __init__(self):
        self.workspace = Workspace()
        self.sockets = Sockets()
        self.methods = Methods(self.workspace, self.announce)
        self.calls = []  # the names of the methods called
        self.downloads = []  # the ids of the files asked for
        self.gates = {}  # a method, or a method and a thread, waits for its asyncio.Event
        self.outages = {}  # the same, for a Fault that lasts
        self.slow_scans = False  # an upload is then shared only by `methods.share_uploads`, not after the next call
        self._called = asyncio.Event()
        self._faults = defaultdict(deque)
        self._responses = []  # for each response URL: channel, user, uses left, and the private reply it came from
        self.trigger_seconds = PATIENCE  # Slack's last three

    async def start(self):
        app = web.Application(client_max_size=10**9)
        app.router.add_route("*", "/api/{method}", self._handle_call)
        app.router.add_post("/respond/{number}", self._handle_response)
        app.router.add_get("/files/{file}", self._handle_download)
        app.router.add_get("/files/{file}/download", self._handle_download)
        app.router.add_post("/upload/{file}", self._handle_upload)
        app.router.add_get("/link", self.sockets.handle)
        await self.listen(app, shutdown_timeout=1)
        self.api_url = f"http://{self.host}/api/"
        self.methods.origin = f"http://{self.host}"

    async def stop(self):
        for gate in self.gates.values():
            gate.set()
        await self.sockets.drop()
        await super().close()

    def fail(self, method, error="", **how):
        """Make the next call of a method go wrong."""
        self._faults[method].append(Fault(error, **how))

    async def until(self, condition):
        """Wait for the call at whose start or end a condition holds."""
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self._called.clear()
                await self._called.wait()

    def announce(self, channel, event, team=TEAM):
        """Deliver an event if the app is in the channel and subscribes to it."""
        place, name = self.workspace.channels[channel], event["type"]
        if name == "message":
            name, event = f"message.{place.family}", event | {"channel_type": place.kind}
        if not place.joined or name not in self.workspace.events:
            return None
        if "ts" in event:
            event = event | {"channel": channel, "event_ts": event["ts"]}
        return self.notify(event, team)

    def notify(self, event, team=TEAM):
        event = {"event_ts": self.workspace.next_ts()} | event
        payload = {"type": "event_callback", "team_id": team, "event_id": f"Ev{self.workspace.next_ts()}"}
        installation = {"team_id": team, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
        return self.sockets.push("events_api", payload | {"event": event, "authorizations": [installation]})

    def write(self, user, channel, text, thread=None, **extras):
        """Return the new message, and the envelopes that tell the app of it."""
        message = Message(channel, self.workspace.next_ts(), text, thread, user, extras=extras)
        self.workspace.messages.append(message)
        envelopes = [self.announce(channel, message.wire())]
        if f"<@{BOT_USER}>" in text and self.workspace.channels[channel].kind != "im":
            envelopes.append(self.announce(channel, message.wire() | {"type": "app_mention"}))
        return message, [envelope for envelope in envelopes if envelope]

    def edit(self, message, text):
        before = message.wire()
        message.text = text
        message.extras = message.extras | {"edited": {"user": message.user, "ts": self.workspace.next_ts()}}
        envelopes = [self.methods.announce_change(message, before)]
        if f"<@{BOT_USER}>" in text:
            envelopes.append(self.announce(message.channel, message.wire() | {"type": "app_mention"}))
        return [envelope for envelope in envelopes if envelope]

    def upload(self, name, data):
        """Return the file as a message or a form carries it."""
        return self.methods.keep_file(f"F{len(self.workspace.files)}", name, data)

    def canvas(self, title, body, user="U0ADA", shared_in=()):
        """Return a canvas as a message carries it. Its stated size is not that of the HTML that it downloads as."""
        html = f"<div class=\"quip-canvas-content\"><h1 id='temp:C:a0'>{title}</h1>\n\n{body}</div>"
        about = self.upload(title.replace(" ", "_"), html.encode())
        about |= {"title": title, "filetype": "quip", "mode": "quip", "mimetype": "application/vnd.slack-docs"}
        about |= {"user": user, "size": 48, "is_public": False, "groups": list(shared_in)}
        about["permalink"] = f"https://nest.slack.com/docs/{TEAM}/{about['id']}"
        return about

    def unarchive(self, user, channel):
        place = self.workspace.channels[channel]
        place.archived = False
        assert f"{place.kind}_unarchive" in self.workspace.events
        return self.notify({"type": f"{place.kind}_unarchive", "channel": channel, "user": user})

    def submit(self, user, text=None, files=()):
        """Fill in the form that this person has open. For a user picker, `text` is an id."""
        view, values = self.workspace.forms[user], {}
        for block in view["blocks"]:
            element = block["element"]
            if element["type"] == "plain_text_input":
                assert element["multiline"] and len(text or "") <= 3000, "Slack's client would not take this"
            assert text or block.get("optional"), "Slack's client would not send this"
            special = {"file_input": {"files": list(files)}, "users_select": {"selected_user": text}}
            entered = special.get(element["type"], {"value": text})
            values[block["block_id"]] = {element["action_id"]: {"type": element["type"]} | entered}
        payload = {"type": "view_submission", "team": {"id": TEAM}, "user": {"id": user}}
        return self.sockets.push("interactive", payload | {"view": view | {"state": {"values": values}}})

    def shortcut(self, user, message):
        [offered] = MANIFEST["features"]["shortcuts"]
        payload = {
            "type": "message_action",
            "callback_id": offered["callback_id"],
            "team": {"id": TEAM},
            "user": {"id": user},
            "channel": {"id": message.channel},
            "message": message.wire(),
        }
        return self.sockets.push("interactive", payload | self._interaction(user, message.channel))

    def command(self, user, channel, text, team=TEAM):
        payload = {"command": "/crows", "text": text, "team_id": team, "user_id": user, "channel_id": channel}
        return self.sockets.push("slash_commands", payload | self._interaction(user, channel))

    def click(self, user, message, element, team=TEAM):
        """Use a button or a menu in a message, in a private reply, or with no message on the Home tab."""
        payload = {
            "type": "block_actions",
            "team": {"id": team},
            "user": {"id": user, "team_id": self.workspace.users[user]["team_id"]},
            "actions": [element | {"action_ts": self.workspace.next_ts()}],
        }
        if message is None:  # so there is no channel, and no response URL
            payload |= {"container": {"type": "view", "view_id": "V0HOME"}, "view": {"id": "V0HOME", "type": "home"}}
            return self.sockets.push("interactive", payload | {"trigger_id": self._trigger(user)})
        private = message in self.workspace.ephemerals
        assert not private or message.user == user, "nobody else sees a private reply"
        has_replies = any(other.thread == message.ts for other in self.workspace.messages)
        thread = {"thread_ts": message.thread or message.ts} if message.thread or has_replies else {}
        container = {"type": "message", "message_ts": message.ts, "channel_id": message.channel}
        payload |= {"channel": {"id": message.channel}, "container": container | thread | {"is_ephemeral": private}}
        payload |= {} if private else {"message": message.wire() | thread}
        original = message if private else None
        return self.sockets.push("interactive", payload | self._interaction(user, message.channel, original))

    def _interaction(self, user, channel, original=None):
        self._responses.append([channel, user, 5, original])
        url = f"http://{self.host}/respond/{len(self._responses) - 1}"
        return {"response_url": url, "trigger_id": self._trigger(user)}

    def _trigger(self, user):
        assert self.sockets.connected, "Slack shows an error for a command or a click while the app is down"
        self.workspace.triggers[trigger := self.workspace.next_ts()] = user, time.monotonic() + self.trigger_seconds
        return trigger

    async def _handle_upload(self, request):
        data = await request.read()
        if self._faults["upload"]:
            return self._faults["upload"].popleft().answer(request)
        self.workspace.uploads[request.match_info["file"]]["data"] = data
        return web.Response(text="OK")

    async def _handle_download(self, request):
        self.downloads.append(key := request.match_info["file"])
        if "download" in self.gates:
            await self.gates["download"].wait()
        if self._faults["download"]:
            return self._faults["download"].popleft().answer(request)
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.workspace.scopes:
            return web.Response(text=SIGN_IN, content_type="text/html")
        if key not in self.workspace.files:
            raise web.HTTPNotFound
        about, data = self.workspace.files[key]
        if about["filetype"] == "pdf" and not request.path.endswith("/download"):
            raise web.HTTPFound(f"http://localhost:{request.url.port}/another-domain/{key}")
        return web.Response(body=data, content_type="text/html" if about["filetype"] == "html" else None)

    async def _handle_call(self, request):
        method = request.match_info["method"]
        self.calls.append(method)
        self._called.set()
        args = await _read_arguments(request, method)
        spot = method, args.get("ts")
        if gate := self.gates.get(spot) or self.gates.get(method):
            await gate.wait()
        fault = self._faults[method].popleft() if self._faults[method] else None
        fault = fault or self.outages.get(spot) or self.outages.get(method)
        if fault and not fault.accepted:
            return fault.answer(request)
        scanned = bool(self.methods.scanning) and not self.slow_scans
        try:
            answer = {"ok": True} | self._run(method, request.headers.get("Authorization", ""), args)
        except Refusal as refusal:
            answer = {"ok": False, "error": str(refusal)} | refusal.fields
        self._called.set()
        if scanned:
            self.methods.share_uploads()
        headers = {"X-OAuth-Scopes": ",".join(sorted(self.workspace.scopes))}
        return fault.answer(request) if fault else web.json_response(answer, headers=headers)

    def _run(self, method, authorization, args):
        token = authorization.removeprefix("Bearer ")
        if token not in (BOT_TOKEN, APP_TOKEN):
            raise Refusal("invalid_auth" if token else "not_authed")
        if (token == APP_TOKEN) != (method == "apps.connections.open"):
            raise Refusal("not_allowed_token_type")
        if token == BOT_TOKEN and self.workspace.revoked:
            raise Refusal("token_revoked")
        if token == APP_TOKEN:
            if not self.workspace.socket_mode:
                raise Refusal("socket_mode_disabled")  # the real answer is not documented
            return {"url": f"ws://{self.host}/link?ticket={self.sockets.issue_ticket()}"}
        if "." not in method or not hasattr(self.methods, method.replace(".", "_")):
            raise Refusal("unknown_method")
        return getattr(self.methods, method.replace(".", "_"))(args)

    async def _handle_response(self, request):
        response = self._responses[int(request.match_info["number"])]
        channel, user, uses, original = response
        args = await request.json()
        replacing = args.get("replace_original")
        if not uses or args.get("response_type", "ephemeral") != "ephemeral" or (replacing and not original):
            raise web.HTTPNotFound
        response[2] -= 1
        if self._faults["response"]:
            return self._faults["response"].popleft().answer(request)
        try:
            message = self.methods.compose(channel, args)
        except Refusal as refusal:
            raise web.HTTPBadRequest(text=str(refusal)) from None
        if replacing:
            original.text, original.blocks = message.text, message.blocks
        else:
            message.user = user
            self.workspace.ephemerals.append(message)
        return web.Response(text="ok")


async def _read_arguments(request, method):
    if request.content_type == "application/json" and request.can_read_body:
        reads = method.endswith((".info", ".history", ".replies", ".get", ".list", ".conversations"))  # no JSON
        return dict(request.query) | ({} if reads else await request.json())
    args = dict(request.query) | dict(await request.post())
    return {name: json.loads(value) if name in ("blocks", "metadata") else value for name, value in args.items()}
