"""Buttons and menus that carry all that they mean in their id, so that a press needs nothing that a restart loses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import discord

from adapters.discord.markup import shorten, units
from adapters.discord.render import Choices
from crows.port import Button, Row

MAX_ID = 100
MAX_LABEL = 80
MAX_OPTION = 100
MAX_PLACEHOLDER = 150
MENU = "crows:menu:"
STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}

# An action is ASCII, so the first "»" ends it.
_ID = re.compile(r"crows:\d+(?P<person>p?)(?:@(?P<room>\d+))?:(?P<action>[^»]+)(?:»(?P<asks>.+))?", re.DOTALL)


@dataclass(frozen=True)
class Meaning:
    """What a press stands for."""

    action: str
    asks: str = ""
    asks_for_person: bool = False
    room: int | None = None
    """The channel or thread in which it counts, where that is not the one that it is pressed in."""


def button_of(button: Button, position: int, room: int | None = None) -> discord.ui.Button[Any]:
    """Discord refuses two equal ids in one message, so each has its position in it."""
    kind, where = "p" if button.asks_for == "person" else "", f"@{room}" if room else ""
    custom_id = f"crows:{position}{kind}{where}:{button.action}"
    if button.asks:
        custom_id += "»" + shorten(button.asks, MAX_ID - units(custom_id) - 1)
    return discord.ui.Button(label=shorten(button.label, MAX_LABEL), style=STYLES[button.style], custom_id=custom_id)


def menu_for(choices: Choices, position: int) -> discord.ui.Select[Any]:
    label, options = shorten(choices.label, MAX_PLACEHOLDER), [_option(row) for row in choices.rows]
    return discord.ui.Select(custom_id=f"{MENU}{position}", placeholder=label, options=options)


def _option(row: Row) -> discord.SelectOption:
    def line(text: str) -> str:
        return shorten(" ".join(text.split()), MAX_OPTION)

    about = line(" · ".join(filter(None, (row.crow, row.note))))
    label = line(f"{'↳' * row.depth} {row.icon} #{row.number} {row.title}")
    return discord.SelectOption(label=label, value=row.action, description=about or None)


def view_of(buttons: Sequence[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for position, button in enumerate(buttons):
        view.add_item(button_of(button, position))
    view.stop()  # or discord.py would keep every view that was ever sent
    return view


def meaning_of(custom_id: str, values: Sequence[str] = ()) -> Meaning | None:
    """Of a button, of the form that it opened, or of the `values` picked from a menu."""
    if custom_id.startswith(MENU):
        return Meaning(values[0]) if values else None
    if (match := _ID.fullmatch(custom_id)) is None:
        return None
    room = int(match["room"]) if match["room"] else None
    return Meaning(match["action"], match["asks"] or "", bool(match["person"]), room)


def action_of(custom_id: str) -> str | None:
    """The first release had this name."""
    meaning = meaning_of(custom_id)
    return meaning.action if meaning else None
