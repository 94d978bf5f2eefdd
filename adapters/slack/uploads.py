"""Handing files back, each once.

An upload is three calls, and only the last one shows anything. Slack takes that call once for each file id, gives no
message in answer, and shares the file a little later, after a scan. So the id is stored before that call, and any
further attempt looks for the share, and then repeats the call with the same id.
"""

import asyncio
import io
import json
import time
from collections import Counter
from contextlib import suppress

import aiohttp

from adapters.slack.api import TRANSFER, Api, Identity, Json, proxy_for
from adapters.slack.avatars import Avatars
from adapters.slack.refusals import Refused, ShutOut, Vanished
from adapters.slack.threads import Threads
from adapters.slack.tickets import Ticket, Tickets
from crows.port import Persona, Place, Post, Receipt, TryLater, Undeliverable, Upload

SCAN_SECONDS = 60  # a file that is not shared by then is taken to have been discarded
_LOOKS = (1, 1, 2)  # the wait before each, in paces
LOOK_SECONDS = 3  # for Slack's answers to all of them
_ATTEMPTS = 5


class Stumbled(TryLater):
    """This file failed where Slack was otherwise answering."""


class Uploads:
    def __init__(
        self,
        api: Api,
        session: aiohttp.ClientSession,
        me: Identity,
        avatars: Avatars,
        threads: Threads,
        tickets: Tickets,
        pace: float,
    ) -> None:
        self._api = api
        self._session = session
        self._me = me
        self._avatars = avatars
        self._threads = threads
        self._tickets = tickets
        self._pace = pace
        self._stumbles: Counter[str] = Counter()

    async def upload(self, place: Place, file: Upload, crow: Persona) -> None:
        """For a job that runs once."""
        if place.thread:
            await self._threads.check(place.channel, place.thread)
        await upload(self._api, self._session, place, file, self._avatars.persona(crow))

    async def send(self, post: Post, file: Upload) -> Receipt:
        if post.thread:
            await self._threads.check(post.channel, post.thread)
        try:
            receipt = await self._resume(post) or await self._begin(post, file)
        except Stumbled as error:
            # A firewall may let the API through and no file, and the nest's other posts are waiting behind this one.
            self._stumbles[post.key] += 1
            if self._stumbles[post.key] < _ATTEMPTS:
                raise
            raise Undeliverable(f"{error}, {self._stumbles.pop(post.key)} times") from None
        del self._stumbles[post.key]
        return receipt

    async def find(self, post: Post) -> Receipt | None:
        if (ticket := self._tickets.get(post.key)) is None:
            return None
        try:
            receipt = await self._look(ticket)
        except Vanished:  # any share went with its thread, and the post may come back in another
            self._threads.forget(ticket.channel, ticket.thread)
            self._tickets.drop(post.key)
            return None
        return self._settle(post, ticket, receipt) if receipt or ticket.message else None

    async def _begin(self, post: Post, file: Upload) -> Receipt:
        stored = await _put(self._api, self._session, file)
        try:
            return await self._share(post, stored)
        except Refused:
            self._tickets.drop(post.key)
            raise

    async def _resume(self, post: Post) -> Receipt | None:
        if (ticket := self._tickets.get(post.key)) is None:
            return None
        try:
            return await self._share(post, ticket.file)
        except Refused as error:  # its id is used up, or has expired: Slack does not say which
            self._tickets.keep(post.key, ticket)
            if isinstance(error, ShutOut | Vanished):
                raise
        if time.time() - ticket.at < SCAN_SECONDS:
            raise TryLater("Slack may still be scanning the file")
        return None

    async def _share(self, post: Post, file: str) -> Receipt:
        self._tickets.keep(post.key, ticket := Ticket(file, post.channel, post.thread, time.time()))
        try:
            link = await _complete(self._api, ticket, self._avatars.persona(post.speaker))
        except TryLater as error:
            raise error if error.after else Stumbled(str(error)) from None
        unseen = self._settle(post, ticket, Receipt(file, link))
        with suppress(TryLater, Refused, TimeoutError):  # it is delivered all the same
            async with asyncio.timeout(sum(_LOOKS) * self._pace + LOOK_SECONDS):
                for paces in _LOOKS:  # which also keeps the next post from overtaking it
                    await asyncio.sleep(paces * self._pace)
                    if receipt := await self._look(ticket):
                        return self._settle(post, ticket, receipt)
        return unseen

    async def _look(self, ticket: Ticket) -> Receipt | None:
        """In the channel's history, since `files.info` needs a scope that an app may go without."""

        def is_share(message: Json) -> bool:
            return any(file["id"] == ticket.file for file in message.get("files") or ())

        share = await self._threads.find(ticket.channel, ticket.thread, ticket.at, is_share)
        return None if share is None else Receipt(share["ts"], _link_in(share, ticket.file))

    def _settle(self, post: Post, ticket: Ticket, seen: Receipt | None) -> Receipt:
        receipt = seen or Receipt(ticket.message)
        self._tickets.keep(post.key, ticket._replace(message=receipt.message))
        return Receipt(receipt.message, receipt.link or f"{self._me.url}/files/{self._me.user}/{ticket.file}")


async def upload(api: Api, session: aiohttp.ClientSession, place: Place, file: Upload, persona: Json) -> None:
    await _complete(api, Ticket(await _put(api, session, file), place.channel, place.thread, time.time()), persona)


async def _put(api: Api, session: aiohttp.ClientSession, file: Upload) -> str:
    """Send the bytes, which nobody sees yet, and return their id."""
    if not file.data:
        raise Undeliverable("Slack takes no empty file")
    slot = await api.call("files.getUploadURLExternal", {"filename": file.name, "length": len(file.data)})
    url, body = slot["upload_url"], io.BytesIO(file.data)
    try:
        async with session.post(url, data=body, proxy=proxy_for(url), timeout=TRANSFER) as sent:
            status = sent.status
    except (aiohttp.ClientError, OSError) as error:
        raise Stumbled(f"Slack did not take the file ({type(error).__name__})") from None
    if status != 200:
        passing = status in (408, 429) or status >= 500
        raise (Stumbled if passing else Undeliverable)(f"Slack did not take the file (HTTP {status})")
    return str(slot["file_id"])


async def _complete(api: Api, ticket: Ticket, persona: Json) -> str:
    """Return the file's link, if Slack gives it."""
    where = {"channel_id": ticket.channel} | ({"thread_ts": ticket.thread} if ticket.thread else {})
    arguments = {"files": json.dumps([{"id": ticket.file}])} | where | persona
    return _link_in(await api.call("files.completeUploadExternal", arguments), ticket.file)


def _link_in(holder: Json, file: str) -> str:
    return next((one.get("permalink", "") for one in holder.get("files") or () if one["id"] == file), "")
