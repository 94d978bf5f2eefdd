"""Which servers are served, and who counts as a member."""

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import Collection

import discord

from adapters.discord.faults import FAULTS, describe, translate
from crows.port import Core, Installation, Person, TryLater

log = logging.getLogger(__name__)

PINNED = "discord.servers"
LOOKUP_SECONDS = 5


def served(installation: Installation, named: Collection[int]) -> frozenset[int]:
    return frozenset(named or json.loads(installation.recall(PINNED) or "[]"))


class Servers:
    def __init__(self, client: discord.Client, core: Core, named: Collection[int]) -> None:
        self._client = client
        self._core = core
        self._served = served(core, named)
        self._asking: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    def pin(self) -> None:
        """Whoever can invite the bot could spend its owner's money, so a server that it joins later is not served."""
        present = {guild.id for guild in self._client.guilds}
        if not self._served and present:
            self._served = frozenset(present)
            self._core.remember(PINNED, json.dumps(sorted(present)))
            names = ", ".join(f"{guild.name} ({guild.id})" for guild in self._client.guilds)
            log.warning("Discord: from now on crows serves only %s. To change that, set discord.servers.", names)
        if not self._served:
            log.warning("Discord: the bot is in no server. Invite it to yours, then start crows again.")
        for server in sorted(self._served - present):
            log.warning("Discord: the bot is not in server %s. Invite it, or correct discord.servers.", server)
        for server in sorted(present - self._served):
            log.warning("Discord: server %s is not served. To serve it, name it in discord.servers.", server)

    def serves(self, server: int | None) -> bool:
        """None stands for a DM, where `person` tells members from guests."""
        return server is None or server in self._served

    async def person(self, user: discord.User | discord.Member, *, patient: bool = False) -> Person:
        """After a passing fault, a patient caller gets `TryLater` where a hurried one gets a guest."""
        member = user if isinstance(user, discord.Member) else await self.find_member(user.id, patient=patient)
        return Person(id=str(user.id), name=user.display_name, guest=member is None or member.flags.guest)

    async def find_member(self, user: int, *, patient: bool = False) -> discord.Member | None:
        """Asked afresh each time: without the Server Members intent, Discord does not say when somebody leaves."""
        async with self._asking[user]:  # first come, first served, so that two quick commands in a DM stay in order
            for guild in self._client.guilds:
                if guild.id not in self._served:
                    continue
                try:
                    return await asyncio.wait_for(guild.fetch_member(user), LOOKUP_SECONDS)
                except discord.NotFound:
                    continue
                except FAULTS as error:
                    if patient and isinstance(fault := translate(error), TryLater):
                        raise fault from None
                    log.warning("Discord: cannot tell if %s is in server %s (%s)", user, guild.id, describe(error))
        return None


class Roll:
    """Who people are, for one reading of many messages. Each is asked about once, even if that fails."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._known: dict[int, Person | TryLater] = {}

    async def person(self, user: discord.User | discord.Member) -> Person:
        if user.id not in self._known:
            try:
                self._known[user.id] = await self._servers.person(user, patient=True)
            except TryLater as error:
                self._known[user.id] = error
        if isinstance(known := self._known[user.id], TryLater):
            raise known
        return known
