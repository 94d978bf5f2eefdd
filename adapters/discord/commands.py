"""The `/crows` command, the message menu, and their registration with Discord."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import Interaction, app_commands

from adapters.discord.faults import attempt
from adapters.discord.files import File, files_of, forwarded_text
from adapters.discord.interactions import Interactions
from crows.port import Core, TryLater, Undeliverable

log = logging.getLogger(__name__)

SYNC_SECONDS = 10

MENU = "Give to the crows"
BARE = {
    "status": "Show the lists here and what needs you",
    "budget": "Show what the flock has left to spend and to say",
    "extend": "Let the flock go on past today's cap",
    "vault": "Show the vault's balance, caps and payments",
    "help": "Show what you can say to the flock",
}
HALTS = {"stop": "Halt the flock in this channel", "resume": "Go on after a stop"}
_ITEM = "Its number, such as 3, or L2#3 where there are several lists"
COMPLETED = {
    "cancel": ("Drop an item or a list", "item", _ITEM),
    "retry": ("Try an item again", "item", _ITEM),
    "flock": ("Meet the crows, or change one", "change", "For owners, such as: pause Rook"),
    "debate": ("Have crows argue something out", "question", "Such as: rent or buy the van? Three rounds"),
    "remember": ("Have the flock keep a standing fact", "fact", "Such as: we use British spelling"),
    "memory": ("Show, search or forget what the flock remembers", "what", "Such as: search invite, or: forget M3"),
    "every": ("Make, show or cancel routines", "routine", "Such as: weekday 9:00 Europe/London plan my day"),
    "export": ("Get a list and its results as a file", "what", "Such as: L2 csv"),
    "tune": ("Improve a crow from its own record (owners)", "crow", "Such as: Quill"),
    "x": ("Show or oversee the account on X", "what", "here, off, or: optout NAME"),
    "nest": ("Show or change this channel's settings", "change", "Such as: approvers @bo, or: grant send_mail"),
}


def register(tree: app_commands.CommandTree[discord.Client], interactions: Interactions) -> None:
    @tree.context_menu(name=MENU)
    async def menu(interaction: Interaction, message: discord.Message) -> None:
        text = "\n".join(part for part in (message.content, forwarded_text(message)) if part)
        await interactions.hand(interaction, text, files_of(message))

    crows = app_commands.Group(name="crows", description="Your flock of AI teammates")

    @crows.command(description="Hand the flock a to-do list")
    @app_commands.describe(
        text="The list. Leave both out for a form that takes several lines",
        file="The list as a file, or material that the text refers to",
    )
    async def add(interaction: Interaction, text: str = "", file: discord.Attachment | None = None) -> None:
        if text.strip() or file:
            await interactions.hand(interaction, text, [File.of(file)] if file else [])
        else:
            await interactions.show_form(interaction)

    def add_bare(word: str, description: str) -> None:
        @crows.command(name=word, description=description)
        async def bare(interaction: Interaction) -> None:
            await interactions.command(interaction, word)

    def add_halt(word: str, description: str) -> None:
        @crows.command(name=word, description=description)
        @app_commands.describe(all="In every channel. For owners only")
        async def halt(interaction: Interaction, all: bool = False) -> None:
            await interactions.command(interaction, f"{word} all" if all else word)

    def add_completed(word: str, description: str, option: str, hint: str) -> None:
        async def suggest(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return interactions.suggest(interaction, word, typed)

        @crows.command(name=word, description=description)
        @app_commands.rename(rest=option)
        @app_commands.describe(rest=hint)
        @app_commands.autocomplete(rest=suggest)
        async def completed(interaction: Interaction, rest: str = "") -> None:
            await interactions.command(interaction, f"{word} {rest.strip()}".strip())

    for word, description in BARE.items():
        add_bare(word, description)
    for word, description in HALTS.items():
        add_halt(word, description)
    for word, details in COMPLETED.items():
        add_completed(word, *details)
    tree.add_command(crows)


def definitions(tree: app_commands.CommandTree[discord.Client]) -> list[dict[str, Any]]:
    return [command.to_dict(tree) for command in tree.get_commands()]


async def sync(tree: app_commands.CommandTree[discord.Client], core: Core) -> None:
    """Register the commands if they changed. Discord limits registrations, so a crash loop must not repeat them."""
    key = f"discord.commands.{tree.client.application_id}"
    commands = json.dumps(definitions(tree), sort_keys=True)
    digest = hashlib.sha256(commands.encode()).hexdigest()
    if core.recall(key) == digest:
        return
    try:
        async with attempt(SYNC_SECONDS):
            await tree.sync()
    except (TryLater, Undeliverable) as error:
        log.warning("Discord: /crows may be missing or out of date until the next start. %s", error)
    else:
        core.remember(key, digest)
