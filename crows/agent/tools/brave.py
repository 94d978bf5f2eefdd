"""Brave Search's rate limits: one pace for all searches, read from the headers of its answers."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable

import httpx

from crows.agent.tools.tool import ToolError
from crows.clock import Clock
from crows.wording import count

_TRIES = 4
_LONGEST_WAIT = 60
_DAY = 86_400


class BravePace:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turn = asyncio.Lock()
        self._free_at = 0.0

    async def send(self, request: Callable[[], Awaitable[httpx.Response]]) -> httpx.Response:
        """Send a request once the plan has room for it, and again after a 429. Raises `ToolError` if it has none."""
        async with self._turn:
            for _ in range(_TRIES):
                if 0 < (early := self._free_at - self._clock.now()) <= _LONGEST_WAIT + 1:  # or the clock went back
                    await self._clock.sleep(early)
                response = await request()
                refused, wait = response.status_code == 429, _seconds_until_room(response.headers)
                # A long wait is not kept: the owner may change the plan, and a refused request costs nothing.
                self._free_at = self._clock.now() + max(wait if wait <= _LONGEST_WAIT else 1, refused)
                if response.status_code == 402 or (refused and (wait > _LONGEST_WAIT or _names_quota(response))):
                    raise ToolError(_describe_spent(wait))
                if not refused:
                    return response
        raise ToolError(f"Brave Search said {_TRIES} times to slow down. Another program may be using BRAVE_API_KEY.")


def _seconds_until_room(headers: httpx.Headers) -> int:
    """How long to wait. Each header is like "1, 2000", for the second and the month. A limit of 0 is no limit."""
    columns = (
        re.findall(r"\d{1,12}", headers.get(f"X-RateLimit-{name}", "")) for name in ("Limit", "Remaining", "Reset")
    )
    windows = zip(*(map(int, column) for column in columns), strict=False)
    return max((max(reset, 1) for limit, left, reset in windows if limit and not left), default=0)


def _names_quota(response: httpx.Response) -> bool:
    return '"QUOTA_LIMITED"' in response.text


def _describe_spent(wait: int) -> str:
    days = math.ceil(wait / _DAY)
    renewal = f" It renews within {count(days, 'day')}." if wait > _LONGEST_WAIT else ""
    return (
        f"Brave Search's monthly quota is spent.{renewal} To search sooner, change the key's plan or set web.searxng."
    )
