"""The `/crows` command and its registration with Discord."""

import hashlib
import json
import logging

import discord
from discord import Interaction, app_commands

from adapters.discord.faults import attempt
from adapters.discord.interactions import Interactions
from crows.port import Core, TryLater, Undeliverable

log = logging.getLogger(__name__)

SYNC_SECONDS = 10

BARE = {
    "status": "Show the lists here and what needs you",
    "flock": "Meet the crows",
    "budget": "Show what the flock has spent",
    "help": "Show what you can say to the flock",
}
HALTS = {"stop": "Halt the flock in this channel", "resume": "Go on after a stop"}
ON_AN_ITEM = {"cancel": "Drop an item", "retry": "Try an item again"}


def crows_command(interactions: Interactions) -> app_commands.Group:
    crows = app_commands.Group(
        name="crows",
        description="Your flock of AI teammates",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    @crows.command(description="Hand the flock a to-do list")
    @app_commands.describe(text="The list. Leave this out for a form that takes several lines")
    async def add(interaction: Interaction, text: str = "") -> None:
        await (interactions.hand(interaction, text) if text.strip() else interactions.show_form(interaction))

    @crows.command(description="Show or change this channel's settings")
    @app_commands.describe(change="Such as: approvers @bo, or: grant send_mail")
    async def nest(interaction: Interaction, change: str = "") -> None:
        await interactions.command(interaction, f"nest {change}".strip())

    def add_bare(word: str, description: str) -> None:
        @crows.command(name=word, description=description)
        async def bare(interaction: Interaction) -> None:
            await interactions.command(interaction, word)

    def add_halt(word: str, description: str) -> None:
        @crows.command(name=word, description=description)
        @app_commands.describe(all="In every channel. For owners only")
        async def halt(interaction: Interaction, all: bool = False) -> None:
            await interactions.command(interaction, f"{word} all" if all else word)

    def add_on_an_item(word: str, description: str) -> None:
        @crows.command(name=word, description=description)
        @app_commands.describe(item="Its number, such as 3, or L2#3 where there are several lists")
        async def on_an_item(interaction: Interaction, item: str) -> None:
            await interactions.command(interaction, f"{word} {item.strip()}")

    for words, add_word in ((BARE, add_bare), (HALTS, add_halt), (ON_AN_ITEM, add_on_an_item)):
        for word, description in words.items():
            add_word(word, description)
    return crows


async def sync(tree: app_commands.CommandTree[discord.Client], core: Core) -> None:
    """Register the commands if they changed. Discord limits registrations, so a crash loop must not repeat them."""
    key = f"discord.commands.{tree.client.application_id}"
    commands = json.dumps([command.to_dict(tree) for command in tree.get_commands()], sort_keys=True)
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
