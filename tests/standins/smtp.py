"""An SMTP server on loopback that keeps what it accepts."""

import asyncio
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP


class MailServer:
    def __init__(self):
        self.mails = []
        self.envelopes = []  # who each was really delivered to
        self.unknown = set()  # addresses that it refuses
        self.hang_up = False  # take the mail, then drop the connection before saying so
        self.received = asyncio.Event()
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    @property
    def recipients(self):
        return sorted(mail["To"] for mail in self.mails)

    @property
    def settings(self):
        return {"host": "127.0.0.1", "port": self.port, "sender": "flock@example.com", "security": "none"}

    async def start(self):
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: SMTP(self, hostname="mail.example.com"), "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def close(self):
        self.may_answer.set()
        self._server.close()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        self.envelopes.append(envelope.rcpt_tos)
        self.received.set()
        await self.may_answer.wait()
        if self.hang_up:
            server.transport.abort()
        return "250 OK"
