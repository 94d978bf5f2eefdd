"""Buttons that carry their action in their id, so that a press needs nothing that a restart would lose."""

import re
from collections.abc import Sequence

import discord

from adapters.discord.markup import shorten
from crows.port import Button

MAX_LABEL = 80
STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


def view_of(buttons: Sequence[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for position, button in enumerate(buttons):
        custom_id = f"crows:{position}:{button.action}"  # Discord refuses two equal ids in one message
        label = shorten(button.label, MAX_LABEL)
        view.add_item(discord.ui.Button(label=label, style=STYLES[button.style], custom_id=custom_id))
    view.stop()  # or discord.py would keep every view that was ever sent
    return view


def action_of(custom_id: str) -> str | None:
    match = re.fullmatch(r"crows:\d+:(.+)", custom_id)
    return match[1] if match else None
