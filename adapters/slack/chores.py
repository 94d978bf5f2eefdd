"""Work that goes on with nobody waiting for it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from adapters.slack.logs import log
from crows.port import TryLater, Undeliverable

T = TypeVar("T")

_FAREWELL_SECONDS = 3


class Chores:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T], loss: str) -> asyncio.Task[T]:
        """`loss` tells the log what a failure cost."""

        def finish(task: asyncio.Task[T]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                expected = isinstance(error, TryLater | Undeliverable)
                log.warning("%s. %s", error, loss, exc_info=None if expected else error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finish)
        return task

    async def flush(self, seconds: float | None = None) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    async def close(self) -> None:
        await self.flush(_FAREWELL_SECONDS)
        for task in self._tasks:
            task.cancel()
        await self.flush()
