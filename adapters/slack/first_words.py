"""Direct messages that are not yet nests, where somebody's first words may have come during an outage."""

import time
from collections.abc import AsyncIterator

from adapters.slack.api import Api
from adapters.slack.directory import SLACK_ITSELF
from crows.port import Core, Watch

_KEY = "directs-read"
_CLOCK_SKEW_SECONDS = 5


class FirstWords:
    def __init__(self, core: Core, api: Api) -> None:
        self._core = core
        self._api = api
        self._claimed: set[str] = set()
        self.greeted: float | None = None
        """When the socket opened, for as long as there are direct messages still to read."""

    def begin(self, nests: set[str]) -> None:
        if self._core.recall(_KEY) is None:  # nothing is read from before the first start
            self._core.remember(_KEY, str(time.time()))
        else:
            self.greeted, self._claimed = time.time(), nests

    def claim(self, channel: str) -> Watch | None:
        """Say once what to read in such a conversation. It holds even if a later message makes a nest of it."""
        if self.greeted is None or not channel.startswith("D") or channel in self._claimed:
            return None
        self._claimed.add(channel)
        return Watch(channel, "", direct=True, since=self._read_until(), threads=(), cards=())

    async def channels(self) -> AsyncIterator[str]:
        async for direct in self._api.pages("users.conversations", {"types": "im"}, "channels", patient=True):
            if not direct.get("is_user_deleted") and direct.get("user") not in SLACK_ITSELF:
                yield direct["id"]

    def finish(self, greeted: float) -> None:
        """All were read. If the socket has opened again since `greeted`, they are still to be read once more."""
        if greeted == self.greeted:
            self._core.remember(_KEY, str(max(self._read_until(), greeted - _CLOCK_SKEW_SECONDS)))
            self.greeted = None

    def _read_until(self) -> float:
        return min(float(self._core.recall(_KEY) or time.time()), time.time())  # the clock may have run ahead
