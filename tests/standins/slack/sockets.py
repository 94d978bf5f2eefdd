"""Socket Mode: tickets, envelopes, acknowledgements and retries."""

import asyncio
import json
from dataclasses import dataclass, field
from itertools import count

from aiohttp import WSMsgType, web

PATIENCE = 20  # Slack waits 3 s, but a busy test machine must not fail a test


@dataclass
class Envelope:
    type: str
    payload: dict
    attempts: int = 0
    sent: bool = False
    answer: dict | None = None  # what came with the acknowledgement
    ack: asyncio.Event = field(default_factory=asyncio.Event)

    async def acked(self):
        await asyncio.wait_for(self.ack.wait(), PATIENCE)


class Sockets:
    def __init__(self):
        self.envelopes = []
        self.refusing = False
        self.greeted = asyncio.Event()
        self._by_id = {}
        self._tickets = set()
        self._numbers = count(1)
        self._sockets = []  # each with its queue of frames to send

    @property
    def connected(self):
        return [(socket, frames) for socket, frames in self._sockets if not socket.closed]

    def issue_ticket(self):
        self._tickets.add(ticket := f"one-use-{next(self._numbers)}")
        return ticket

    def push(self, kind, payload):
        self.envelopes.append(envelope := Envelope(kind, payload))
        self.deliver(envelope)
        return envelope

    def deliver(self, envelope):
        """Send to one socket, if there is one. Every delivery after the first is marked as a retry."""
        envelope.ack.clear()
        self._by_id[name := f"envelope-{next(self._numbers)}"] = envelope
        frame = {"envelope_id": name, "type": envelope.type, "payload": envelope.payload}
        if envelope.type == "events_api":
            frame |= {"retry_attempt": envelope.attempts, "retry_reason": "timeout" if envelope.attempts else ""}
        envelope.attempts += 1
        envelope.sent = bool(self.connected)
        self._send(frame)

    def disconnect(self, reason):
        self.greeted.clear()
        self._send({"type": "disconnect", "reason": reason})

    async def drop(self):
        self.greeted.clear()
        for socket, _ in self.connected:
            await socket.close()

    async def handle(self, request):
        if self.refusing or request.query.get("ticket") not in self._tickets:
            raise web.HTTPForbidden
        self._tickets.remove(request.query["ticket"])
        socket, frames = web.WebSocketResponse(), asyncio.Queue()
        await socket.prepare(request)
        self._sockets.append((socket, frames))
        frames.put_nowait({"type": "hello", "num_connections": len(self.connected)})
        self.greeted.set()
        writer = asyncio.create_task(self._write(socket, frames))
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    ack = json.loads(frame.data)
                    self._by_id[ack["envelope_id"]].answer = ack.get("payload")
                    self._by_id[ack["envelope_id"]].ack.set()
        finally:
            writer.cancel()
            await asyncio.gather(writer, return_exceptions=True)
        return socket

    def _send(self, frame):
        if self.connected:
            self.connected[-1][1].put_nowait(frame)

    async def _write(self, socket, frames):
        while True:
            await socket.send_json(await frames.get())
