"""Slack's payloads, read as gestures."""

import asyncio

from adapters.slack import richtext, wire
from adapters.slack.api import Identity, Json
from adapters.slack.directory import LOOKUP_SECONDS, SLACK_ITSELF, Directory
from adapters.slack.shown import Shown, people_in
from adapters.slack.threads import Threads
from crows.port import Invited, Person, Place, Reacted, Retracted, Said

HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message")
MISSED = "crows_missed"  # a mark on a message that was read late
_NOBODY = Person(id="", name="", guest=True)
_VERDICTS = {"white_check_mark": True, "+1": True, "x": False, "-1": False}
_ALIASES = {"thumbsup": "+1", "thumbsdown": "-1"}
_MENTIONS_LOOKED_UP = 25  # one roll call must not use up the rate limit by which everyone is identified


def is_written(message: Json) -> bool:
    """By a person, as far as the message tells. Sent through another app, it has a `bot_id`, as a bot's own has."""
    return message.get("subtype") in HUMAN_SUBTYPES and message.get("user") not in (None, *SLACK_ITSELF)


def key_of(message: str) -> str:
    """An edit has the same key, so a message that the core acted on is never acted on again."""
    return f"message:{message}"


def _time_of(message: Json) -> float:
    """Only of one that was missed. A command has no time, and a live message is not to be judged by our own clock."""
    return float(message["ts"]) if MISSED in message else 0


def verdict(emoji: str) -> bool | None:
    return _VERDICTS.get(_plain(emoji))


class Gestures:
    def __init__(self, me: Identity, directory: Directory, threads: Threads) -> None:
        self._me = me
        self._directory = directory
        self._threads = threads

    async def text(self, written: str) -> tuple[str, tuple[Person, ...]]:
        accounts = await asyncio.gather(*map(self._directory.account, wire.mentioned(written)[:_MENTIONS_LOOKED_UP]))
        text = wire.decode(written, {account.person.id: account.person.name for account in accounts})
        return text, tuple(account.person for account in accounts if not account.bot)

    def bare(self, written: str) -> str:
        """Less any mention of the app, and with nobody looked up."""
        return wire.decode(wire.without_mention(written, self._me.user), {})

    async def content(self, message: Json) -> tuple[str, tuple[Person, ...], str]:
        """What was typed, whom it mentions, and what was pasted or forwarded with it."""
        text, mentions = await self.text(wire.without_mention(richtext.body(message), self._me.user))
        attached = Shown({}).handed(message)  # most messages have none, and need no more names
        return text, mentions, attached and (await self._show(message)).handed(message)

    async def all_of(self, message: Json) -> str:
        """A message that is handed over as a list. It may be an app's."""
        if message.get("bot_id"):
            return (await self._show(message)).whole(message)
        text, _, attached = await self.content(message)
        return "\n\n".join(filter(None, (text, attached)))

    async def message(self, event: Json) -> Said | None:
        if event["user"] == self._me.user:  # the share of an upload may look like a person's message
            return None
        account, place, (text, mentions, attached) = await asyncio.gather(
            self._directory.account(event["user"]),
            self._directory.place(event["channel"], thread_of(event)),
            self.content(event),
        )
        if account.bot or (event.get("bot_id") and not account.identified):
            return None
        return Said(
            key=key_of(event["ts"]),
            place=place,
            person=account.person,
            at=_time_of(event),
            message=event["ts"],
            text=text,
            to_app=self._me.user in wire.mentioned(richtext.body(event)),
            mentions=mentions,
            attached=attached,
        )

    async def unidentified(self, event: Json) -> Said | None:
        """A message as a guest's, with nobody looked up. Its key leaves it free to be heard again as its writer's."""
        if event["user"] == self._me.user or event.get("bot_id"):
            return None
        written = richtext.body(event)
        return Said(
            key=f"{key_of(event['ts'])}:unidentified",
            place=await self._directory.place(event["channel"], thread_of(event)),
            person=self._directory.unidentified(event["user"]).person,
            at=_time_of(event),
            message=event["ts"],
            text=self.bare(written),
            to_app=self._me.user in wire.mentioned(written),
        )

    async def retraction(self, channel: str, message: str, before: Json) -> Retracted:
        place = await self._directory.place(channel, thread_of(before))
        person = (await self._directory.account(before["user"])).person if "user" in before else _NOBODY
        return Retracted(key=f"retraction:{message}", place=place, person=person, message=message)

    async def reaction(
        self, channel: str, message: str, user: str, emoji: str, *, sure: bool = False
    ) -> Reacted | None:
        if user == self._me.user or (yes := verdict(emoji)) is None:
            return None
        account, place = await asyncio.gather(
            self._directory.account(user, sure=sure),
            self._directory.place(channel, self._threads.thread_of(channel, message)),
        )
        if account.bot:
            return None
        # The key holds no time, because a reaction that is read back has none. Someone taken for a guest by a failed
        # look-up must not use theirs up.
        key = f"reaction:{message}:{user}:{_plain(emoji)}" + ("" if account.identified else ":unidentified")
        return Reacted(key=key, place=place, person=account.person, message=message, yes=yes)

    async def invitation(self, channel: str, user: str, at: str) -> Invited | None:
        account, place = await asyncio.gather(self._directory.account(user), self._directory.enter(channel))
        if account.bot or not isinstance(place, Place):
            return None
        return Invited(key=f"invitation:{at}", place=place, person=account.person)

    async def _show(self, message: Json) -> Shown:
        return Shown(await self._directory.names(people_in(message), LOOKUP_SECONDS))


def _plain(emoji: str) -> str:
    name = emoji.partition("::")[0]  # less any skin tone
    return _ALIASES.get(name, name)


def thread_of(message: Json) -> str | None:
    """A message with replies names itself as its thread, but it is still at the top level."""
    thread: str | None = message.get("thread_ts")
    return None if thread == message.get("ts") else thread
