"""The pace of calls to one endpoint. All of them pause and slow together when it objects, and speed up again."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar

from crows.clock import Clock
from crows.models.errors import Busy, Passing, Postponed

_LONGEST_NAP = 10
"""A pause of more seconds is not waited out in memory."""
_LONGEST_NAP_ONCE_PAID = 120
_LONGEST_PAUSE = 30
_FORGIVEN_AFTER = 300
_LEAST_GAP = 0.25

has_paid = ContextVar("has_paid", default=False)
"""Whether this task has had an answer. Starting its job again would pay for that again, so it waits longer."""


class Pace:
    def __init__(self, clock: Clock, most: int, on_wait: Callable[[], None] = lambda: None) -> None:
        self.most = most
        """How many calls may be in flight while all is well."""
        self.waiting: set[asyncio.Task[object] | None] = set()
        """The tasks that wait for their turn."""
        self._clock, self._on_wait = clock, on_wait
        self._line, self._freed = asyncio.Lock(), asyncio.Event()
        self._flying = 0
        self._width = float(most)
        """How many calls may be in flight just now."""
        self._gap = self._next_at = self._slept_to = self._slowed_at = self._seen = self._set_back = 0.0
        self._trouble: Busy | None = None
        """What has gone wrong since the last answer."""
        self._trouble_since = 0.0
        self._pauses = self._pauses_running = 0
        self._limits: dict[asyncio.Timeout, tuple[float, int]] = {}

    @property
    def _now(self) -> float:
        """A time that never goes back, so that no pause outlasts a clock that does."""
        now = self._clock.now()
        self._set_back, self._seen = self._set_back + max(0, self._seen - now), now
        return max(now + self._set_back, self._slept_to)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a call may go, and learn from how it went. Raises `Postponed` where the wait would be long."""
        await self._wait()
        pauses = self._pauses
        try:
            yield
        except Busy as error:
            if pauses == self._pauses:  # or it left before the last pause, and brings no news
                self._slow_down(error)
            self._next_at = max(self._next_at, self._now + (error.after or 0))
            raise
        else:
            has_paid.set(True)
            if pauses == self._pauses:
                self._speed_up()
        finally:
            self._flying -= 1
            self._freed.set()

    @asynccontextmanager
    async def limit(self, seconds: float) -> AsyncIterator[None]:
        """Time a call. Its time starts anew when one ahead of it ends, since a server may take them one by one."""
        running = asyncio.get_running_loop()
        began = running.time()
        try:
            async with asyncio.timeout(seconds) as own:
                self._limits[own] = seconds, self._flying + self.most // 2
                try:
                    yield
                finally:
                    del self._limits[own]
        finally:
            if running.time() - began >= seconds:  # it timed out, or would have: fewer at once get through sooner
                self._narrow()
        for other, (allowed, renewals) in self._limits.items():
            if renewals and not other.expired():
                self._limits[other] = allowed, renewals - 1
                other.reschedule(running.time() + allowed)

    def postpone(self, error: Busy, least: float = 1) -> Postponed:
        lasted = self._now - self._trouble_since if self._trouble else 0
        return Postponed(error, max(self._next_at - self._now, least), lasted)

    async def _wait(self) -> None:
        task = asyncio.current_task()
        self._check_wait_is_short()
        if self._line.locked() or not self._has_room or self._next_at > self._now:
            self.waiting.add(task)
            self._on_wait()
        try:
            async with self._line:
                while not self._has_room or self._next_at > self._now:
                    self._check_wait_is_short()
                    if (until := self._next_at) > self._now:
                        await self._clock.sleep(until - self._now)
                        self._slept_to = max(self._slept_to, until)
                    else:
                        self._freed.clear()
                        await self._freed.wait()
                if self._now - self._slowed_at > _FORGIVEN_AFTER:
                    self._gap, self._width = 0, self.most
                self._flying += 1
                self._next_at = self._now + self._gap if self._gap else 0
        finally:
            self.waiting.discard(task)

    def _check_wait_is_short(self) -> None:
        if self._trouble and self._next_at - self._now > (_LONGEST_NAP_ONCE_PAID if has_paid.get() else _LONGEST_NAP):
            raise self.postpone(self._trouble)

    @property
    def _has_room(self) -> bool:
        return self._flying < min(int(self._width), self.most)

    def _narrow(self) -> None:
        self._width, self._slowed_at = max(1, min(self._width, self._flying + 1) // 2), self._now

    def _slow_down(self, error: Busy) -> None:
        if self._trouble is None:  # a limit that outlasts the first pause says nothing more about the rate
            self._gap = min(max(self._gap * 1.5, _LEAST_GAP), _LONGEST_NAP)
            self._trouble_since = self._now
        self._trouble = error
        self._narrow()
        pause = min(2 ** min(self._pauses_running, 10), _LONGEST_PAUSE) if error.after is None else error.after
        self._next_at = self._now + pause + random.uniform(0.05, 0.25)
        self._pauses, self._pauses_running = self._pauses + 1, self._pauses_running + 1

    def _speed_up(self) -> None:
        self._pauses_running = 0
        self._trouble = None if self._next_at - self._now <= _LONGEST_NAP else self._trouble
        self._gap = self._gap * 0.95 if self._gap > _LEAST_GAP / 4 else 0
        self._width = min(self._width + 1 / self._width, self.most)


class Downtime:
    """Whether one model is down, and until when it is left alone. Others at its address may be well."""

    def __init__(self, clock: Clock) -> None:
        self.cause: Passing | None = None
        self.checking = asyncio.Lock()
        """Held by the one call that finds out."""
        self._clock = clock
        self._since = self._until = 0.0

    def note(self, error: Passing) -> Postponed:
        """Mark the model as down. The longer it has been down, the later the next try."""
        now = self._clock.now()
        self._since, self.cause = self._since if self.cause else now, error
        self._until = now + max(min(max((now - self._since) / 2, 10), 60), error.after or 0)
        return Postponed(error, self._until - now, now - self._since)

    def check_is_due(self) -> None:
        """Raise `Postponed` if the model is down, and it is too early for the next try."""
        now = self._clock.now()
        if self.cause and self._since <= now < self._until:
            raise Postponed(self.cause, self._until - now, now - self._since)
