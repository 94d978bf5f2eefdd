"""Messages and reactions, as gestures. Discord has no private answer to either, so one goes by DM."""

import logging
import re

import discord

from adapters.discord import mentions
from adapters.discord.channels import Channels
from adapters.discord.faults import attempt
from adapters.discord.markup import split
from adapters.discord.servers import Servers
from crows.port import Core, Gesture, Reacted, Said, TryLater, Undeliverable

log = logging.getLogger(__name__)

VERDICTS = {"✅": True, "👍": True, "❌": False, "👎": False}

_VARIANT = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")


def _emoji(event: discord.RawReactionActionEvent) -> str:
    return _VARIANT.sub("", str(event.emoji))


def _reaction_key(event: discord.RawReactionActionEvent) -> str:
    return f"reaction.{event.message_id}.{event.user_id}.{ord(_emoji(event)):x}"


class Messages:
    def __init__(self, client: discord.Client, core: Core, servers: Servers) -> None:
        self._client = client
        self._core = core
        self._servers = servers
        self._channels = Channels(client, servers)

    async def hear(self, message: discord.Message) -> None:
        server = message.guild.id if message.guild else None
        human = not (message.author.bot or message.author.system or message.webhook_id)
        spoken = message.type in (discord.MessageType.default, discord.MessageType.reply)
        if not (human and spoken and self._servers.serves(server)):
            return
        async with attempt():
            place = await self._channels.locate(message.channel.id, server)
            person = await self._servers.person(message.author)
            typed = await mentions.read(
                message.content, self._client.user, message.guild, self._servers, message.mentions
            )
        # A forward has a reference too, to a message somewhere else.
        replied = message.reference if message.type is discord.MessageType.reply else None
        said = Said(
            key=f"message.{message.id}",
            place=place,
            person=person,
            message=str(message.id),
            text=typed.text,
            to_app=typed.to_app,
            reply_to=str(replied.message_id) if replied and replied.message_id else None,
            mentions=typed.mentions,
        )
        await self._submit(said, message.author)

    async def react(self, event: discord.RawReactionActionEvent) -> None:
        if not self._counts(event):
            return
        async with attempt():
            user = event.member or await self._client.fetch_user(event.user_id)
            if user.bot:
                return
            place = await self._channels.locate(event.channel_id, event.guild_id)
            person = await self._servers.person(user)
        key = _reaction_key(event)
        reacted = Reacted(
            key=f"{key}.{self._removals(key)}",
            place=place,
            person=person,
            message=str(event.message_id),
            yes=VERDICTS[_emoji(event)],
        )
        await self._submit(reacted, user)

    async def unreact(self, event: discord.RawReactionActionEvent) -> None:
        """A reaction has no id. Counting removals makes one that is put back a new gesture, and not a redelivery."""
        if not self._counts(event):
            return
        async with attempt():
            place = await self._channels.locate(event.channel_id, event.guild_id)
        if self._core.is_delivered(place.channel, str(event.message_id)):
            key = _reaction_key(event)
            self._core.remember(f"discord.{key}", str(self._removals(key) + 1))

    def _removals(self, key: str) -> int:
        return int(self._core.recall(f"discord.{key}") or 0)

    def _counts(self, event: discord.RawReactionActionEvent) -> bool:
        own = self._client.user is not None and event.user_id == self._client.user.id
        return not own and _emoji(event) in VERDICTS and self._servers.serves(event.guild_id)

    async def _submit(self, gesture: Gesture, user: discord.User | discord.Member) -> None:
        reply = await self._core.submit(gesture)
        if not reply:
            return
        try:
            async with attempt():
                for piece in split(reply):
                    await user.send(piece, suppress_embeds=True)
        except (TryLater, Undeliverable) as error:
            log.info("Discord: could not send a private reply to %s. %s", user.id, error)
