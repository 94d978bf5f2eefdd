"""Private replies: the messages that one takes, and its way to a person. The core splits posts, but not these."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import discord
from discord import ui

from adapters.discord.dialect import adapt
from adapters.discord.faults import attempt
from adapters.discord.layout import draw
from adapters.discord.markup import split
from adapters.discord.render import Block, Layout, block_of
from crows.port import Place, Reply, TryLater, Undeliverable

log = logging.getLogger(__name__)

FOLLOW_UP_SECONDS = 10


def messages_of(reply: str | None, room: int | None = None) -> list[dict[str, Any]]:
    """The arguments of each send. `room` is where the buttons count, if the reply is shown elsewhere."""
    if not isinstance(reply, Reply) or not any(part.buttons for part in reply.parts):
        return [{"content": piece, "suppress_embeds": True} for piece in split(adapt(reply or ""))]
    pages: list[list[Block]] = [[]]
    for whole in map(block_of, reply.parts):
        *ahead, last = split(whole.text) or [""]
        for block in (*map(Block, ahead), Block(last, whole.buttons)):
            if pages[-1] and not Layout([*pages[-1], block]).fits:
                pages.append([])
            pages[-1].append(block)
    return [{"view": draw(Layout(page), room=room)} for page in pages]


def without_buttons_beside(message: discord.Message, custom_id: str) -> ui.LayoutView | None:
    """A private reply, less the buttons of the part in which this one stands. None if it is nothing else."""
    if not message.flags.components_v2:
        return None
    view = ui.LayoutView(timeout=None)
    for is_row, run in groupby(ui.LayoutView.from_message(message).children, lambda one: isinstance(one, ui.ActionRow)):
        items: list[Any] = list(run)
        for group in [items] if is_row else [[item] for item in items]:
            inner = [one for item in group if not isinstance(item, ui.TextDisplay) for one in item.walk_children()]
            is_spent = any(getattr(one, "custom_id", None) == custom_id for one in inner)
            for item in [one for one in inner if isinstance(one, ui.TextDisplay)] if is_spent else group:
                view.add_item(item)
    view.stop()  # or discord.py would keep it
    return view if view.children else None


class Replies:
    """The ways to one person alone: a follow-up to their last command or press, and a DM."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._recent: dict[tuple[str, int], tuple[discord.Interaction, asyncio.Event]] = {}
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextmanager
    def answering(self, nest: str, interaction: discord.Interaction) -> Iterator[None]:
        """Keep an interaction for follow-ups. One sent before the block ends would take its placeholder's place."""
        self._recent = {key: kept for key, kept in self._recent.items() if not kept[0].is_expired()}
        self._recent[nest, interaction.user.id] = interaction, (answered := asyncio.Event())
        try:
            yield
        finally:
            answered.set()

    async def tell(self, place: Place, user: int, text: str) -> None:
        """In the channel if that can be done, and else by DM."""
        if not await self._follow_up(place, user, text):
            await self._send_direct(place, user, text)

    async def answer(self, place: Place, user: int, reply: str) -> bool:
        """Reply to a message or a reaction, and say if that worked. By DM first, which waits for somebody who left."""
        async with self._turns[user]:
            try:
                await self._send_direct(place, user, reply)
            except (TryLater, Undeliverable) as error:
                log.info("Discord: could not send a DM to %s. %s", user, error)
                return await self._follow_up(place, user, reply)
        return True

    async def _send_direct(self, place: Place, user: int, reply: str) -> None:
        async with attempt():
            direct = await self._client.create_dm(discord.Object(user))
            for message in messages_of(reply, _room(place)):
                await direct.send(**message)

    async def _follow_up(self, place: Place, user: int, reply: str) -> bool:
        interaction, answered = self._recent.get((place.channel, user), (None, None))
        if interaction is None or answered is None or interaction.is_expired():
            return False
        try:
            async with attempt(FOLLOW_UP_SECONDS):
                await answered.wait()
                for message in messages_of(reply, _room(place)):
                    await interaction.followup.send(**message, ephemeral=True)
        except (TryLater, Undeliverable) as error:
            log.info("Discord: could not follow up a command of %s. %s", user, error)
            return False
        return True


def _room(place: Place) -> int | None:
    return None if place.direct else int(place.thread or place.channel)
