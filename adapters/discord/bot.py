"""The discord.py client: what it listens to, and who handles each event. Edits are not among them."""

import logging
import sys
from collections.abc import Collection
from typing import Any

import discord
from discord import app_commands

from adapters.discord import commands
from adapters.discord.interactions import Interactions
from adapters.discord.messages import Messages
from adapters.discord.servers import Servers
from crows.port import Core, TryLater, Undeliverable

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, messages=True, reactions=True, message_content=True)
LONGEST_SDK_WAIT = 30  # a longer rate limit is raised, and the core's outbox waits it out


class Bot(discord.Client):
    def __init__(self, core: Core, servers: Collection[int]) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_SDK_WAIT,
        )
        self.servers = Servers(self, core, servers)
        self._core = core
        self._messages = Messages(self, core, self.servers)
        self._interactions = Interactions(core, self.servers)
        self.tree: app_commands.CommandTree[discord.Client] = app_commands.CommandTree(self)
        self.tree.add_command(commands.crows_command(self._interactions))

    async def setup_hook(self) -> None:
        await commands.sync(self.tree, self._core)

    async def on_message(self, message: discord.Message) -> None:
        await self._messages.hear(message)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self._messages.react(event)

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self._messages.unreact(event)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._interactions.route(interaction)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        error = sys.exception()
        expected = isinstance(error, TryLater | Undeliverable)
        log.error("Discord: %s was not handled. %s", event_method, error, exc_info=not expected)
