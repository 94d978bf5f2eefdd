"""A file on its way to Discord: whether it can go, and how it is known again."""

import io

import discord

from adapters.discord.channels import Home
from adapters.discord.faults import PATIENCE_SECONDS
from adapters.discord.permissions import may
from crows.port import Undeliverable, Upload

SLOWEST_BYTES_A_SECOND = 50_000


def check(home: Home, file: Upload) -> None:
    """Before sending, since a body that is far too large may be cut off, which looks like a passing fault."""
    if not may(home, "attach_files"):
        raise Undeliverable("The bot lacks Attach Files here. An admin can add it under Server Settings > Roles.")
    most = home.guild.filesize_limit if home.guild else discord.utils.DEFAULT_FILE_SIZE_LIMIT_BYTES
    if len(file.data) > most:
        raise Undeliverable(f"It is {len(file.data):,} bytes, and Discord's upload limit here is {most >> 20} MiB.")


def patience(file: Upload) -> float:
    return PATIENCE_SECONDS + len(file.data) / SLOWEST_BYTES_A_SECOND


def attach(file: Upload, key: str) -> discord.File:
    """Discord rewrites a name and may rewrite a picture, so the post's key goes in the description."""
    name = " ".join(file.name.split()) or "file"  # a line break would end the part's header
    return discord.File(io.BytesIO(file.data), name, description=f"{name[:200]} ({key})")


def is_on(message: discord.Message, key: str) -> bool:
    return any((file.description or "").endswith(f" ({key})") for file in message.attachments)
