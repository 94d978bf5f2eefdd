"""The eyes on a message that a crow is answering."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from adapters.slack.api import Api
from adapters.slack.chores import Chores
from adapters.slack.refusals import Refused
from crows.port import Activity, TryLater

_HARMLESS = ("already_reacted", "no_reaction", "message_not_found")
_LOSS = "The sign that a crow is working may be wrong."


class Signs:
    def __init__(self, api: Api, chores: Chores) -> None:
        self._api = api
        self._chores = chores
        self._crows: Counter[tuple[str, str]] = Counter()  # they are all one user, and so share a reaction

    @contextmanager
    def showing(self, activity: Activity) -> Iterator[None]:
        if activity.message is None:
            yield
            return
        spot = activity.channel, activity.message
        self._crows[spot] += 1
        if self._crows[spot] == 1:
            self._chores.start(self._change("reactions.add", spot), _LOSS, lane=spot)
        try:
            yield
        finally:
            self._crows[spot] -= 1
            if not self._crows[spot]:
                del self._crows[spot]
                self._chores.start(self._change("reactions.remove", spot), _LOSS, lane=spot)

    async def _change(self, method: str, spot: tuple[str, str]) -> None:
        arguments = {"channel": spot[0], "timestamp": spot[1], "name": "eyes"}
        removing = method == "reactions.remove"
        try:
            if removing:
                with suppress(TryLater):  # eyes left behind would stay for good, so this gets a second try
                    await self._api.call(method, arguments, patient=True)
                    return
            await self._api.call(method, arguments, patient=removing)
        except Refused as error:
            if error.code not in _HARMLESS:
                raise
