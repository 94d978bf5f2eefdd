"""What a person typed, with Discord's `<@123>` forms turned back into what they saw."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

import discord

from adapters.discord.servers import Servers
from crows.port import Person, TryLater

MAX_LOOKUPS = 25

_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{1,20})>( ?)")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)[0-9]+>")
_TIME = re.compile(r"<t:([0-9]{1,10})(?::[a-zA-Z])?>")


@dataclass(frozen=True)
class Typed:
    text: str
    to_app: bool
    mentions: tuple[Person, ...]


async def read(
    text: str,
    app: discord.ClientUser | None,
    guild: discord.Guild | None,
    servers: Servers,
    known: Iterable[discord.User | discord.Member] = (),
) -> Typed:
    """`known` are the users that came with the text. Any others are looked up."""
    # The picker offers the bot's own role beside the bot, under the same name.
    ours = {role.id for role in guild.me.roles if role.is_bot_managed()} if guild and guild.me else set()
    if app is not None:
        ours.add(app.id)
    found = [(match[1], int(match[2])) for match in _MENTION.finditer(text)]
    wanted = list(dict.fromkeys(id for kind, id in found if kind in ("@", "@!") and id not in ours))

    users = {user.id: user for user in known}
    members = await asyncio.gather(*map(servers.find_member, [id for id in wanted if id not in users][:MAX_LOOKUPS]))
    users |= {member.id: member for member in members if member}
    mentions = await asyncio.gather(*(servers.person(users[id]) for id in wanted if id in users and not users[id].bot))

    unaddressed = _MENTION.sub(lambda match: "" if int(match[2]) in ours else match[0], text)
    plain = _spell(unaddressed, guild, {id: user.display_name for id, user in users.items()})
    to_app = any(id in ours for _, id in found)
    return Typed(plain.strip(" \n") if to_app else plain, to_app, tuple(mentions))


def without_mentions(text: str) -> str:
    return _MENTION.sub("", text)


def _spell(text: str, guild: discord.Guild | None, people: Mapping[int, str]) -> str:
    def name(match: re.Match[str]) -> str:
        kind, id, space = match[1], int(match[2]), match[3]
        if kind == "#":
            name = getattr(guild and guild.get_channel_or_thread(id), "name", "unknown")
        elif kind == "@&":
            name = getattr(guild and guild.get_role(id), "name", "unknown").removeprefix("@")
        else:
            name = people.get(id, "unknown")
        return f"{kind[0]}{name}{space}"

    text = _TIME.sub(lambda match: f"{datetime.fromtimestamp(int(match[1]), UTC):%Y-%m-%d %H:%M} UTC", text)
    return _CUSTOM_EMOJI.sub(r"\1", _MENTION.sub(name, text))


class Names:
    """People's names, for messages that are read back. Discord sends none for a mention in an embed or a forward."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._known: dict[int, str] = {}
        self._lookups = 0

    async def of(self, user: int) -> str:
        if user not in self._known and self._lookups < MAX_LOOKUPS:
            self._lookups += 1
            try:
                member = await self._servers.find_member(user, patient=True)
            except TryLater:  # the rest would each wait as long, and use up the time for the reading itself
                member, self._lookups = None, MAX_LOOKUPS
            self._known[user] = member.display_name if member else "unknown"
        return self._known.get(user, "unknown")

    async def spell(self, text: str, message: discord.Message) -> str:
        self._known |= {user.id: user.display_name for user in (message.author, *message.mentions)}
        users = [int(match[2]) for match in _MENTION.finditer(text) if match[1] in ("@", "@!")]
        return _spell(text, message.guild, {user: await self.of(user) for user in users})
