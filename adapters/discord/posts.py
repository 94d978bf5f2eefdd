"""Sending, editing and finding the flock's messages."""

import io
import logging
import re
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import discord
from discord.utils import MISSING

from adapters.discord.buttons import view_of
from adapters.discord.channels import Channels, Destination, Home, may
from adapters.discord.faults import THREAD_ARCHIVED, UNKNOWN_MESSAGE, WEBHOOK_GONE, attempt
from adapters.discord.render import Rendered, render
from adapters.discord.resends import once
from adapters.discord.webhooks import Webhooks
from crows.port import Card, Core, Gone, Place, Post, Receipt, TryLater, Undeliverable

log = logging.getLogger(__name__)

SEEDS = ("✅", "❌")
SEED_SECONDS = 10
CLOCK_SKEW_SECONDS = 120  # `queued_at` is by our clock, and a message's time by Discord's
CLOSED_COLOUR = "#80848e"
NOBODY = discord.AllowedMentions.none()

_STRIPPABLE = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")


def _embeds(post: Post, message: Rendered) -> list[discord.Embed]:
    closed = isinstance(post.view, Card) and not post.view.open
    colour = discord.Colour.from_str(CLOSED_COLOUR if closed else post.speaker.colour)
    embeds = []
    for panel in message.panels:
        embed = discord.Embed(title=panel.title or None, description=panel.description or None, colour=colour)
        for name, value in panel.fields:
            embed.add_field(name=name, value=value, inline=False)
        embeds.append(embed)
    return embeds


def _pings(post: Post) -> discord.AllowedMentions:
    return NOBODY.merge(discord.AllowedMentions(users=[discord.Object(post.ping.id)])) if post.ping else NOBODY


def _gist(content: str, embeds: Iterable[discord.Embed]) -> str:
    """A message's lasting words, less the characters that Discord may strip.

    A board or a card may have changed since the attempt that is looked for, in everything but its title.
    """
    titles = [embed.title or (embed.description or "").partition("\n")[0] for embed in embeds]
    return _STRIPPABLE.sub("", content + "".join(titles[:1]))


class Posts:
    def __init__(self, client: discord.Client, core: Core, channels: Channels) -> None:
        self._client = client
        self._core = core
        self._channels = channels
        self._webhooks = Webhooks(client, core)

    async def send(self, post: Post) -> Receipt:
        async with self._at_home(post) as home:
            to = await self._channels.open(home, post)
            message = await self._send_as_crow(to, post) or await self._send_as_bot(to, post)
        return await self._finish(to, message.id, post)

    async def edit(self, message: int, post: Post) -> None:
        async with self._at_home(post) as home:
            to = await self._channels.find(home, post.thread)
            if to is None:
                raise Gone("The Discord thread that held the message was deleted.")
            try:
                await self._edit(to, message, post)
            except discord.HTTPException as error:
                if error.code != THREAD_ARCHIVED or not isinstance(to.room, discord.Thread):
                    raise
                await to.room.edit(archived=False)
                await self._edit(to, message, post)

    async def find(self, post: Post) -> Receipt | None:
        async with self._at_home(post) as home:
            to = await self._channels.find(home, post.thread)
            message = await self._search(to, post) if to else None
        return await self._finish(to, message, post) if to and message else None

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        home = await self._channels.home(place.channel)
        if not may(home, "attach_files"):
            raise Undeliverable("The bot lacks Attach Files here")
        with once():
            async with attempt():
                to = await self._channels.find(home, place.thread) or Destination(home)
                await to.room.send(file=discord.File(io.BytesIO(data), name))

    @asynccontextmanager
    async def _at_home(self, post: Post) -> AsyncIterator[Home]:
        with once():
            home = await self._channels.home(post.channel)
            async with attempt(in_thread=post.thread is not None and isinstance(home, discord.TextChannel)):
                yield home

    async def _send_as_crow(self, to: Destination, post: Post) -> discord.Message | None:
        message = render(post, signed=False)
        for _ in range(2):  # a deleted webhook is made again, once
            webhook = await self._webhooks.provide(to.home, post.speaker)
            if webhook is None:
                break
            try:
                return await webhook.send(
                    message.content,
                    embeds=_embeds(post, message),
                    view=view_of(post.view.buttons),
                    allowed_mentions=_pings(post),
                    suppress_embeds=not message.panels,  # the flag hides our own embeds too, and outlasts edits
                    thread=to.room if isinstance(to.room, discord.Thread) else MISSING,
                    wait=True,
                )
            except discord.HTTPException as error:
                if error.code not in WEBHOOK_GONE:
                    raise
                self._webhooks.forget(to.home, post.speaker)
        return None

    async def _send_as_bot(self, to: Destination, post: Post) -> discord.Message:
        message = render(post, signed=True)
        reply_to = None
        if post.thread and to.thread is None:
            reply_to = to.home.get_partial_message(int(post.thread)).to_reference(fail_if_not_exists=False)
        return await to.room.send(
            message.content,
            embeds=_embeds(post, message),
            view=view_of(post.view.buttons),
            allowed_mentions=_pings(post),
            suppress_embeds=not message.panels,
            reference=reply_to,  # type: ignore[arg-type]  # None is the default, which the overloads leave out
            nonce=post.key,
        )

    async def _edit(self, to: Destination, message: int, post: Post) -> None:
        if webhook := self._webhooks.recall(to.home, post.speaker):
            new = render(post, signed=False)
            try:
                await webhook.edit_message(
                    message,
                    content=new.content,
                    embeds=_embeds(post, new),
                    view=view_of(post.view.buttons),
                    allowed_mentions=NOBODY,
                    thread=to.room if isinstance(to.room, discord.Thread) else MISSING,
                )
                return
            except discord.HTTPException as error:
                if error.code in WEBHOOK_GONE:
                    self._webhooks.forget(to.home, post.speaker)
                elif error.code != UNKNOWN_MESSAGE:  # the bot may have sent it, before the crow had a webhook
                    raise
        new = render(post, signed=True)
        await to.room.get_partial_message(message).edit(
            content=new.content, embeds=_embeds(post, new), view=view_of(post.view.buttons), allowed_mentions=NOBODY
        )

    async def _search(self, to: Destination, post: Post) -> int | None:
        gists = {}
        for author, signed in ((self._webhooks.recall(to.home, post.speaker), False), (self._client.user, True)):
            if author is not None:
                expected = render(post, signed=signed)
                gists[author.id] = _gist(expected.content, _embeds(post, expected))
        queued_at = min(post.queued_at, time.time())  # the clock may have been set back since
        since = datetime.fromtimestamp(max(queued_at - CLOCK_SKEW_SECONDS, 0), UTC)
        async for message in to.room.history(limit=None):
            if message.created_at < since:
                break
            same = message.author.id in gists and gists[message.author.id] == _gist(message.content, message.embeds)
            if same and not self._core.is_delivered(post.channel, str(message.id)):
                return message.id
        return None

    async def _finish(self, to: Destination, message: int, post: Post) -> Receipt:
        sent = to.room.get_partial_message(message)
        if isinstance(post.view, Card) and post.view.open:
            try:
                async with attempt(SEED_SECONDS):
                    for emoji in SEEDS:
                        await sent.add_reaction(emoji)
            except (TryLater, Undeliverable) as error:
                log.warning("Discord: a card went out without its tick and cross. %s", error)
        return Receipt(str(message), sent.jump_url)
