"""Reading a thread or a channel back, when a crow is asked about it."""

from collections.abc import Iterable
from decimal import Decimal
from functools import partial

from adapters.slack.api import Api, Identity, Json
from adapters.slack.directory import Directory
from adapters.slack.downloads import Downloads, name_of
from adapters.slack.gestures import HUMAN_SUBTYPES
from adapters.slack.outbound import mark_on
from adapters.slack.shown import Shown, files_in, people_in
from crows.port import Earlier, Place, SharedFile

_NAMING_SECONDS = 10


class History:
    def __init__(self, api: Api, me: Identity, directory: Directory, downloads: Downloads) -> None:
        self._api = api
        self._me = me
        self._directory = directory
        self._downloads = downloads

    async def thread(self, place: Place, most: int) -> list[Earlier]:
        if place.thread is None:
            return []
        # The newest replies are on the last page, and any page may repeat the opening.
        found = {one["ts"]: one async for one in self._api.messages(place.channel, place.thread) if _is_said(one)}
        opening = [found.pop(place.thread)] if place.thread in found else []
        replies = _in_order(found.values())
        return await self._read(place, opening + replies[max(0, len(replies) - most) :])

    async def quoted(self, place: Place, message: str) -> list[Earlier]:
        async for one in self._api.messages(place.channel, message):
            if one["ts"] == message and _is_said(one):
                return await self._read(place, [one])
        return []

    async def channel(self, place: Place, since: float, most: int) -> list[Earlier]:
        found: list[Json] = []
        async for one in self._api.messages(place.channel, after=Decimal(f"{max(0, since):.6f}")):
            if _is_said(one):
                found.append(one)
            if len(found) >= most:
                break
        return await self._read(place, _in_order(found[:most]))

    async def _read(self, place: Place, messages: list[Json]) -> list[Earlier]:
        speakers = [one["user"] for one in reversed(messages) if "user" in one and not one.get("username")]
        mentioned = [user for one in reversed(messages) for user in people_in(one)]
        shown = Shown(await self._directory.names([*speakers, *mentioned], _NAMING_SECONDS))
        return [self._earlier(place, message, shown) for message in messages]

    def _earlier(self, place: Place, message: Json, shown: Shown) -> Earlier:
        user = message.get("user", "")
        own = message.get("bot_id") == self._me.bot or user == self._me.user
        crow = mark_on(message).get("crow") if own else None  # an edit may have cost the post its crow's name
        app = (message.get("bot_profile") or {}).get("name")
        take = partial(self._downloads.take, channel=place.channel)
        return Earlier(
            message=message["ts"],
            speaker=crow or message.get("username") or shown.names.get(user) or app or user or "an app",
            at=float(message["ts"]),
            text=shown.whole(message),
            own=own,
            files=tuple(SharedFile(name_of(file), partial(take, file)) for file in files_in(message)),
            replies=message.get("reply_count", 0),
        )


def _is_said(message: Json) -> bool:
    """By a person or an app, unlike a join, a new topic or what is left of a deleted message."""
    return message.get("subtype") in (*HUMAN_SUBTYPES, "bot_message")


def _in_order(messages: Iterable[Json]) -> list[Json]:
    return sorted(messages, key=lambda message: Decimal(message["ts"]))
