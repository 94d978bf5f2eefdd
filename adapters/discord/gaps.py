"""Which nests may have missed something, and when each is read again."""

import asyncio
import logging
from collections.abc import Callable, Iterable

from crows.port import TryLater, Undeliverable

log = logging.getLogger(__name__)


class Gaps:
    def __init__(self, retry: Callable[[str], None]) -> None:
        self._retry = retry
        self._open: set[str] = set()
        self._behind: set[str] = set()  # not those that lack only reactions, or that cannot be read
        self._unreadable: set[str] = set()
        self._cut_off: set[str] = set()
        self._resting: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._warned: dict[str, str] = {}

    def __contains__(self, nest: str) -> bool:
        return nest in self._open

    @property
    def nests(self) -> list[str]:
        return list(self._open)

    @property
    def behind(self) -> set[str]:
        return self._behind | (self._cut_off - self._unreadable)

    def cut_off(self, nests: Iterable[str]) -> None:
        """The gateway is down for these nests, and for no others."""
        self._cut_off = set(nests)

    def open(self, nest: str) -> None:
        self._open.add(nest)
        self._behind.add(nest)
        self._resting.discard(nest)

    def take(self, nest: str) -> bool:
        """Whether to read the nest now. `settle` has to follow."""
        is_due = nest in self._open and nest not in self._resting
        if is_due:
            self._open.discard(nest)  # before the reading, because a session that begins meanwhile opens a new gap
        return is_due

    def settle(self, nest: str, fault: Exception | None, *, behind: bool) -> None:
        """A reading has ended. `behind` says that it left messages which a later one may get."""
        if not behind and nest not in self._open:
            self._behind.discard(nest)
        self._unreadable.discard(nest)
        if fault is None:
            self._warned.pop(nest, None)
            return
        self._open.add(nest)
        if isinstance(fault, Undeliverable):
            self._unreadable.add(nest)
        if self._warned.get(nest) != str(fault):
            self._warned[nest] = str(fault)
            trace = None if isinstance(fault, TryLater | Undeliverable) else fault
            holds = ", so nothing outward starts there" if behind else ""
            log.warning("Discord: cannot catch up in channel %s yet%s. %s", nest, holds, fault, exc_info=trace)

    def retry_in(self, nest: str, seconds: float, *, rest: bool = False) -> None:
        """The nest's next event tries sooner, unless it is to `rest`: each would wait for the same slow call."""
        if earlier := self._timers.get(nest):
            earlier.cancel()
        if rest:
            self._resting.add(nest)
        self._timers[nest] = asyncio.get_running_loop().call_later(seconds, self._wake, nest)

    def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()

    def _wake(self, nest: str) -> None:
        self._resting.discard(nest)
        self._retry(nest)
