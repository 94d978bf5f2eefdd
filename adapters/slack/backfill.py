"""Hearing what was said while the socket was down. Slack promises no replay."""

import asyncio
import math
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from decimal import Decimal

from adapters.slack.answers import Answers
from adapters.slack.api import Api, Json
from adapters.slack.chores import Chores
from adapters.slack.cursors import Cursors
from adapters.slack.delivery import Delivery
from adapters.slack.directory import Directory
from adapters.slack.first_words import FirstWords
from adapters.slack.gestures import MISSED
from adapters.slack.logs import log
from adapters.slack.missed import Search
from adapters.slack.refusals import Refused
from adapters.slack.shown import files_in
from crows.port import Core, TryLater, Watch

PATROL_SECONDS = 10
DOWNLOAD_HEAD_START_SECONDS = 2
BRAKE_SECONDS = 2  # after that, a stop passes the missed messages before it
_HEAD_START_SECONDS = 1  # of the three that Slack waits for an acknowledgement


class Backfill:
    def __init__(
        self, core: Core, api: Api, directory: Directory, answers: Answers, delivery: Delivery, chores: Chores
    ) -> None:
        self._core = core
        self._api = api
        self._directory = directory
        self._answers = answers
        self._delivery = delivery
        self._chores = chores
        self._cursors = Cursors(core)
        self._channels: set[str] = set()  # the nests, and wherever somebody has acted since
        self._reading: dict[str, asyncio.Task[None]] = {}
        self._refused: set[str] = set()
        self._heard: defaultdict[str, set[str]] = defaultdict(set)  # in each gap that is still open
        self._hurried: defaultdict[str, set[str]] = defaultdict(set)  # the same, of those heard as a guest's
        self._first_words = FirstWords(core, api)
        self._directs: dict[str, Watch] = {}  # those that were no nests when the socket opened, until they are read
        self._reading_directs = asyncio.create_task(self._read_directs())
        self._patrol = asyncio.create_task(self._keep_watch())

    def begin(self) -> None:
        """Called on each hello, and so before any event of the new socket."""
        nests = {watch.channel: None for watch in self._core.watched()}
        self._channels.update(nests)
        for channel in nests:
            self._cursors.gaps[channel] += 1
            self._start(channel)
        self._first_words.begin(set(nests))
        self._start_directs()

    def behind(self, *, connected: bool) -> set[str]:
        return (self._cursors.gaps.keys() if connected else self._channels) - self._refused

    @asynccontextmanager
    async def live(self, channel: str, message: str | None = None) -> AsyncIterator[None]:
        """Around the storing of a live gesture. It waits a moment, so that a missed stop is not after the resume."""
        self._channels.add(channel)
        with self._cursors.hearing(channel, message):
            self._note_direct(channel)
            if self._cursors.gaps[channel]:
                await asyncio.wait([self._start(channel)], timeout=_HEAD_START_SECONDS)
            yield

    async def wait_for_nests(self, seconds: float) -> None:
        if reading := [task for channel, task in self._reading.items() if channel not in self._directs]:
            await asyncio.wait(reading, timeout=seconds)

    async def flush(self) -> None:
        await asyncio.wait([self._reading_directs, *self._reading.values()])

    async def close(self) -> None:
        for task in (tasks := [self._patrol, self._reading_directs, *self._reading.values()]):
            task.cancel()
        await asyncio.wait(tasks)

    def _start(self, channel: str) -> asyncio.Task[None]:
        if channel not in self._reading or self._reading[channel].done():
            self._reading[channel] = asyncio.create_task(self._catch_up(channel))
        return self._reading[channel]

    def _start_directs(self) -> None:
        if self._reading_directs.done():
            self._reading_directs = asyncio.create_task(self._read_directs())

    def _note_direct(self, channel: str) -> None:
        if watch := self._first_words.claim(channel):
            self._directs[channel] = watch
            self._cursors.gaps[channel] += 1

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
            for channel in (behind := self.behind(connected=True)):
                self._start(channel)
            self._start_directs()
            try:
                watched = [watch for watch in self._core.watched() if watch.cards]
                await asyncio.gather(*(self._answers.look_again(one, behind=one.channel in behind) for one in watched))
            except Exception:
                log.exception("Open cards were not checked for reactions.")

    async def _catch_up(self, channel: str) -> None:
        try:
            while gaps := self._cursors.gaps[channel]:
                nests = (watch for watch in self._core.watched() if watch.channel == channel)
                watch = self._directs.get(channel) or next(nests, None)
                self._cursors.close_gap(channel, gaps, await self._read(watch) if watch else Decimal(0))
            self._heard.pop(channel, None)
            self._refused.discard(channel)
            self._directs.pop(channel, None)
            self._hurried.pop(channel, None)
        except Refused as error:  # tried again when somebody acts there
            if channel not in self._refused:
                log.warning("%s. What was missed in %s cannot be read.", error, channel)
            self._refused.add(channel)
        except Exception as error:
            self._refused.discard(channel)
            expected = isinstance(error, TryLater)
            log.warning("%s. What was missed in %s will be read shortly.", error, channel, exc_info=not expected)

    async def _read(self, watch: Watch) -> Decimal:
        """Return the time up to which every message was found."""
        # Reactions have no time. Where answers conflict, the order that carries nothing out is taken.
        noes, ayes = await self._answers.find(watch.channel, watch.cards)
        await self._answers.deliver(watch.channel, noes)
        search = Search(self._api, watch, *self._cursors.start_of(watch))
        marks = {"channel": watch.channel, MISSED: True}
        async with aclosing(search.batches()) as batches:
            faults = [await self._hear_all(watch.channel, [one | marks for one in batch]) async for batch in batches]
        if fault := next(filter(None, faults), None):
            raise fault
        await self._answers.deliver(watch.channel, ayes)
        return search.newest

    async def _hear_all(self, channel: str, messages: list[Json]) -> Exception | None:
        """Return what kept any of them back. One that cannot be heard holds up no other."""

        def is_new(message: Json) -> bool:
            return message["ts"] not in self._heard[channel] and not self._cursors.is_heard(channel, message["ts"])

        waiting, fault, brake_at = deque(messages), None, time.monotonic() + BRAKE_SECONDS
        while waiting:
            if time.monotonic() > brake_at:  # each new speaker costs a look-up, and the work goes on meanwhile
                waiting, brake_at = deque(sorted(waiting, key=self._delivery.is_stop, reverse=True)), math.inf
            if not is_new(message := waiting.popleft()):
                continue
            try:
                await self._directory.account(message["user"], sure=True)
                await self._hear_briefly(channel, message)
            except TryLater as error:
                await self._hurry(channel, list(filter(is_new, (message, *waiting))))
                return error
            except Exception as error:
                fault = error
        return fault

    async def _hear_briefly(self, channel: str, message: Json) -> None:
        """A quick download keeps its place, but nothing waits for a slow one."""
        if not files_in(message):
            await self._hear(channel, message)
            return
        loading = self._chores.start(self._hear(channel, message), "A missed message will be read again.")
        await asyncio.wait([loading], timeout=DOWNLOAD_HEAD_START_SECONDS)
        if loading.done():
            loading.result()

    async def _hear(self, channel: str, message: Json) -> None:
        with self._cursors.hearing(channel, message["ts"]):
            await self._delivery.say(message)
        self._heard[channel].add(message["ts"])

    async def _hurry(self, channel: str, messages: list[Json]) -> None:
        """Let a stop through while Slack will not say who anybody is. All of them are heard again, in order, later."""
        for message in messages:
            if message["ts"] not in self._hurried[channel]:
                await self._delivery.say_as_guest(message)
                self._hurried[channel].add(message["ts"])
