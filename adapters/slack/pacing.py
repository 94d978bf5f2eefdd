"""Slack's rate limits, which count each method over the whole workspace."""

import time
from collections.abc import Callable
from typing import NamedTuple

from crows.port import TryLater


class Tier(NamedTuple):
    """From the second tier up, the two add up to Slack's limit for a minute."""

    burst: int
    per_minute: int


_ONE, _TWO, _THREE, _FOUR = Tier(5, 1), Tier(5, 15), Tier(10, 40), Tier(30, 70)
_TIERS = {
    "apps.connections.open": _ONE,
    "assistant.threads.setStatus": Tier(100, 500),
    "chat.postMessage": Tier(30, 270),  # "several hundred"; the core paces each channel
    **dict.fromkeys(("conversations.create", "emoji.list", "reactions.remove", "users.list"), _TWO),
    **dict.fromkeys(("chat.postEphemeral", "files.info", "users.info", "views.open", "views.publish"), _FOUR),
    **dict.fromkeys(("blocks.validate", "files.getUploadURLExternal", "files.completeUploadExternal"), _FOUR),
}


class Pacing:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._rested: dict[str, float] = {}  # when each method has its whole burst again

    def reserve(self, method: str, patience: float, sparing: bool = False) -> float:
        """Take the method's next turn, and return the seconds until it comes.

        A sparing caller leaves half of the burst to those who cannot wait.
        """
        gap, head_start = _spacing(method)
        now = self._now()
        rested = max(self._rested.get(method, now), now)
        wait = max(0, rested - (head_start / 2 if sparing else head_start) - now)
        if wait > patience:
            raise TryLater(f"Slack's rate limit for {method} is used up", wait)
        self._rested[method] = rested + gap
        return wait

    def hold(self, method: str, seconds: float) -> None:
        """Obey a Retry-After, for every nest."""
        _, head_start = _spacing(method)
        self._rested[method] = max(self._rested.get(method, 0), self._now() + seconds + head_start)


def _spacing(method: str) -> tuple[float, float]:
    tier = _TIERS.get(method, _THREE)
    gap = 60 / tier.per_minute
    return gap, gap * (tier.burst - 1)
