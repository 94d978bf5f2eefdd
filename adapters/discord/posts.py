"""Sending, editing and finding the flock's messages."""

import logging
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import discord
from discord.utils import MISSING

from adapters.discord import layout, uploads
from adapters.discord.background import Background
from adapters.discord.buttons import view_of
from adapters.discord.channels import Channels, Destination, Home
from adapters.discord.faults import (
    MISSING_PERMISSIONS,
    NO_THREAD_FOR_US,
    PATIENCE_SECONDS,
    THREAD_ARCHIVED,
    UNKNOWN_MESSAGE,
    WEBHOOK_GONE,
    attempt,
)
from adapters.discord.permissions import cached, cannot_send, may, why_barred
from adapters.discord.render import content_of, render, signature
from adapters.discord.resends import once
from adapters.discord.webhooks import Webhooks, any_webhook
from crows.port import Card, Core, Note, Place, Post, Receipt, TryLater, Undeliverable, Unreachable, Upload

log = logging.getLogger(__name__)

SEEDS = ("✅", "❌")
SEED_SECONDS = 10
CLOCK_SKEW_SECONDS = 120  # `queued_at` is by our clock, and a message's time by Discord's
NOBODY = discord.AllowedMentions.none()

Draw = Callable[[bool], dict[str, Any]]
"""The arguments of a send, given whether the crow's name has to stand in front."""

_STRIPPABLE = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")


def _layout(post: Post, signed: bool) -> discord.ui.LayoutView:
    return layout.draw(render(post, signed=signed), key=post.key)


def _pings(post: Post) -> discord.AllowedMentions:
    return NOBODY.merge(discord.AllowedMentions(users=[discord.Object(post.ping.id)])) if post.ping else NOBODY


def _words(post: Post, signed: bool) -> dict[str, Any]:
    pings = {"allowed_mentions": _pings(post)}
    if (content := content_of(post, signed=signed)) is None:
        return pings | {"view": _layout(post, signed)}  # Discord previews no link in a layout
    return pings | {"content": content, "view": view_of(post.view.buttons), "suppress_embeds": True}


def _changes(post: Post, signed: bool) -> dict[str, Any]:
    """Any message can become a layout, and none can stop being one, so every edit draws a layout."""
    return {"content": None, "embeds": [], "view": _layout(post, signed), "allowed_mentions": NOBODY}


def _file(post: Post, file: Upload, signed: bool) -> dict[str, Any]:
    content = signature(post.speaker) if signed else ""
    return {"content": content, "file": uploads.attach(file, post.key), "allowed_mentions": NOBODY}


def _gist(content: str) -> str:
    """A message's words, less the characters that Discord may strip."""
    return _STRIPPABLE.sub("", content)


def _receipt(to: Destination, message: int) -> Receipt:
    return Receipt(str(message), to.room.get_partial_message(message).jump_url)


def _thread(to: Destination) -> discord.Thread:
    """For a webhook, which belongs to the channel above."""
    return to.room if isinstance(to.room, discord.Thread) else MISSING


async def _seed(card: discord.PartialMessage) -> None:
    try:
        async with attempt(SEED_SECONDS):
            for emoji in SEEDS:
                await card.add_reaction(emoji)
    except (TryLater, Undeliverable) as error:
        log.warning("Discord: a card went out without its tick and cross. %s", error)


def _is_old_embed_of(message: discord.Message, post: Post) -> bool:
    """The first release drew cards and boards as embeds, whose title began with what names them: "A1", "List L1"."""
    if isinstance(post.view, Note) or not message.embeds:
        return False
    title = message.embeds[0].title or (message.embeds[0].description or "").lstrip("*")
    return title.partition(" · ")[0] in post.view.title.split(" · ")


class Posts:
    def __init__(self, client: discord.Client, core: Core, channels: Channels, background: Background) -> None:
        self._client = client
        self._core = core
        self._channels = channels
        self._background = background
        self._webhooks = Webhooks(client, core)

    def barred(self, place: Place, *, under_message: bool = False) -> str:
        """Why nothing could be posted in answer to a gesture there, or "". A message can be answered in a thread."""
        home = self._client.get_channel(int(place.channel))
        return self._barred(home, place.thread is not None or (under_message and may(home, "create_public_threads")))

    async def send(self, post: Post) -> Receipt:
        async with self._at_home(post) as home:
            self._check_open(home, post.thread)
            to, message = await self._send(home, post, partial(_words, post))
        return await self._finish(to, message, post)

    async def send_file(self, post: Post, file: Upload) -> Receipt:
        async with self._at_home(post, uploads.patience(file)) as home:
            self._check_open(home, post.thread)
            uploads.check(home, file)
            return _receipt(*await self._send(home, post, partial(_file, post, file)))

    async def edit(self, message: int, post: Post) -> None:
        async with self._at_home(post) as home:
            *likelier, last = await self._channels.candidates(home, post.thread)
            for to in likelier:
                with suppress(discord.NotFound):
                    await self._edit_awake(to, message, post)
                    return
            await self._edit_awake(last, message, post)

    async def find(self, post: Post) -> Receipt | None:
        def is_it(message: discord.Message, signed: bool) -> bool:
            if message.flags.components_v2 or (content := contents[signed]) is None:
                # Its words may have changed since that attempt.
                return layout.is_marked(message, post.key) or _is_old_embed_of(message, post)
            return not (message.attachments or message.embeds) and _gist(message.content) == _gist(content)

        contents = {signed: content_of(post, signed=signed) for signed in (False, True)}
        found = await self._search(post, is_it)
        return await self._finish(*found, post) if found else None

    async def find_file(self, post: Post, file: Upload) -> Receipt | None:
        found = await self._search(post, lambda message, _: uploads.is_on(message, post.key))
        return _receipt(*found) if found else None

    async def upload(self, place: Place, file: Upload) -> None:
        """As the first crow, for a job that runs once."""
        post = Post(
            secrets.token_hex(6), place.channel, place.thread, self._core.flock()[0], Note(text=""), time.time()
        )
        await self.send_file(post, file)

    @asynccontextmanager
    async def _at_home(self, post: Post, seconds: float = PATIENCE_SECONDS) -> AsyncIterator[Home]:
        with once():
            home = await self._channels.home(post.channel)
            async with attempt(seconds, in_thread=post.thread is not None and isinstance(home, discord.TextChannel)):
                yield home

    def _barred(self, home: object, in_threads: bool) -> str:
        if (known := cached(home)) is None:
            return ""
        if isinstance(home, discord.Thread) and home.locked and not may(home, "manage_threads"):
            return "The thread is locked. A moderator can unlock it."
        at_top, has_webhook = not isinstance(home, discord.Thread), bool(any_webhook(self._core, known[0]))
        in_threads = not at_top or (in_threads and isinstance(home, discord.TextChannel))
        return why_barred(*known, has_webhook=has_webhook, at_top=at_top, in_threads=in_threads)

    def _check_open(self, home: Home, thread: str | None) -> None:
        if reason := self._barred(home, thread is not None):
            raise Unreachable(reason)

    async def _send(self, home: Home, post: Post, draw: Draw) -> tuple[Destination, int]:
        """In the post's thread, or in the channel where the bot may not make that thread or post in it."""
        webhook = await self._webhooks.provide(home, post.speaker)
        if post.thread and isinstance(home, discord.TextChannel) and (webhook or may(home, "send_messages_in_threads")):
            try:
                return await self._send_to(await self._channels.open(home, post), webhook, post, draw)
            except discord.HTTPException as error:
                if error.code not in NO_THREAD_FOR_US:
                    raise
        return await self._send_to(Destination(home), webhook, post, draw)

    async def _send_to(
        self, to: Destination, webhook: discord.Webhook | None, post: Post, draw: Draw
    ) -> tuple[Destination, int]:
        message = await self._send_as_crow(to, webhook, post, draw)
        if webhook and not message:  # a deleted webhook is made again, once
            message = await self._send_as_crow(to, await self._webhooks.provide(to.home, post.speaker), post, draw)
        return to, (message or await self._send_as_bot(to, post, draw)).id

    async def _send_as_crow(
        self, to: Destination, webhook: discord.Webhook | None, post: Post, draw: Draw
    ) -> discord.Message | None:
        if webhook is None:
            return None
        name = self._webhooks.name_for(to.home, post.speaker)
        try:
            message: discord.Message = await webhook.send(**draw(False), username=name, thread=_thread(to), wait=True)
        except discord.HTTPException as error:
            if error.code not in WEBHOOK_GONE:
                raise
            self._webhooks.forget(to.home, post.speaker)
            return None
        return message

    async def _send_as_bot(self, to: Destination, post: Post, draw: Draw) -> discord.Message:
        try:
            return await self._send_signed(to, post, draw, post.key)
        except discord.NotFound as error:
            if error.code != UNKNOWN_MESSAGE:
                raise
        # An earlier attempt arrived after all, and was deleted. For some minutes its nonce would only find that.
        return await self._send_signed(to, post, draw, secrets.token_hex(6))

    async def _send_signed(self, to: Destination, post: Post, draw: Draw, nonce: str) -> discord.Message:
        parts = draw(True)
        if post.thread and to.thread is None and may(to.home, "read_message_history"):
            parts["reference"] = to.home.get_partial_message(int(post.thread)).to_reference(fail_if_not_exists=False)
        try:
            message: discord.Message = await to.room.send(**parts, nonce=nonce)
        except discord.Forbidden as error:
            if error.code == MISSING_PERMISSIONS and to.thread is None and "file" not in parts:  # no way is left
                raise Unreachable(cannot_send(at_top=not isinstance(to.home, discord.Thread))) from None
            raise
        return message

    async def _edit_awake(self, to: Destination, message: int, post: Post) -> None:
        try:
            await self._edit(to, message, post)
        except discord.HTTPException as error:
            if error.code != THREAD_ARCHIVED or not isinstance(to.room, discord.Thread):
                raise
            await to.room.edit(archived=False)
            await self._edit(to, message, post)

    async def _edit(self, to: Destination, message: int, post: Post) -> None:
        if webhook := self._webhooks.recall(to.home, post.speaker):
            try:
                await webhook.edit_message(message, **_changes(post, False), thread=_thread(to))
                return
            except discord.HTTPException as error:
                if error.code in WEBHOOK_GONE:
                    self._webhooks.forget(to.home, post.speaker)
                elif error.code != UNKNOWN_MESSAGE:  # the bot may have sent it, before the crow had a webhook
                    raise
        await to.room.get_partial_message(message).edit(**_changes(post, True))

    async def _search(
        self, post: Post, is_it: Callable[[discord.Message, bool], bool]
    ) -> tuple[Destination, int] | None:
        """Among the messages of the crow's webhook and of the bot, which are signed, that are not on record."""
        queued_at = min(post.queued_at, time.time())  # the clock may have been set back since
        since = datetime.fromtimestamp(max(queued_at - CLOCK_SKEW_SECONDS, 0), UTC)
        async with self._at_home(post) as home:
            authors = ((self._webhooks.recall(home, post.speaker), False), (self._client.user, True))
            signed = {author.id: signs for author, signs in authors if author is not None}
            for to in await self._channels.candidates(home, post.thread):
                async for message in to.room.history(limit=None):
                    if message.created_at < since:
                        break
                    same = message.author.id in signed and is_it(message, signed[message.author.id])
                    if same and not self._core.is_delivered(post.channel, str(message.id)):
                        return to, message.id
        return None

    async def _finish(self, to: Destination, message: int, post: Post) -> Receipt:
        if isinstance(post.view, Card) and post.view.open:
            await self._background.start(_seed(to.room.get_partial_message(message)))
        return _receipt(to, message)
