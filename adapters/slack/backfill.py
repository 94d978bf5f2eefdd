"""Reading what was said while the socket was down. Slack promises no replay."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal

from adapters.slack.api import Api, Json, Refused, Vanished
from adapters.slack.cursors import Cursors
from adapters.slack.delivery import Delivery
from adapters.slack.directory import Directory
from adapters.slack.first_words import FirstWords
from adapters.slack.gestures import Gestures, is_written, verdict
from adapters.slack.logs import log
from adapters.slack.shown import files_in
from adapters.slack.threads import Threads
from crows.port import Core, OpenCard, TryLater, Watch

PATROL_SECONDS = 10
DOWNLOAD_HEAD_START_SECONDS = 2
_LAST_LOOK_SECONDS = 25
_OLDER_PARENTS = 200  # how far behind the cursor to look for a message with new replies
_HEAD_START_SECONDS = 1  # of the three that Slack waits for an acknowledgement
_DIRECTS = "first direct messages"  # the one reading that is not of a channel

Answer = tuple[str, str, str]  # message, user, emoji


class Backfill:
    def __init__(
        self, core: Core, api: Api, directory: Directory, threads: Threads, gestures: Gestures, delivery: Delivery
    ) -> None:
        self._core = core
        self._api = api
        self._directory = directory
        self._threads = threads
        self._gestures = gestures
        self._delivery = delivery
        self.cursors = Cursors(core)
        self._reading: dict[str, asyncio.Task[None]] = {}
        self._refused: set[str] = set()
        self._first_words = FirstWords(core, api)
        self._directs: dict[str, Watch] = {}  # those that were no nests when the socket opened, until they are read
        self._patrol = asyncio.create_task(self._keep_watch())

    def begin(self) -> None:
        """Called on each hello, and so before any event of the new socket."""
        self._threads.doubt()
        nests = [watch.channel for watch in self._core.watched()]
        for channel in nests:
            self.cursors.gaps[channel] += 1
            self._start(channel)
        self._first_words.begin(set(nests))
        self._start_directs()

    @asynccontextmanager
    async def live(self, channel: str, message: str | None = None) -> AsyncIterator[None]:
        """Around the storing of a live gesture. It waits a moment, so that a missed stop is not after the resume."""
        with self.cursors.hearing(channel, message):
            self._note_direct(channel)
            if self.cursors.gaps[channel]:
                await asyncio.wait([self._start(channel)], timeout=_HEAD_START_SECONDS)
            yield

    async def flush(self, seconds: float | None = None) -> None:
        if reading := [task for task in self._reading.values() if not task.done()]:
            await asyncio.wait(reading, timeout=seconds)

    async def close(self) -> None:
        for task in (tasks := [self._patrol, *self._reading.values()]):
            task.cancel()
        await asyncio.wait(tasks)

    def _start(self, channel: str) -> asyncio.Task[None]:
        if channel not in self._reading or self._reading[channel].done():
            self._reading[channel] = asyncio.create_task(self._catch_up(channel))
        return self._reading[channel]

    def _start_directs(self) -> None:
        if _DIRECTS not in self._reading or self._reading[_DIRECTS].done():
            self._reading[_DIRECTS] = asyncio.create_task(self._read_directs())

    def _note_direct(self, channel: str) -> None:
        if watch := self._first_words.claim(channel):
            self._directs[channel] = watch
            self.cursors.gaps[channel] += 1

    async def _read_directs(self) -> None:
        """One at a time, since there may be hundreds, and the nests need the same rate limit."""
        try:
            while greeted := self._first_words.greeted:
                async for channel in self._first_words.channels():
                    self._note_direct(channel)
                    if channel in self._directs:
                        await asyncio.wait([self._start(channel)])
                if self._directs.keys() - self._refused:
                    return  # the patrol tries again
                self._first_words.finish(greeted)
        except Refused as error:
            log.warning("%s. First direct messages that were missed cannot be read.", error)
            self._first_words.greeted = None
        except TryLater as error:
            log.warning("%s. First direct messages that were missed will be read shortly.", error)

    async def _keep_watch(self) -> None:
        while True:
            await asyncio.sleep(PATROL_SECONDS)
            for channel in self.cursors.gaps.keys() - self._refused:
                self._start(channel)
            self._start_directs()
            try:
                await asyncio.gather(*map(self._look_last, self._core.watched()))
            except Exception:
                log.exception("Open cards were not checked for reactions.")

    async def _look_last(self, watch: Watch) -> None:
        """A socket can be dead in silence, and a reaction that is first seen after the deadline is late."""
        closing = [card for card in watch.cards if 0 < card.deadline - time.time() <= _LAST_LOOK_SECONDS]
        try:
            noes, ayes = await self._find_answers(watch.channel, closing)
            await self._deliver_answers(watch.channel, noes + ayes)
        except (TryLater, Refused) as error:
            log.warning("%s. A card in %s was not checked for reactions.", error, watch.name or watch.channel)

    async def _catch_up(self, channel: str) -> None:
        try:
            while gaps := self.cursors.gaps[channel]:
                nests = (watch for watch in self._core.watched() if watch.channel == channel)
                watch = self._directs.get(channel) or next(nests, None)
                self.cursors.close_gap(channel, gaps, await self._read(watch) if watch else Decimal(0))
            self._refused.discard(channel)
            self._directs.pop(channel, None)
        except Refused as error:  # tried again when somebody acts there
            if channel not in self._refused:
                log.warning("%s. What was missed in %s cannot be read.", error, channel)
            self._refused.add(channel)
        except Exception as error:
            self._refused.discard(channel)
            expected = isinstance(error, TryLater)
            log.warning("%s. What was missed in %s will be read shortly.", error, channel, exc_info=not expected)

    async def _read(self, watch: Watch) -> Decimal:
        missed, newest = await self._find_messages(watch)
        # Reactions have no time. Where answers conflict, the order that carries nothing out is taken.
        noes, ayes = await self._find_answers(watch.channel, list(watch.cards))
        await self._deliver_answers(watch.channel, noes)
        loading: list[asyncio.Task[None]] = []
        try:
            for message in missed:
                if self.cursors.is_heard(watch.channel, message["ts"]):
                    continue
                await self._directory.account(message["user"], patient=True)
                if files_in(message):  # a quick download keeps its place, but a stop does not wait for a slow one
                    loading.append(asyncio.create_task(self._hear(watch.channel, message)))
                    await asyncio.wait(loading[-1:], timeout=DOWNLOAD_HEAD_START_SECONDS)
                else:
                    await self._hear(watch.channel, message)
            await self._deliver_answers(watch.channel, ayes)
            await asyncio.gather(*loading)
        finally:
            for task in loading:
                task.cancel()
        return newest

    async def _hear(self, channel: str, message: Json) -> None:
        await self._delivery.say(message | {"channel": channel})
        self.cursors.note(channel, message["ts"])

    async def _find_messages(self, watch: Watch) -> tuple[list[Json], Decimal]:
        """People's messages since the cursor, oldest first, and the time up to which that is all of them."""
        floor, cursor = self.cursors.start_of(watch)
        found: dict[Decimal, Json] = {}
        threads = dict.fromkeys(watch.threads, True)
        newest, older = cursor, 0
        async for message in self._api.messages(watch.channel, after=floor, patient=True):
            found[written := Decimal(message["ts"])] = message
            replied = Decimal(message.get("latest_reply", 0))
            # Only history moves the cursor: a reply that is read later may be newer than a message that is not.
            newest = max(newest, written, replied)
            if replied or message.get("reply_count"):
                threads[message["ts"]] = not replied or replied > cursor
            if (older := older + (written <= cursor)) == _OLDER_PARENTS:
                break
        for thread in [thread for thread, unread in threads.items() if unread]:
            try:
                async for message in self._api.messages(watch.channel, thread, cursor, patient=True):
                    found[Decimal(message["ts"])] = message
            except Vanished:
                continue
        return [found[at] for at in sorted(found) if at > cursor and is_written(found[at])], newest

    async def _find_answers(self, channel: str, cards: list[OpenCard]) -> tuple[list[Answer], list[Answer]]:
        noes: list[Answer] = []
        ayes: list[Answer] = []
        for card in cards:
            self._threads.note(channel, card.message, card.thread)
            arguments = {"channel": channel, "timestamp": card.message, "full": True}
            try:
                answer = await self._api.call("reactions.get", arguments, patient=True)
            except Vanished:
                self._threads.forget(channel, card.message)
                continue
            for reaction in answer["message"].get("reactions", ()):
                if (yes := verdict(reaction["name"])) is not None:
                    (ayes if yes else noes).extend((card.message, user, reaction["name"]) for user in reaction["users"])
        return noes, ayes

    async def _deliver_answers(self, channel: str, answers: list[Answer]) -> None:
        for message, user, emoji in answers:
            await self._delivery.submit(channel, self._gestures.reaction(channel, message, user, emoji, patient=True))
