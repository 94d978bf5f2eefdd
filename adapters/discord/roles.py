"""An empty, mentionable role for each crow. A webhook is no member, so without one `@` would not offer its name."""

import asyncio
import logging
from collections.abc import Sequence

import discord

from adapters.discord.faults import attempt
from adapters.discord.resends import once
from adapters.discord.servers import Servers
from crows.port import Core, Persona, TryLater, Undeliverable

log = logging.getLogger(__name__)


class Roles:
    def __init__(self, client: discord.Client, core: Core, servers: Servers) -> None:
        self._client = client
        self._core = core
        self._servers = servers
        self._provided: Sequence[Persona] = ()
        self._providing = asyncio.Lock()

    @property
    def stale(self) -> bool:
        """A crow was hatched or changed since the roles were last seen to."""
        return tuple(self._core.flock()) != self._provided

    async def provide(self) -> None:
        self._provided = flock = tuple(self._core.flock())
        async with self._providing:
            for server in self._client.guilds:
                if self._servers.serves(server.id) and server.me and server.me.guild_permissions.manage_roles:
                    await self._provide_in(server, flock)

    async def _provide_in(self, server: discord.Guild, flock: Sequence[Persona]) -> None:
        for crow in flock:
            try:
                async with attempt():
                    with once():
                        await self._provide_for(server, crow)
            except (TryLater, Undeliverable) as error:
                log.warning("Discord: @ may not complete %s, though typing the name works. %s", crow.name, error)
                return

    async def _provide_for(self, server: discord.Guild, crow: Persona) -> None:
        key, colour = f"discord.role.{server.id}.{crow.name}", discord.Colour.from_str(crow.colour)
        # A role of that name which grants anything is somebody else's.
        spare = (
            role for role in server.roles if role.name == crow.name and not (role.managed or role.permissions.value)
        )
        role = server.get_role(int(self._core.recall(key) or 0)) or next(spare, None)
        if role is None:
            # Unless told otherwise, Discord gives a new role the permissions of @everyone.
            nothing = discord.Permissions.none()
            role = await server.create_role(name=crow.name, colour=colour, mentionable=True, permissions=nothing)
        elif (role.name, role.colour, role.mentionable) != (crow.name, colour, True) and role.is_assignable():
            await role.edit(name=crow.name, colour=colour, mentionable=True)
        self._core.remember(key, str(role.id))
