"""A `stop` passes whatever holds up its nest's other messages.

One that has passed is heard again in its turn, which moves the cursor. Its key makes it count once.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress

import discord

from adapters.discord.files import files_of
from adapters.discord.mentions import without_mentions
from adapters.discord.messages import is_spoken
from crows.port import Core, TryLater, is_stop

Hear = Callable[[discord.Message], Awaitable[None]]


class Brakes:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._waiting: defaultdict[str, set[int]] = defaultdict(set)

    @property
    def stopping(self) -> set[str]:
        """The nests in which a stop has arrived, and is not submitted yet."""
        return {nest for nest, waiting in self._waiting.items() if waiting}

    def is_stop(self, message: discord.Message) -> bool:
        return is_spoken(message) and not files_of(message) and is_stop(self._core, without_mentions(message.content))

    def note_heard(self, nest: str, message: discord.Message) -> None:
        self._waiting[nest].discard(message.id)

    @asynccontextmanager
    async def in_line(
        self, nest: str, messages: Iterable[discord.Message], hear: Hear, seconds: float
    ) -> AsyncIterator[None]:
        """Give `hear` the stops among these messages, if the block has not got to them in so many seconds."""
        stops = {message.id: message for message in messages if self.is_stop(message)}
        self._waiting[nest].update(stops)
        passes = [asyncio.create_task(self._pass(nest, stops.values(), hear, seconds))] if stops else []
        try:
            yield
        finally:
            self._waiting[nest].difference_update(stops)
            for task in passes:
                task.cancel()
            await asyncio.gather(*passes, return_exceptions=True)

    async def _pass(self, nest: str, stops: Iterable[discord.Message], hear: Hear, seconds: float) -> None:
        await asyncio.sleep(seconds)
        for stop in stops:
            if stop.id in self._waiting[nest]:
                with suppress(TryLater):
                    await hear(stop)
