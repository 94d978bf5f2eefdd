"""The `/crows` command, the message menu, and their registration with Discord."""

import hashlib
import json
import logging
import warnings
from typing import Any, cast

import discord
from discord import Interaction, app_commands

from adapters.discord.content import forwarded_text, own_text
from adapters.discord.faults import attempt
from adapters.discord.files import File, files_of
from adapters.discord.interactions import Interactions
from adapters.discord.markup import shorten
from adapters.discord.render import MAX_OPTIONS
from crows.port import Core, Menu, TryLater, Undeliverable, menu_of

log = logging.getLogger(__name__)

SYNC_SECONDS = 10

MENU = "Give to the crows"
MAX_SUBCOMMANDS = 25
MAX_DESCRIPTION = 100


def register(tree: app_commands.CommandTree[discord.Client], interactions: Interactions, core: Core) -> None:
    @tree.context_menu(name=MENU)
    async def give(interaction: Interaction, message: discord.Message) -> None:
        text = "\n".join(part for part in (own_text(message, small_print=False), forwarded_text(message)) if part)
        await interactions.hand(interaction, text, files_of(message))

    crows = app_commands.Group(name="crows", description="Your flock of AI teammates")

    @crows.command(description="Hand the flock a to-do list")
    @app_commands.describe(
        text="The list. Leave both out for a form that takes several lines",
        file="The list as a file, or a document or picture that the text refers to",
    )
    async def add(interaction: Interaction, text: str = "", file: discord.Attachment | None = None) -> None:
        if text.strip() or file:
            await interactions.hand(interaction, text, [File.of(file)] if file else [])
        else:
            await interactions.show_form(interaction)

    def add_command(word: str, menu: Menu) -> None:
        async def bare(interaction: Interaction) -> None:
            await interactions.command(interaction, word)

        async def switched(interaction: Interaction, rest: bool = False) -> None:
            await interactions.command(interaction, f"{word} {menu.option}" if rest else word)

        async def suggest(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return interactions.suggest(interaction, word, typed)

        @app_commands.autocomplete(rest=suggest)
        async def completed(interaction: Interaction, rest: str = "") -> None:
            await interactions.command(interaction, f"{word} {rest.strip()}".strip())

        hint, description = shorten(menu.hint, MAX_DESCRIPTION), shorten(menu.description, MAX_DESCRIPTION)
        callback: Any = switched if menu.switch else completed
        callback = app_commands.rename(rest=menu.option)(app_commands.describe(rest=hint)(callback))
        crows.command(name=word, description=description)(callback if menu.option else bare)

    menus = [(word, menu) for word, menu in menu_of(core).items() if word not in ("add", "more")]
    room = MAX_SUBCOMMANDS - 2  # beside those two
    for word, menu in menus[:room]:
        add_command(word, menu)

    async def left_over(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        words = [word for word, _ in menus[room:] if word.startswith(typed.strip().lower())]
        return [app_commands.Choice(name=word, value=word) for word in words[:MAX_OPTIONS]]

    @crows.command(description="Any command that is not in this menu")
    @app_commands.describe(command="Such as: due 3 Friday")
    @app_commands.autocomplete(command=left_over)
    async def more(interaction: Interaction, command: str) -> None:
        await interactions.command(interaction, command.strip())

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


def __getattr__(name: str) -> object:
    """Give the tables of commands that the first release had here."""
    if name not in ("BARE", "HALTS", "COMPLETED"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    warnings.warn(f"{__name__}.{name} has given way to crows.port.menu_of.", DeprecationWarning, stacklevel=2)
    menu = menu_of(cast(Core, None)).items()  # the built-in one
    return {
        "BARE": {word: one.description for word, one in menu if not one.option},
        "HALTS": {word: one.description for word, one in menu if one.switch},
        "COMPLETED": {
            word: (one.description, one.option, one.hint) for word, one in menu if one.option and not one.switch
        },
    }[name]
