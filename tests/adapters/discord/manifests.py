"""The Discord files under manifests/, made from the adapter. Run this module to write them."""

import json
from pathlib import Path
from unittest.mock import Mock

from adapters.discord import commands
from adapters.discord.bot import Bot
from adapters.discord.permissions import OPTIONAL, REQUIRED, bits, invite_link
from crows.app import built_in_menu

FOLDER = Path(__file__).resolve().parents[3] / "manifests"


def _table(needs):
    return "\n".join(["| Permission | Needed to |", "|---|---|", *(f"| {n.label} | {n.reason} |" for n in needs)])


def _permissions():
    return f"""\
# What crows asks for in Discord

crows is a bot that works through to-do lists. It runs on its owner's machine and connects outward, with no public
address. It needs neither Administrator nor the member list.

| Scope or intent | Needed to |
|---|---|
| `bot` | Join the server |
| `applications.commands` | Offer `/crows` and the "{commands.MENU}" message menu |
| Message Content Intent | Read replies to a crow, messages that name one, and what a crow is asked to read |

Called into a thread, a forum post or a reply, a crow reads it, with its files. Asked about a channel, it reads that
channel's recent messages. It reads only on request, and only in the channel where it was asked. **What it reads goes
to the provider of the owner's model.** An owner can turn this off in a channel with `/crows nest reading off`.

## Required ({bits(REQUIRED)})

{_table(REQUIRED)}

    {invite_link("APPLICATION_ID", REQUIRED)}

## Optional ({bits(REQUIRED + OPTIONAL)} with the above)

{_table(OPTIONAL)}

    {invite_link("APPLICATION_ID", REQUIRED + OPTIONAL)}

In a server that requires two-factor authentication for moderators, the Manage permissions work only if the
application's owner has it turned on.
"""


def files() -> dict[Path, str]:
    definitions = commands.definitions(Bot(Mock(menu=built_in_menu()), [1]).tree)
    return {
        FOLDER / "discord-commands.json": json.dumps(definitions, indent=2) + "\n",
        FOLDER / "discord-permissions.md": _permissions(),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
