"""The eyes on a message that a crow is answering."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from adapters.slack.api import Api, Refused
from adapters.slack.chores import Chores
from crows.port import Activity, TryLater

_HARMLESS = ("already_reacted", "no_reaction", "message_not_found")


class Signs:
    def __init__(self, api: Api, chores: Chores) -> None:
        self._api = api
        self._chores = chores
        self._crows: Counter[tuple[str, str]] = Counter()  # they are all one user, and so share a reaction
        self._latest: dict[tuple[str, str], asyncio.Task[None]] = {}

    @asynccontextmanager
    async def showing(self, activity: Activity) -> AsyncIterator[None]:
        if activity.message is None:
            yield
            return
        spot = activity.channel, activity.message
        self._crows[spot] += 1
        if self._crows[spot] == 1:
            self._queue("reactions.add", spot)
        try:
            yield
        finally:
            self._crows[spot] -= 1
            if not self._crows[spot]:
                del self._crows[spot]
                self._queue("reactions.remove", spot)

    def _queue(self, method: str, spot: tuple[str, str]) -> None:
        change = self._change(method, spot, self._latest.get(spot))
        self._latest[spot] = self._chores.start(change, "The sign that a crow is working may be wrong.")

    async def _change(self, method: str, spot: tuple[str, str], previous: asyncio.Task[None] | None) -> None:
        arguments = {"channel": spot[0], "timestamp": spot[1], "name": "eyes"}
        try:
            if previous:
                await asyncio.wait([previous])
            if method == "reactions.remove":
                with suppress(TryLater):  # eyes left behind would stay for good, so this gets a second try
                    await self._api.call(method, arguments, patient=True)
                    return
            await self._api.call(method, arguments, patient=method == "reactions.remove")
        except Refused as error:
            if error.code not in _HARMLESS:
                raise
        finally:
            if self._latest[spot] is asyncio.current_task():
                del self._latest[spot]
