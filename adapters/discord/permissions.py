"""What the bot asks of a server, and why."""

from collections.abc import Iterable
from typing import NamedTuple

import discord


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
    Need("embed_links", "Embed Links", "Show boards and approval cards"),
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
