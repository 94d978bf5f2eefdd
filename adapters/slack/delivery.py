"""Handing gestures to the core in each channel's order, and its private replies back."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from adapters.slack.api import Json
from adapters.slack.canvas_links import with_names
from adapters.slack.directory import Directory
from adapters.slack.downloads import Downloads
from adapters.slack.gestures import Gestures, key_of
from adapters.slack.shown import files_in
from adapters.slack.whispers import Whispers
from crows.port import Commanded, Core, Gesture, Handed, Invited, Said, is_stop

Reading = Coroutine[Any, Any, Gesture | None]
Answer = Callable[[Gesture, str | None], None]
"""Called once a gesture is stored, with any private reply."""

_LOADS_KEPT = 1_000
_UNIDENTIFIED = "Slack did not tell me who you are just now, so that was not done. Please try again."


@dataclass
class _Load:
    """One gesture's files, over all its deliveries. Slack delivers again whatever took it over three seconds."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    stored: bool = False
    retracted: bool = False


class Delivery:
    def __init__(
        self, core: Core, directory: Directory, gestures: Gestures, downloads: Downloads, whispers: Whispers
    ) -> None:
        self._core = core
        self._directory = directory
        self._gestures = gestures
        self._downloads = downloads
        self._whispers = whispers
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._loads: defaultdict[tuple[str, str], _Load] = defaultdict(_Load)

    async def submit(self, channel: str, reading: Reading, answer: Answer | None = None) -> None:
        # Look-ups overlap, but gestures keep their order: the first answer to a card wins, not the best cached.
        read = asyncio.create_task(reading)
        try:
            async with self._turns[channel]:
                if gesture := await read:
                    await self._store(gesture, answer)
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

    def is_stop(self, event: Json) -> bool:
        return is_stop(self._core, self._gestures.bare(event.get("text", "")))

    async def say_as_guest(self, event: Json) -> None:
        """With no reply, since the writer is probably no guest."""
        await self.submit(event["channel"], self._gestures.unidentified(event), lambda gesture, reply: None)

    async def say_again(self, channel: str, before: Json, after: Json) -> None:
        """Hear an edited message, if it was the edit that made it call on the flock."""
        old, new = [await self._gestures.message(after | one | {"channel": channel}) for one in (_words(before), {})]
        if old and new and self._core.is_for_flock(new) and not self._core.is_for_flock(old):
            await self.say(after | {"channel": channel})

    async def retract(self, channel: str, message: str, before: Json) -> None:
        await self.submit(channel, self._gestures.retraction(channel, message, before))
        if load := self._loads.get((channel, key_of(message))):
            load.retracted = True  # or a question whose files are still coming would be stored after its deletion

    def privately(self, response_url: str | None = None) -> Answer:
        def answer(gesture: Gesture, reply: str | None) -> None:
            if reply:
                self._whispers.reply(gesture.place, gesture.person, reply, response_url)

        return answer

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
                files = [] if gesture.person.guest else files
                taken = await self._downloads.take_all(files, gesture.place.channel)
                text = with_names(gesture.text, {file["id"]: one.name for file, one in zip(files, taken, strict=True)})
                if refusable and taken and not text.strip() and all(file.fault for file in taken):
                    return "\n".join(f"I could not read {file.name}. {file.fault}" for file in taken)
                if not load.retracted:
                    whole = gesture.model_copy(update={"text": text, "files": taken})
                    await self._store(whole, self.privately(response_url))
                load.stored = True
        return ""

    async def _store(self, gesture: Gesture, answer: Answer | None = None) -> None:
        if barred := self._directory.barred(gesture.place, reply=not isinstance(gesture, Commanded | Handed | Invited)):
            gesture = gesture.model_copy(update={"barred": barred})
        reply, words = await self._core.submit(gesture), getattr(gesture, "text", "")
        said = getattr(gesture, "action", words)
        if reply and self._directory.is_unidentified(gesture.person) and not is_stop(self._core, said):
            reply = _UNIDENTIFIED + (f"\n\nYou wrote:\n\n{words}" if isinstance(gesture, Commanded | Handed) else "")
        (answer or self.privately())(gesture, reply)


def _words(message: Json) -> Json:
    return {"text": message.get("text", ""), "blocks": message.get("blocks")}
