"""Calls to Slack that nobody waits for."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from adapters.slack.logs import log
from crows.port import TryLater, Undeliverable

_FAREWELL_SECONDS = 3


class Chores:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None], loss: str) -> asyncio.Task[None]:
        """`loss` tells the log what a failure cost."""

        def finish(task: asyncio.Task[None]) -> None:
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
