"""Handing gestures to the core in each channel's order, and its private replies back."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from decimal import Decimal
from typing import Any

from adapters.slack import richtext
from adapters.slack.api import Json
from adapters.slack.files import Files
from adapters.slack.gestures import Gestures
from adapters.slack.whispers import Whispers
from crows.port import Core, Gesture, Said

Reading = Coroutine[Any, Any, Gesture | None]


class Delivery:
    def __init__(self, core: Core, gestures: Gestures, files: Files, whispers: Whispers) -> None:
        self._core = core
        self._gestures = gestures
        self._files = files
        self._whispers = whispers
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def submit(self, channel: str, reading: Reading, response_url: str | None = None) -> None:
        # Look-ups overlap, but gestures keep their order: the first answer to a card wins, not the best cached.
        read = asyncio.create_task(reading)
        try:
            async with self._turns[channel]:
                if gesture := await read:
                    await self.store(gesture, response_url)
        finally:
            read.cancel()

    async def store(self, gesture: Gesture, response_url: str | None = None) -> None:
        """Out of turn, for what needed a download: a stop must not wait behind one."""
        if reply := await self._core.submit(gesture):
            self._whispers.tell(gesture.place, gesture.person, reply, response_url)

    async def say(self, event: Json) -> None:
        if not (files := richtext.files(event)):
            await self.submit(event["channel"], self._gestures.message(event))
            return
        async with self._turns[event["channel"]]:
            if (said := await self._gestures.message(event)) is None:
                return
            if said.person.guest or not self._core.is_for_flock(said):
                await self.store(said)
                return
        attached, faults = await self._files.read(files)
        if faults:
            self._complain(said, faults)
        if said.text or said.attached or attached:
            await self.store(said.model_copy(update={"files": attached}))

    def _complain(self, said: Said, faults: str) -> None:
        """Once, though a message may be delivered again or read back."""
        key = f"unreadable:{said.place.channel}:{said.person.id}"
        if Decimal(said.message) > Decimal(self._core.recall(key) or 0):
            self._core.remember(key, said.message)
            self._whispers.tell(said.place, said.person, faults)
