"""Slack's status line in a thread, under the name and picture of the crow that is working there.

Work only notes itself here. A loop tells Slack what has changed, so a quick turn costs no call.
"""

import asyncio
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from adapters.slack.api import Api, Json
from adapters.slack.avatars import Avatars
from adapters.slack.logs import log
from adapters.slack.refusals import Refused
from crows.port import Activity, Persona, TryLater

TICK_SECONDS = 1
RENEW_SECONDS = 90  # Slack drops a status after 120
_CALL_SECONDS = 3
_MOST_LINES = 10
_NOT_OFFERED = ("unknown_method", "method_deprecated", "deprecated_endpoint", "missing_scope")

Spot = tuple[str, str]  # a channel, and the message that a thread hangs from


class _Shown(NamedTuple):
    crows: tuple[Persona, ...]
    """Empty where it is not known what Slack shows."""
    at: float


class StatusLines:
    def __init__(self, api: Api, avatars: Avatars) -> None:
        self._api = api
        self._avatars = avatars
        self._working: dict[Spot, list[Persona]] = {}
        self._shown: dict[Spot, _Shown] = {}
        self._loop: asyncio.Task[None] | None = None
        self._offered = True
        # Its successor needs the app to be declared an agent, which cannot be undone and locks guests out.
        warnings.filterwarnings("ignore", r"assistant\.threads\.setStatus is deprecated")

    @contextmanager
    def showing(self, activity: Activity) -> Iterator[None]:
        if not self._offered or (anchor := activity.thread or activity.message) is None:
            yield
            return
        crows = self._working.setdefault(spot := (activity.channel, anchor), [])
        crows.append(activity.crow)
        if self._loop is None or self._loop.done():
            self._loop = asyncio.create_task(self._keep_up())
        try:
            yield
        finally:
            crows.remove(activity.crow)
            if not crows:
                del self._working[spot]

    def note_reply(self, channel: str, thread: str | None) -> None:
        """Any reply of the app's clears the line, though another crow may still be working."""
        if thread and (channel, thread) in self._shown:
            self._shown[channel, thread] = _Shown((), 0)

    async def close(self) -> None:
        if self._loop:
            self._loop.cancel()
            await asyncio.wait([self._loop])
        await asyncio.gather(*(self._show(spot, ()) for spot in list(self._shown)))
        self._offered = False

    async def _keep_up(self) -> None:
        while self._offered and (self._working or self._shown):
            await asyncio.sleep(TICK_SECONDS)
            wanted = {
                spot: tuple(dict.fromkeys(self._working.get(spot, ()))) for spot in {*self._shown, *self._working}
            }
            await asyncio.gather(*(self._show(*line) for line in wanted.items() if self._is_due(*line)))

    def _is_due(self, spot: Spot, crows: tuple[Persona, ...]) -> bool:
        shown = self._shown.get(spot)
        return not (crows and shown and shown.crows == crows and time.monotonic() - shown.at < RENEW_SECONDS)

    async def _show(self, spot: Spot, crows: tuple[Persona, ...]) -> None:
        """With no crow, clear the line. A failure is left until the next change or renewal, or for Slack to expire."""
        self._shown[spot] = _Shown(crows, time.monotonic())
        arguments = {"channel_id": spot[0], "thread_ts": spot[1]} | self._draw(crows)
        try:
            await self._api.call("assistant.threads.setStatus", arguments, seconds=_CALL_SECONDS)
        except (TryLater, Refused) as error:
            log.debug("%s. A status line may be out of date.", error)
            if isinstance(error, Refused) and error.code in _NOT_OFFERED:
                self._offered = False
                self._shown.clear()
        if not crows:
            self._shown.pop(spot, None)

    def _draw(self, crows: tuple[Persona, ...]) -> Json:
        if not crows:
            return {"status": ""}
        # In a channel Slack shows the loading messages, and makes up its own where there are none.
        lines = [f"{crow.name} is working…" for crow in crows[:_MOST_LINES]]
        return {"status": "is working…", "loading_messages": lines} | self._avatars.persona(crows[0])
