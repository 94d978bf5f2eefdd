"""Notice a rush of gestures, in which acknowledging them has to come before the flock's own work."""

import math

_PAUSE_SECONDS = 0.2
"""A longer gap between two gestures ends a rush."""
_SLOW_SYNC = 0.001
_SLOW_ROUND = 0.0015
"""An acknowledgement takes up to 25 rounds of the event loop."""


class Rush:
    def __init__(self) -> None:
        self._heard_at = self._lagged_at = -math.inf
        self._round = self._sync = 0.0

    def note_gesture(self, now: float) -> None:
        self._heard_at = now

    def note_round(self, seconds: float, now: float) -> None:
        """A gesture has waited so long for its step. No single wait counts as lag."""
        self._round += (min(seconds, 4 * _SLOW_ROUND) - self._round) / 8
        if self._round > _SLOW_ROUND:
            self._lagged_at = now

    def note_sync(self, seconds: float) -> None:
        self._sync = seconds

    def strains_disk(self, now: float) -> bool:
        return self._is_on(now) and self._sync > _SLOW_SYNC

    def allows(self, jobs: int, now: float) -> int:
        """How many of so many jobs may run: one after a lag, and one more for every two seconds without."""
        return int(min(jobs, 1 + max(0, now - self._lagged_at) / 2)) if self._is_on(now) else jobs

    def _is_on(self, now: float) -> bool:
        return 0 <= now - self._heard_at < _PAUSE_SECONDS
