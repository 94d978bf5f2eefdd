"""Handing gestures to the core in each channel's order, and its private replies back."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any

from adapters.slack.api import Json
from adapters.slack.downloads import Downloads
from adapters.slack.gestures import Gestures
from adapters.slack.shown import files_in
from adapters.slack.whispers import Whispers
from crows.port import Core, Gesture, Handed, Said

Reading = Coroutine[Any, Any, Gesture | None]

_LOADS_KEPT = 1_000


@dataclass
class _Load:
    """One gesture's files, over all its deliveries. Slack delivers again whatever took it over three seconds."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    stored: bool = False


class Delivery:
    def __init__(self, core: Core, gestures: Gestures, downloads: Downloads, whispers: Whispers) -> None:
        self._core = core
        self._gestures = gestures
        self._downloads = downloads
        self._whispers = whispers
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._loads: defaultdict[tuple[str, str], _Load] = defaultdict(_Load)

    async def submit(self, channel: str, reading: Reading, response_url: str | None = None) -> None:
        # Look-ups overlap, but gestures keep their order: the first answer to a card wins, not the best cached.
        read = asyncio.create_task(reading)
        try:
            async with self._turns[channel]:
                if gesture := await read:
                    await self._store(gesture, response_url)
        finally:
            read.cancel()

    async def say(self, event: Json) -> None:
        if not (files := files_in(event)):
            await self.submit(event["channel"], self._gestures.message(event))
            return
        async with self._turns[event["channel"]]:
            if (said := await self._gestures.message(event)) is None:
                return
            if said.person.guest or not self._core.is_for_flock(said):
                await self._store(said)
                return
        await self.carry(said, files)

    async def carry(
        self, gesture: Said | Handed, files: list[Json], response_url: str | None = None, *, refusable: bool = False
    ) -> str:
        """Store a gesture with its files, out of turn: a stop must not wait behind a download.

        Where it is refusable and nothing in it can be read, say why instead.
        """
        load = self._loads[gesture.place.channel, gesture.key]
        if len(self._loads) > _LOADS_KEPT:
            del self._loads[next(iter(self._loads))]
        async with load.turn:
            if not load.stored:
                taken = await self._downloads.take_all([] if gesture.person.guest else files)
                if refusable and taken and not gesture.text.strip() and all(file.fault for file in taken):
                    return "\n".join(f"I could not read {file.name}. {file.fault}" for file in taken)
                await self._store(gesture.model_copy(update={"files": taken}), response_url)
                load.stored = True
        return ""

    async def _store(self, gesture: Gesture, response_url: str | None = None) -> None:
        if reply := await self._core.submit(gesture):
            self._whispers.tell(gesture.place, gesture.person, reply, response_url)
