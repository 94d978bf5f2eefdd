"""The text of attached files and forwarded messages."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import aiohttp
import discord

from adapters.discord.faults import describe
from adapters.discord.markup import escape_line
from crows.port import Attachment, Core, CrowsError

DOWNLOAD_SECONDS = 30
LONG_PASTE = "message.txt"


class File(NamedTuple):
    name: str
    url: str
    content_type: str | None

    @classmethod
    def of(cls, attachment: discord.Attachment) -> Self:
        return cls(attachment.filename, attachment.url, attachment.content_type)


def files_of(message: discord.Message) -> list[File]:
    forwarded = [file for snapshot in message.message_snapshots for file in snapshot.attachments]
    return [File.of(file) for file in (*message.attachments, *forwarded)]


def forwarded_text(message: discord.Message) -> str:
    return "\n\n".join(snapshot.content for snapshot in message.message_snapshots if snapshot.content)


def is_long_paste(message: discord.Message) -> bool:
    """Discord turns a message of over 2,000 characters into a file, with any mention inside it."""
    return not message.content.strip() and [file.filename for file in message.attachments] == [LONG_PASTE]


async def read_files(files: Sequence[File], core: Core) -> tuple[Attachment, ...]:
    """Raises `CrowsError`, with a line for the person, unless every one of them can be read."""
    texts: list[Attachment] = []
    room = core.file_bytes
    for file in files:
        try:
            if (file.content_type or "").startswith(("image/", "video/", "audio/")):
                raise CrowsError("The flock reads only text.")
            data = await _download(file.url, room + 1)
            if texts and len(data) > room:
                raise CrowsError(f"Together the files are over the limit of {core.file_bytes:,} bytes.")
            texts.append(Attachment(name=file.name, text=core.decode(data)))
            room -= len(data)
        except CrowsError as error:
            raise CrowsError(f"Could not read {escape_line(file.name)}. {error}") from None
    return tuple(texts)


async def _download(url: str, most: int) -> bytes:
    """discord.py's own reader has no bound."""
    data = bytearray()
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS)) as session,
            session.get(url) as response,
        ):
            if response.status != 200:
                raise CrowsError(f"Discord did not hand it over (HTTP {response.status}). Send it again.")
            while len(data) < most and (chunk := await response.content.read(most - len(data))):
                data += chunk
    except (aiohttp.ClientError, OSError) as error:
        raise CrowsError(f"The download failed ({describe(error)}). Send it again.") from None
    return bytes(data)
