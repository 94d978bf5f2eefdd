"""Do something every so often, by the monotonic clock. A schedule of dates falls silent when the clock is set back."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)


async def every(seconds: float, act: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await act()
        except Exception:
            log.exception("The %s failed, and is tried again.", act.__name__)
