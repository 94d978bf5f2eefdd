"""What happened in a nest while nobody was listening, and the cursors that say where to start.

The channel, each thread and each card is read by itself, so that one which fails or hangs costs only its own part.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Generic, NamedTuple, TypeVar

import discord

from adapters.discord.channels import Channels, Home
from adapters.discord.faults import attempt
from adapters.discord.messages import VERDICTS, User, plain_emoji
from adapters.discord.permissions import may
from adapters.discord.resends import once
from crows.port import Core, Gone, OpenCard, TryLater, Undeliverable, Watch, remember_cursor

log = logging.getLogger(__name__)

T = TypeVar("T")

PAGE = 100
CALL_SECONDS = 10
CARD_SECONDS = 3
CALLS_AT_ONCE = 8


class Answer(NamedTuple):
    card: discord.Message
    user: User
    emoji: str


@dataclass
class Missed(Generic[T]):
    found: list[T] = field(default_factory=list)
    fault: Exception | None = None
    """Why there may be more, which a later reading can get."""

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """One that Discord will never hand over is left out."""
        try:
            yield
        except TryLater as error:
            self.fault = error
        except Gone:
            pass
        except Undeliverable as error:
            log.warning("Discord: catching up without %s. %s", name, error)


class History:
    def __init__(self, core: Core, channels: Channels) -> None:
        self._core = core
        self._channels = channels

    def advance(self, room: int, message: int) -> None:
        """Everything in this channel or thread has been heard, up to this message."""
        if message > self._cursor(room):
            remember_cursor(self._core, f"discord.cursor.{room}", str(message))

    def finish(self, watch: Watch) -> None:
        """All that `messages` had to give has been heard."""
        self._core.remember(f"discord.unfinished.{watch.channel}", None)

    async def messages(self, home: Home, watch: Watch) -> Missed[discord.Message]:
        """Those past the cursors, of the channel and all its threads, oldest first."""
        if home.guild and home.guild.unavailable:  # its open threads are unknown
            raise TryLater("The Discord server is unavailable.")
        if not may(home, "read_message_history"):  # Discord would answer with an empty page
            raise Undeliverable("The bot lacks Read Message History there.")
        missed, slots = Missed[discord.Message](), asyncio.Semaphore(CALLS_AT_ONCE)

        async def read_thread(thread: discord.Thread) -> None:
            start = self._start(thread, watch)
            # The cache's last id can lag, so the threads that matter most are read whatever it says.
            if str(thread.id) in watch.threads or (thread.last_message_id or 0) > start:
                async with slots:
                    with missed.part(f"thread {thread.id}"):
                        await _read(thread, start, missed.found, in_thread=True)

        try:
            await _read(home, self._start(home, watch), missed.found)
        except TryLater as error:
            missed.fault = error
        if isinstance(home, discord.TextChannel):
            await asyncio.gather(*map(read_thread, await self._threads(home, watch, missed)))
        missed.found.sort(key=lambda message: message.id)
        return missed

    async def reactions(self, home: Home, watch: Watch) -> Missed[Answer]:
        """The ticks and crosses on open cards. A card gives all of its own or none."""
        missed = Missed[Answer]()

        async def read(card: OpenCard) -> None:
            with missed.part(f"the reactions on card {card.message}"):
                async with _call(CARD_SECONDS):
                    if message := await self._fetch(home, card):
                        missed.found.extend([answer async for answer in _answers(message)])

        await asyncio.gather(*map(read, watch.cards))
        return missed

    def _cursor(self, room: int | str) -> int:
        return int(self._core.recall(f"discord.cursor.{room}") or 0)

    def _start(self, room: Home, watch: Watch) -> int:
        cursor = self._cursor(room.id)
        if watch.since > time.time() and (known := cursor or self._cursor(watch.channel)):
            return known  # the clock was set back, and only a cursor is in Discord's own time
        return max(cursor, discord.utils.time_snowflake(datetime.fromtimestamp(watch.since, UTC)) - 1)

    async def _threads(
        self, home: discord.TextChannel, watch: Watch, missed: Missed[discord.Message]
    ) -> list[discord.Thread]:
        """A session starts with the open threads. One that was archived meanwhile has to be asked for."""
        threads = {thread.id: thread for thread in home.threads}
        # One that was archived before the gap has nothing new. The channel's cursor may pass that point before every
        # thread has been read, so it is kept apart until then.
        key = f"discord.unfinished.{home.id}"
        if (began := self._core.recall(key)) is None:
            self._core.remember(key, began := str(self._start(home, watch)))

        async def fetch(thread: str) -> None:
            with missed.part(f"thread {thread}"):
                async with _call():
                    if (to := await self._channels.find(home, thread)) and to.thread:
                        threads[to.thread.id] = to.thread

        unlisted = [thread for thread in watch.threads if int(thread) not in threads]
        with missed.part(f"the archived threads of #{home.name}"):
            async with _call():
                async for thread in home.archived_threads(limit=None):
                    if thread.archive_timestamp < discord.utils.snowflake_time(int(began)):
                        break
                    threads.setdefault(thread.id, thread)
            unlisted = []
        await asyncio.gather(*map(fetch, unlisted))
        return [thread for thread in threads.values() if not thread.is_private()]

    async def _fetch(self, home: Home, card: OpenCard) -> discord.Message | None:
        for to in await self._channels.candidates(home, card.thread):
            with suppress(discord.NotFound):
                return await to.room.fetch_message(int(card.message))
        return None


@asynccontextmanager
async def _call(seconds: float | None = None, *, in_thread: bool = True) -> AsyncIterator[None]:
    """discord.py would spend half a minute on its own retries, while all that was already read waited."""
    with once():
        async with attempt(seconds or CALL_SECONDS, in_thread=in_thread):
            yield


async def _read(room: Home, start: int, found: list[discord.Message], *, in_thread: bool = False) -> None:
    """Add page after page to `found`, so that a fault loses none of those before it."""
    while True:
        async with _call(in_thread=in_thread):
            page = [one async for one in room.history(limit=PAGE, after=discord.Object(start), oldest_first=True)]
        found += page
        if len(page) < PAGE:
            return
        start = page[-1].id


async def _answers(message: discord.Message) -> AsyncIterator[Answer]:
    for reaction in message.reactions:
        if (emoji := plain_emoji(reaction.emoji)) not in VERDICTS:
            continue
        counts = {
            discord.ReactionType.normal: reaction.normal_count - reaction.me,
            discord.ReactionType.burst: reaction.burst_count,
        }
        for kind in (kind for kind, count in counts.items() if count > 0):
            async for user in reaction.users(type=kind):
                if not user.bot:
                    yield Answer(message, user, emoji)
