"""What a person typed, with Discord's `<@123>` forms turned back into what they saw."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import discord

from adapters.discord.servers import Servers
from crows.port import Person

MAX_LOOKUPS = 25

_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{1,20})>( ?)")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)[0-9]+>")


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
    for id in [id for id in wanted if id not in users][:MAX_LOOKUPS]:
        if member := await servers.find_member(id):
            users[id] = member
    mentions = [await servers.person(users[id]) for id in wanted if id in users and not users[id].bot]

    def spell(match: re.Match[str]) -> str:
        kind, id, space = match[1], int(match[2]), match[3]
        if id in ours:
            return ""
        if kind == "#":
            name = getattr(guild and guild.get_channel_or_thread(id), "name", "unknown")
        elif kind == "@&":
            name = getattr(guild and guild.get_role(id), "name", "unknown").removeprefix("@")
        else:
            name = users[id].display_name if id in users else "unknown"
        return f"{kind[0]}{name}{space}"

    plain = _CUSTOM_EMOJI.sub(r"\1", _MENTION.sub(spell, text))
    to_app = any(id in ours for _, id in found)
    return Typed(plain.strip(" \n") if to_app else plain, to_app, tuple(mentions))
