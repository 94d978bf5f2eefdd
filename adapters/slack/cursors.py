"""How far each channel has been heard: no message at or before its cursor is missing."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from crows.port import Core, Watch, remember_cursor

_OVERLAP_SECONDS = 5  # events arrive out of order, so one says little about those just before it
_HEARD_KEPT = 200
_LATEST_RETRY_SECONDS = 2 * 24 * 3600
_INSTANT = Decimal("0.000001")


class Cursors:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._hearing: defaultdict[str, list[str | None]] = defaultdict(list)
        self.gaps: Counter[str] = Counter()
        """For each channel that is behind, how often something may have been missed."""

    def start_of(self, watch: Watch) -> tuple[Decimal, Decimal]:
        """The oldest time that may be read, and the time after which something may be unheard."""
        cursor, now = self._recall(watch.channel)[0], time.time()
        # The core's clock is not Slack's. A nest that begins in the future must not hide what is said now.
        floor = _stamp(watch.since) if watch.since <= now else cursor or _stamp(now)
        return floor, max(floor, cursor)

    def is_heard(self, channel: str, message: str) -> bool:
        """The core keeps no key of what was not for the flock, and might judge it otherwise a second time."""
        return message in self._recall(channel)[1]

    def note(self, channel: str, message: str | None = None, cursor: Decimal = Decimal(0)) -> None:
        """Record a message that was heard, a later cursor, or both."""
        before = self._recall(channel)
        cursor = max(min([cursor, *(Decimal(ts) - _INSTANT for ts in self._hearing[channel] if ts)]), before[0])
        heard = sorted({ts for ts in (*before[1], message) if ts and Decimal(ts) > cursor}, key=Decimal)[-_HEARD_KEPT:]
        if (cursor, heard) != before:
            remember_cursor(self._core, f"cursor:{channel}", json.dumps([str(cursor), heard]))

    def close_gap(self, channel: str, gaps: int, newest: Decimal) -> None:
        """`gaps` is the count from before the reading began. One that opened since may lie anywhere, and stays open."""
        if self.gaps[channel] == gaps:
            self.note(channel, cursor=newest)
            del self.gaps[channel]

    @contextmanager
    def hearing(self, channel: str, message: str | None) -> Iterator[None]:
        """Around the storing of a gesture, live or missed. Meanwhile the cursor stays before its message, if any."""
        self._hearing[channel].append(message)
        try:
            yield
        except BaseException:
            self.gaps[channel] += 1
            raise
        finally:
            self._hearing[channel].remove(message)
        if message and self._recall(channel)[0] > Decimal(message) + _LATEST_RETRY_SECONDS:
            self._core.remember(f"cursor:{channel}", None)  # it was set by our own clock, while that ran ahead
        if self.gaps[channel]:
            self.note(channel, message)
        elif message:
            self.note(channel, message, Decimal(message) - _OVERLAP_SECONDS)
        elif not self._recall(channel)[0]:
            self.note(channel, cursor=_stamp(time.time()) - _OVERLAP_SECONDS)

    def _recall(self, channel: str) -> tuple[Decimal, list[str]]:
        """The cursor, which is 0 at first, and the later messages that were heard."""
        cursor, heard = json.loads(self._core.recall(f"cursor:{channel}") or "[0, []]")
        return Decimal(cursor), heard


def _stamp(seconds: float) -> Decimal:
    return Decimal(f"{seconds:.6f}")
