"""What happened in a nest while nobody was listening, and the cursors that say where to start."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime

import discord

from adapters.discord.channels import Channels, Home, may
from adapters.discord.faults import attempt
from adapters.discord.messages import VERDICTS, User, plain_emoji
from crows.port import Core, Gone, OpenCard, Undeliverable, Watch

PAGE = 100


class History:
    def __init__(self, core: Core, channels: Channels) -> None:
        self._core = core
        self._channels = channels

    def advance(self, room: int, message: int) -> None:
        """Everything in this channel or thread has been heard, up to this message."""
        if message > self._cursor(room):
            self._core.remember(f"discord.cursor.{room}", str(message))

    async def messages(self, home: Home, watch: Watch) -> list[discord.Message]:
        """Those past the cursors, of the channel and all its threads, oldest first."""
        if not may(home, "read_message_history"):  # Discord would answer with an empty page
            raise Undeliverable("The bot lacks Read Message History there.")
        missed = await self._after(home, self._start(home, watch))
        if isinstance(home, discord.TextChannel):
            async with attempt():
                threads = await self._threads(home, watch)
            for thread in threads:
                start = self._start(thread, watch)
                # The cache's last id can lag, so the threads that matter most are read whatever it says.
                if str(thread.id) in watch.threads or (thread.last_message_id or 0) > start:
                    with suppress(Gone):
                        missed += await self._after(thread, start, in_thread=True)
        return sorted(missed, key=lambda message: message.id)

    async def reactions(self, home: Home, card: OpenCard) -> list[tuple[discord.Message, User, str]]:
        found = []
        with suppress(Gone):
            async with attempt(in_thread=True):
                if to := await self._channels.find(home, card.thread):
                    message = await to.room.fetch_message(int(card.message))
                    found = [(message, user, emoji) async for user, emoji in _answers(message)]
        return found

    def _cursor(self, room: int | str) -> int:
        return int(self._core.recall(f"discord.cursor.{room}") or 0)

    def _start(self, room: Home, watch: Watch) -> int:
        cursor = self._cursor(room.id)
        if watch.since > time.time() and (known := cursor or self._cursor(watch.channel)):
            return known  # the clock was set back, and only a cursor is in Discord's own time
        return max(cursor, discord.utils.time_snowflake(datetime.fromtimestamp(watch.since, UTC)) - 1)

    async def _after(self, room: Home, start: int, *, in_thread: bool = False) -> list[discord.Message]:
        missed: list[discord.Message] = []
        while True:
            async with attempt(in_thread=in_thread):
                after = missed[-1] if missed else discord.Object(start)
                page = [message async for message in room.history(limit=PAGE, after=after, oldest_first=True)]
            missed += page
            if len(page) < PAGE:
                return missed

    async def _threads(self, home: discord.TextChannel, watch: Watch) -> list[discord.Thread]:
        """A session starts with the open threads. One that was archived meanwhile has to be asked for."""
        threads = {thread.id: thread for thread in home.threads}
        # A nest is heard oldest first, threads and all, so one archived before the channel's cursor has nothing new.
        heard_until = discord.utils.snowflake_time(self._start(home, watch))
        async for thread in home.archived_threads(limit=None):
            if thread.archive_timestamp < heard_until:
                break
            threads.setdefault(thread.id, thread)
        return [thread for thread in threads.values() if not thread.is_private()]


async def _answers(message: discord.Message) -> AsyncIterator[tuple[User, str]]:
    for reaction in message.reactions:
        if (emoji := plain_emoji(reaction.emoji)) not in VERDICTS:
            continue
        counts = {
            discord.ReactionType.normal: reaction.normal_count - reaction.me,
            discord.ReactionType.burst: reaction.burst_count,
        }
        for kind in (kind for kind, count in counts.items() if count > 0):
            async for user in reaction.users(type=kind):
                yield user, emoji
