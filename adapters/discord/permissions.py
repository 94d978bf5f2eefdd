"""What the bot asks of a server and why, and what it may do with what it was given."""

from collections.abc import Iterable
from typing import NamedTuple

import discord

from adapters.discord.faults import LET_IT_IN

CANNOT_SEE = f"The bot cannot see that Discord channel. {LET_IT_IN}"


class Need(NamedTuple):
    flag: str
    label: str
    reason: str


REQUIRED = (
    Need("view_channel", "View Channels", "Hear mentions and replies"),
    Need(
        "read_message_history",
        "Read Message History",
        "Read a thread or channel on request, for the owner's model. Catch up after an outage, and never post twice",
    ),
    Need("manage_webhooks", "Manage Webhooks", "Give each crow its own name and picture"),
    Need("send_messages", "Send Messages", "Show typing, and post for a crow that has no webhook"),
    Need("create_public_threads", "Create Public Threads", "Keep the work on a list out of the channel"),
    Need("send_messages_in_threads", "Send Messages in Threads", "Post results in those threads"),
    Need("add_reactions", "Add Reactions", "Offer a tick and a cross on an approval card"),
)
OPTIONAL = (
    Need("manage_roles", "Manage Roles", "Make an empty role for each crow, so that @ completes its name"),
    Need("manage_channels", "Manage Channels", "Make a new channel when somebody asks for a new nest"),
    Need("attach_files", "Attach Files", "Hand back the files that crows make, and exports"),
)


def bits(needs: Iterable[Need]) -> int:
    return discord.Permissions(**{need.flag: True for need in needs}).value


def invite_link(application: int | str, needs: Iterable[Need]) -> str:
    scope = "bot+applications.commands"
    return f"https://discord.com/oauth2/authorize?client_id={application}&scope={scope}&permissions={bits(needs)}"


def held_in(channel: discord.abc.GuildChannel, me: discord.Member) -> discord.Permissions:
    """As given. A channel's own method drops Attach Files along with Send Messages, which no webhook needs."""
    return discord.abc.GuildChannel.permissions_for(channel, me)


def cached(room: object) -> tuple[discord.abc.GuildChannel, discord.Member] | None:
    """The channel whose permissions hold in this room, and the bot as a member, where the cache has both."""
    channel = room.parent if isinstance(room, discord.Thread) else room
    if not isinstance(channel, discord.abc.GuildChannel) or channel.guild.unavailable or channel.guild.me is None:
        return None
    return channel, channel.guild.me


def may(room: object, permission: str) -> bool:
    """By the cache. Where that cannot tell, the answer is yes, and Discord has the last word."""
    return (known := cached(room)) is None or bool(getattr(held_in(*known), permission))


def why_barred(
    channel: discord.abc.GuildChannel,
    me: discord.Member,
    *,
    has_webhook: bool = False,
    at_top: bool = True,
    in_threads: bool = False,
) -> str:
    """Why no post can get into a channel, or "" where one can. The last two say where in it one would do."""
    held = held_in(channel, me)
    # Webhooks would go on posting in these two cases, though a moderator has shut the flock out.
    if not held.view_channel:
        return CANNOT_SEE
    if me.is_timed_out() and not held.administrator:
        return "The bot is timed out in this server. A moderator can remove the timeout."
    as_bot = (at_top and held.send_messages) or (in_threads and held.send_messages_in_threads)
    return "" if as_bot or has_webhook or held.manage_webhooks else cannot_send(at_top=at_top)


def cannot_send(*, at_top: bool) -> str:
    return (
        f"The bot lacks {'Send Messages' if at_top else 'Send Messages in Threads'} there. "
        "An admin can allow that and Manage Webhooks under Edit Channel > Permissions."
    )
