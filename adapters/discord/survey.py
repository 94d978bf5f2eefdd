"""Where in a server the bot can post, asked over REST, for set-up and the doctor."""

from collections.abc import Sequence
from dataclasses import dataclass

import discord

from adapters.discord.permissions import held_in, why_barred
from adapters.discord.webhooks import any_webhook
from crows.port import Installation

MOST_NAMED = 10

LET_IT_POST = (
    "Allow View Channel, Send Messages and Manage Webhooks for the bot's role, "
    "under Edit Channel > Permissions, and remove any timeout."
)


@dataclass(frozen=True)
class Survey:
    """A server's text channels that the bot can see."""

    open: Sequence[discord.TextChannel]
    barred: Sequence[discord.TextChannel]


async def find_self(client: discord.Client, server: int) -> discord.Member:
    """The bot as a member. The server is fetched whole, because only that knows the roles."""
    assert client.user is not None
    return await (await client.fetch_guild(server)).fetch_member(client.user.id)


async def survey(me: discord.Member, installation: Installation) -> Survey:
    channels = [one for one in await me.guild.fetch_channels() if isinstance(one, discord.TextChannel)]
    seen = sorted((one for one in channels if held_in(one, me).view_channel), key=lambda one: one.position)
    barred = [one for one in seen if why_barred(one, me, has_webhook=bool(any_webhook(installation, one)))]
    return Survey([one for one in seen if one not in barred], barred)


def names_of(channels: Sequence[discord.TextChannel]) -> str:
    more = f" and {len(channels) - MOST_NAMED} more" if len(channels) > MOST_NAMED else ""
    return ", ".join(f"#{channel.name}" for channel in channels[:MOST_NAMED]) + more
