"""Finding the messages that were written in one channel since its cursor."""

import asyncio
from collections.abc import AsyncGenerator
from decimal import Decimal

from adapters.slack.api import Api, Json
from adapters.slack.gestures import is_written
from adapters.slack.logs import log
from adapters.slack.refusals import Refused, Vanished
from crows.port import TryLater, Watch

ORDER_SECONDS = 3  # how long what has been found waits for what may have been written before it
_OLDER_PARENTS = 800  # how far behind the cursor to look for a message with new replies
_PAGE = 999  # Slack's most, so that this is usually one call


class Search:
    """One reading of a channel's history and threads. A part that is slow or fails holds back no other."""

    def __init__(self, api: Api, watch: Watch, floor: Decimal, cursor: Decimal) -> None:
        self._api = api
        self._watch = watch
        self._floor = floor
        self._cursor = cursor
        self._found: dict[Decimal, Json] = {}
        self._threads = dict.fromkeys(watch.threads, True)  # whether each may have new replies
        self.newest = cursor
        """The time up to which all was found, once `batches` has ended without an error."""

    async def batches(self) -> AsyncGenerator[list[Json], None]:
        """People's messages, oldest first: in one batch, unless Slack is slow. A passing fault is raised at the end."""
        history = asyncio.create_task(self._read_history())
        parts, begun = {history}, set[str]()
        try:
            await asyncio.wait(parts, timeout=ORDER_SECONDS)
            while True:
                if history.done() and isinstance(error := history.exception(), Refused):
                    raise error
                unread = [thread for thread, new in self._threads.items() if new and thread not in begun]
                begun.update(unread)
                parts.update(asyncio.create_task(self._read_thread(thread)) for thread in unread)
                listed = history.done()  # so no further thread will turn up
                await asyncio.wait(parts, timeout=ORDER_SECONDS)
                finished = listed and all(part.done() for part in parts)
                if listed or not history.done():
                    found, self._found = self._found, {}
                    yield [found[at] for at in sorted(found) if at > self._cursor and is_written(found[at])]
                if finished:
                    break
            for part in parts:
                part.result()
        finally:
            for part in parts:
                part.cancel()
            await asyncio.gather(*parts, return_exceptions=True)

    async def _read_history(self) -> None:
        """It comes newest first, so what it finds counts only once the cursor is reached."""
        found: dict[Decimal, Json] = {}
        older = 0
        try:
            async for message in self._api.messages(self._watch.channel, None, self._floor, page=_PAGE, patient=True):
                found[written := Decimal(message["ts"])] = message
                replied = Decimal(message.get("latest_reply", 0))
                # Only history moves the cursor: a reply that is read later may be newer than a message that is not.
                self.newest = max(self.newest, written, replied)
                if replied or message.get("reply_count"):
                    self._threads[message["ts"]] = not replied or replied > self._cursor
                if (older := older + (written <= self._cursor)) == _OLDER_PARENTS:
                    break
        except TryLater:
            self._found |= found if older else {}
            raise
        self._found |= found

    async def _read_thread(self, thread: str) -> None:
        replies = self._api.messages(self._watch.channel, thread, self._cursor, patient=True)
        try:
            self._found |= {Decimal(message["ts"]): message async for message in replies}
        except Vanished:
            pass
        except Refused as error:
            log.warning("%s. What was missed in a thread of %s cannot be read.", error, self._watch.channel)
