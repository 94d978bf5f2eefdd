"""A layout as discord.py's components.

It has no Container, with which listing a channel's messages can answer 500 (discord/discord-api-docs#8611).
"""

import itertools
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import discord
from discord import ui

from adapters.discord.buttons import button_of, menu_for
from adapters.discord.markup import ZERO_WIDTH
from adapters.discord.render import Block, Layout


def mark_of(key: str) -> int:
    """A post's key as a component's id, clear of the low ids that Discord gives out itself."""
    return 1 << 29 | zlib.crc32(key.encode()) >> 3


def is_marked(message: discord.Message, key: str) -> bool:
    return any(getattr(component, "id", None) == mark_of(key) for component in message.components)


def draw(layout: Layout, *, key: str = "", room: int | None = None) -> ui.LayoutView:
    """`room` is the channel or thread in which the buttons count, if the message goes elsewhere."""
    positions = itertools.count()

    def items(blocks: Sequence[Block]) -> Iterator[ui.Item[Any]]:
        for block in blocks:
            rows = [[button_of(button, next(positions), room) for button in row] for row in block.rows]
            if block.beside:
                yield ui.Section(block.text, accessory=rows[0][0])
                continue
            if block.text:
                yield ui.TextDisplay(block.text)
            yield from (ui.ActionRow(menu_for(menu, next(positions))) for menu in block.menus)
            yield from (ui.ActionRow(*row) for row in rows)

    top = list(items(layout.blocks)) or [ui.TextDisplay(ZERO_WIDTH)]
    if key:
        top[0].id = mark_of(key)
    view = ui.LayoutView(timeout=None)
    for item in top:
        view.add_item(item)
    view.stop()  # or discord.py would keep every view that was ever sent
    return view
