"""Slack's payloads, turned into gestures and handed to the core."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from typing import Any

from adapters.slack import wire
from adapters.slack.api import Identity, Json
from adapters.slack.directory import Directory
from adapters.slack.outbound import Outbound
from adapters.slack.whispers import Whispers
from crows.port import Commanded, Core, Gesture, Person, Pressed, Reacted, Said

_HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message")
_YES = ("white_check_mark", "+1", "thumbsup")
_NO = ("x", "-1", "thumbsdown")
_MENTIONS_LOOKED_UP = 25  # one roll call must not use up the rate limit by which everyone is identified


class Inbound:
    def __init__(self, core: Core, me: Identity, directory: Directory, outbound: Outbound, whispers: Whispers) -> None:
        self._core = core
        self._me = me
        self._directory = directory
        self._outbound = outbound
        self._whispers = whispers
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def take_command(self, command: Json) -> None:
        await self._submit(command["channel_id"], self._read_command(command), command["response_url"])

    async def take_message(self, event: Json) -> None:
        human = event.get("subtype") in _HUMAN_SUBTYPES and "user" in event and not event.get("bot_id")
        if human and "edited" not in event:  # editing a mention into an old message fires app_mention
            await self._submit(event["channel"], self._read_message(event))

    async def take_press(self, body: Json) -> None:
        await self._submit(body["channel"]["id"], self._read_press(body))

    async def take_reaction(self, event: Json) -> None:
        emoji = event["reaction"].partition("::")[0]
        if event["item"]["type"] == "message" and emoji in _YES + _NO:
            await self._submit(event["item"]["channel"], self._read_reaction(event, yes=emoji in _YES))

    def turn_away(self, response_url: str) -> None:
        self._whispers.respond(response_url, "This flock does not serve your workspace.")

    async def _submit(
        self, channel: str, reading: Coroutine[Any, Any, Gesture | None], response_url: str | None = None
    ) -> None:
        # Look-ups overlap, but gestures keep their order: the first answer to a card wins, not the best cached.
        read = asyncio.create_task(reading)
        try:
            async with self._turns[channel]:
                gesture = await read
                reply = await self._core.submit(gesture) if gesture else None
        finally:
            read.cancel()
        if gesture and reply:
            self._whispers.tell(gesture.place, gesture.person, reply, response_url)

    async def _read_command(self, command: Json) -> Commanded | None:
        account, place, (text, mentions) = await asyncio.gather(
            self._directory.account(command["user_id"]),
            self._directory.enter(command["channel_id"]),
            self._read_text(command.get("text", "")),
        )
        if isinstance(place, str):
            # Slack has emptied the message box by now, and a long list is a pain to type again.
            self._whispers.respond(command["response_url"], f"{place}\n\nYou wrote:\n\n{text}" if text else place)
            return None
        key = f"command:{command['trigger_id']}"
        return Commanded(key=key, place=place, person=account.person, text=text, mentions=mentions)

    async def _read_message(self, event: Json) -> Said | None:
        written = event.get("text") or ""
        account, place, (text, mentions) = await asyncio.gather(
            self._directory.account(event["user"]),
            self._directory.place(event["channel"], _thread_of(event)),
            self._read_text(wire.without_mention(written, self._me.user)),
        )
        if account.bot:
            return None
        return Said(
            key=f"message:{event['ts']}",
            place=place,
            person=account.person,
            message=event["ts"],
            text=text,
            to_app=self._me.user in wire.mentioned(written),
            mentions=mentions,
        )

    async def _read_press(self, body: Json) -> Pressed:
        action, user = body["actions"][0], body["user"]["id"]
        account, place = await asyncio.gather(
            self._directory.account(user),
            self._directory.place(body["channel"]["id"], _thread_of(body.get("message", {}))),
        )
        key = f"press:{user}:{action['action_ts']}"
        return Pressed(key=key, place=place, person=account.person, action=action["value"])

    async def _read_reaction(self, event: Json, yes: bool) -> Reacted | None:
        channel, message = event["item"]["channel"], event["item"]["ts"]
        account, place = await asyncio.gather(
            self._directory.account(event["user"]),
            self._directory.place(channel, self._outbound.thread_of(channel, message)),
        )
        if account.bot:
            return None
        key = f"reaction:{message}:{event['user']}:{event['reaction']}:{event['event_ts']}"
        return Reacted(key=key, place=place, person=account.person, message=message, yes=yes)

    async def _read_text(self, written: str) -> tuple[str, tuple[Person, ...]]:
        accounts = await asyncio.gather(*map(self._directory.account, wire.mentioned(written)[:_MENTIONS_LOOKED_UP]))
        text = wire.decode(written, {account.person.id: account.person.name for account in accounts})
        return text, tuple(account.person for account in accounts if not account.bot)


def _thread_of(message: Json) -> str | None:
    """A message with replies names itself as its thread, but it is still at the top level."""
    thread: str | None = message.get("thread_ts")
    return None if thread == message.get("ts") else thread
