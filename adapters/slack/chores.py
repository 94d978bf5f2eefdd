"""Work that goes on with nobody waiting for it."""

import asyncio
from collections.abc import Coroutine, Hashable
from contextlib import suppress
from typing import Any, TypeVar

from adapters.slack.logs import log
from crows.port import TryLater, Undeliverable

T = TypeVar("T")

_FAREWELL_SECONDS = 3


class Chores:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._last_in: dict[Hashable, asyncio.Task[Any]] = {}

    def start(self, work: Coroutine[Any, Any, T], loss: str, *, lane: Hashable = None) -> asyncio.Task[T]:
        """`loss` tells the log what a failure cost. The chores of one `lane` run one after the other."""
        previous = self._last_in.get(lane)

        async def in_turn() -> T:
            if previous:
                await asyncio.wait([previous])
            return await work

        def finish(task: asyncio.Task[T]) -> None:
            work.close()  # it may have been cancelled before its turn
            self._tasks.discard(task)
            if self._last_in.get(lane) is task:
                del self._last_in[lane]
            if not task.cancelled() and (error := task.exception()):
                expected = isinstance(error, TryLater | Undeliverable)
                log.warning("%s. %s", error, loss, exc_info=None if expected else error)

        task = asyncio.create_task(in_turn())
        self._tasks.add(task)
        if lane is not None:
            self._last_in[lane] = task
        task.add_done_callback(finish)
        return task

    async def flush(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:  # one may start another
                    await asyncio.wait(self._tasks)

    async def close(self) -> None:
        await self.flush(_FAREWELL_SECONDS)
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
