"""The typing sign, wherever a crow is at work. Discord shows it under the name of the bot, never of a webhook."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from adapters.discord.faults import attempt
from crows.port import Activity, TryLater, Undeliverable

log = logging.getLogger(__name__)

RENEW_SECONDS = 8  # a sign lasts 10


class Signs:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._jobs: Counter[int] = Counter()
        self._loops: dict[int, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def working(self, activity: Activity) -> AsyncIterator[None]:
        room = self._room(activity)
        self._jobs[room] += 1
        if room not in self._loops:
            self._loops[room] = asyncio.create_task(self._type(room), name="discord typing")
        try:
            yield
        finally:
            self._jobs -= Counter([room])

    async def close(self) -> None:
        loops = list(self._loops.values())
        for loop in loops:
            loop.cancel()
        await asyncio.gather(*loops, return_exceptions=True)

    def _room(self, activity: Activity) -> int:
        """The thread where it is open, and otherwise its channel: a sign is no reason to make or wake a thread."""
        thread = self._client.get_channel(int(activity.thread)) if activity.thread else None
        return thread.id if isinstance(thread, discord.Thread) and not thread.archived else int(activity.channel)

    async def _type(self, room: int) -> None:
        """It outlasts the last job by one wait, so that a run of short jobs makes no more calls than one long job."""
        try:
            while True:
                try:
                    async with attempt(RENEW_SECONDS):
                        await self._client.get_partial_messageable(room).typing()
                except (TryLater, Undeliverable) as error:
                    log.debug("Discord: no typing sign in %s. %s", room, error)
                await asyncio.sleep(RENEW_SECONDS)
                if not self._jobs[room]:
                    return
        finally:
            del self._loops[room]
