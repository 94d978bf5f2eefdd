"""Which messages are known to exist, and the thread that each is in."""

import time
from collections.abc import Callable
from decimal import Decimal

from adapters.slack.api import Api, Json
from adapters.slack.logs import log
from adapters.slack.refusals import Refused, ShutOut, Vanished
from crows.port import TryLater

CHECK_SECONDS = 2
_KEPT = 5_000
_CLOCK_SKEW_SECONDS = 300


class Threads:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._known: dict[tuple[str, str | None], str | None] = {}

    def note(self, channel: str, message: str, thread: str | None) -> None:
        self._known[channel, message] = thread
        if len(self._known) > _KEPT:
            del self._known[next(iter(self._known))]

    def thread_of(self, channel: str, message: str) -> str | None:
        """The thread of a recent post, which a reaction's event leaves out."""
        return self._known.get((channel, message))

    def forget(self, channel: str, message: str | None) -> None:
        self._known.pop((channel, message), None)

    def doubt(self) -> None:
        """Any thread may have been deleted while the socket was down."""
        self._known = {spot: thread for spot, thread in self._known.items() if thread}

    async def check(self, channel: str, thread: str) -> None:
        """Raise `Gone` before a reply is sent, because Slack may put a reply to nothing at the top level."""
        if (channel, thread) in self._known:
            return
        try:
            await self._api.call(
                "conversations.replies", {"channel": channel, "ts": thread, "limit": 1}, seconds=CHECK_SECONDS
            )
        except (Vanished, ShutOut):
            raise
        except (TryLater, Refused) as error:  # the reply goes all the same, and is taken back if it strays
            log.debug("%s. The thread is taken to exist.", error)
        self.note(channel, thread, None)

    async def find(self, channel: str, thread: str | None, since: float, wanted: Callable[[Json], bool]) -> Json | None:
        """Look for a message that was sent there no earlier than `since`."""
        after = Decimal(f"{max(0, min(since, time.time()) - _CLOCK_SKEW_SECONDS):.6f}")
        try:
            async for message in self._api.messages(channel, thread, after):
                if wanted(message):
                    self.note(channel, message["ts"], thread)
                    return message
        except Vanished:  # a reply to a deleted message may land at the top level
            if thread is None or (stray := await self.find(channel, None, since, wanted)) is None:
                raise
            return stray
        except ShutOut:
            raise
        except Refused as error:  # an app that may not read can still post, and twice is better than never
            log.warning("%s. A post in %s may appear twice.", error, channel)
        return None
