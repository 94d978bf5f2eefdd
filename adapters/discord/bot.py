"""The discord.py client: what it listens to, and who handles each event."""

import asyncio
import logging
import sys
from collections.abc import Collection
from typing import Any

import discord
from discord import app_commands

from adapters.discord import allowances, commands, resends
from adapters.discord.background import Background
from adapters.discord.channels import Channels
from adapters.discord.interactions import Interactions
from adapters.discord.listener import Listener
from adapters.discord.messages import Messages
from adapters.discord.posts import Posts
from adapters.discord.replies import Replies
from adapters.discord.roles import Roles
from adapters.discord.servers import Servers
from crows.port import Core, TryLater, Undeliverable

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, messages=True, reactions=True, message_content=True)
LONGEST_SDK_WAIT = 30  # a longer rate limit is raised


class Bot(discord.Client):
    def __init__(self, core: Core, servers: Collection[int]) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_SDK_WAIT,
            http_trace=resends.trace(),
        )
        allowances.spend_in_full(self.http)
        self.servers = Servers(self, core, servers)
        self.channels = Channels(self, self.servers)
        self._background = Background()
        self.posts = Posts(self, core, self.channels, self._background)
        self.replies = Replies(self)
        messages = Messages(self, core, self.servers, self.posts, self.replies, self._background)
        self.listener = Listener(self, core, self.servers, self.channels, messages)
        self.roles = Roles(self, core, self.servers)
        self._core = core
        self._interactions = Interactions(core, self.servers, self.channels, self.posts, self.replies, self._background)
        self.tree: app_commands.CommandTree[discord.Client] = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        )
        commands.register(self.tree, self._interactions, core)

    async def setup_hook(self) -> None:
        await self._background.start(commands.sync(self.tree, self._core))

    def _schedule_event(self, *args: Any, **kwargs: Any) -> asyncio.Task[Any]:
        """discord.py keeps no hold of its handlers, and one must not outlive the database that it writes to."""
        return self._background.keep(super()._schedule_event(*args, **kwargs))

    async def close(self) -> None:
        await self._background.close()
        self.listener.close()
        await super().close()

    async def on_disconnect(self) -> None:
        self.listener.lose_session()

    async def on_resumed(self) -> None:
        self.listener.resume_session()

    async def on_connect(self) -> None:
        self.listener.begin_session()

    async def on_ready(self) -> None:
        self.servers.pin()
        self.listener.ready.set()
        await asyncio.gather(self.listener.catch_up(), self.roles.provide())

    async def on_gap(self, nest: str) -> None:
        await self.listener.catch_up_in(nest)

    async def on_new_flock(self) -> None:
        await self.roles.provide()

    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        me = after.guild.me
        if me is not None and before.permissions_for(me) != after.permissions_for(me):
            await self.listener.look_again(after)

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        me = after.guild.me
        if me is not None and after in me.roles and before.permissions != after.permissions:
            await self.listener.look_again(after.guild)

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me and before.roles != after.roles:
            await self.listener.look_again(after.guild)

    async def on_guild_unavailable(self, server: discord.Guild) -> None:
        await self.listener.look_again(server)

    async def on_guild_available(self, server: discord.Guild) -> None:
        if self.listener.ready.is_set():  # or it is one of those that a session begins with
            await self.listener.look_again(server)

    async def on_message(self, message: discord.Message) -> None:
        await self.listener.hear(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self.listener.hear_edit(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.listener.retract(event.channel_id, event.guild_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self.listener.retract(event.channel_id, event.guild_id, sorted(event.message_ids))

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self.listener.react(event)

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self.listener.react(event)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._interactions.route(interaction)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        error = sys.exception()
        expected = isinstance(error, TryLater | Undeliverable)
        log.error("Discord: %s was not handled. %s", event_method, error, exc_info=not expected)
