"""The gateway socket. Unless it is `resumable`, whatever happens between two connections is lost."""

import asyncio
import json
from contextlib import suppress

from aiohttp import web
from simcord.backend import serializers
from simcord.backend.access import channel_accessible

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
UNKNOWN_ERROR = 4000


class Gateway:
    def __init__(self, backend):
        self.backend = backend
        self.sequence = 0  # it runs on across sessions, so that a test can wait for any one event
        self.sessions = 0
        self.admitting = asyncio.Event()
        self.admitting.set()
        self.resumable = False
        self._socket = self._outgoing = self._kept = None
        backend.subscribers.append(self._emit)

    @property
    def connected(self):
        return self._outgoing is not None

    async def cut(self, code=UNKNOWN_ERROR):
        self._outgoing, self._kept = None, [] if self.resumable else None
        await self._socket.close(code=code)

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        outgoing = asyncio.Queue()
        writer = asyncio.create_task(self._write(socket, outgoing))
        outgoing.put_nowait(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 45_000}}))
        try:
            async for frame in socket:
                op = json.loads(frame.data)["op"]
                if op == HEARTBEAT:
                    outgoing.put_nowait(json.dumps({"op": HEARTBEAT_ACK}))
                elif op == RESUME:
                    await self.admitting.wait()
                    self._resume(socket, outgoing)
                elif op == IDENTIFY:
                    self._socket, self._outgoing = socket, outgoing
                    self.sessions += 1
                    self._emit("READY", self._ready(str(request.url.with_scheme("ws").with_query(None))))
        finally:
            writer.cancel()
            if self._outgoing is outgoing:
                self._outgoing = None
        return socket

    def _resume(self, socket, outgoing):
        kept, self._kept = self._kept, None
        if kept is None:
            outgoing.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))
            return
        self._socket, self._outgoing = socket, outgoing
        for event, payload in [*kept, ("RESUMED", {})]:
            self._emit(event, payload)

    async def _write(self, socket, outgoing):
        with suppress(ConnectionError):
            while True:
                await socket.send_str(await outgoing.get())

    def _ready(self, address):
        """Discord sends each server afterwards. Sending them here spares every test discord.py's wait for more."""
        guilds = [serializers.guild_create_payload(self.backend, guild) for guild in self.backend.guilds.values()]
        for guild in guilds:
            guild["members"] = [m for m in guild["members"] if int(m["user"]["id"]) == self.backend.bot_user.id]
            guild["threads"] = [
                t for t in guild["threads"] if not t["thread_metadata"]["archived"] and self._sees(t["id"])
            ]
        user = serializers.user_payload(self.backend.bot_user)
        return {"user": user, "guilds": guilds, "session_id": f"s{self.sessions}", "resume_gateway_url": address}

    def _sees(self, channel):
        return channel_accessible(self.backend, int(channel), self.backend.bot_user.id)

    def _emit(self, event, payload):
        if self._kept is not None:
            self._kept.append((event, payload))
        own = event == "GUILD_MEMBER_UPDATE" and int(payload["user"]["id"]) == self.backend.bot_user.id
        if not self.connected or (event.startswith(("GUILD_MEMBER", "TYPING", "GUILD_AUDIT")) and not own):
            return  # the bot does not ask for these
        if event.startswith("MESSAGE") and (not self._sees(payload["channel_id"]) or payload.get("flags", 0) & 64):
            return
        if event == "THREAD_CREATE" and not self._sees(payload["id"]):
            return
        self.sequence += 1
        self._outgoing.put_nowait(json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": payload}))
