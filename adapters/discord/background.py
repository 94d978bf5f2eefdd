"""Work that nothing essential waits for, and that ends with the connection."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")

HEAD_START_SECONDS = 1


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def keep(self, task: asyncio.Task[T]) -> asyncio.Task[T]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Wait a moment for it, which keeps things in order while Discord is well, and then go on beside it."""
        task = self.keep(asyncio.create_task(work, name="discord background"))
        task.add_done_callback(_log_failure)
        await asyncio.wait([task], timeout=HEAD_START_SECONDS)
        return task

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


def _log_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("Discord: something went wrong inside crows.", exc_info=error)
