"""The files on a message, and their way to the core."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, Self

import aiohttp
import discord

from adapters.discord.content import Part, components_of, embeds_of
from adapters.discord.content import forwarded_text as forwarded_text  # the first release had it here
from adapters.discord.faults import describe
from crows.port import Attachment, Core, CrowsError, most_file_bytes, take_file

DOWNLOAD_SECONDS = 120
PATIENCE = aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS, connect=20, sock_read=20)
LONG_PASTE = "message.txt"


class File(NamedTuple):
    name: str
    url: str
    size: int = 0
    """As Discord states it, or 0 where it does not."""

    @classmethod
    def of(cls, attachment: discord.Attachment) -> Self:
        # Discord makes a file's name ASCII, and keeps what it was, less its ending, as the title.
        ending = PurePosixPath(attachment.filename).suffix
        name = attachment.title.removesuffix(ending) + ending if attachment.title else attachment.filename
        return cls(name, attachment.url, attachment.size)

    @classmethod
    def at(cls, url: str) -> Self:
        return cls(url.partition("?")[0].rpartition("/")[2], url)


def files_of(message: discord.Message) -> list[File]:
    """Its own, and those that it forwards. Every address is Discord's, never one that the author chose."""
    files: dict[object, File] = {}
    parts: list[Part] = [message, *message.message_snapshots]
    for part in parts:
        files |= {file.id: File.of(file) for file in part.attachments}
        for component in components_of(part):
            if isinstance(component, discord.FileComponent | discord.MediaGalleryComponent):
                for item in [component] if isinstance(component, discord.FileComponent) else component.items:
                    if item.media.attachment_id:
                        files.setdefault(int(item.media.attachment_id), File.at(item.media.url))
        if part is not message or message.author.bot:  # what a person's own message embeds is a link's preview
            copies = (embed.image.proxy_url for embed in embeds_of(part, previews=False))
            files |= {url: File.at(url) for url in copies if url}
    return list(files.values())


def is_long_paste(message: discord.Message) -> bool:
    """Discord turns a message of over 2,000 characters into a file, with any mention inside it."""
    return not message.content.strip() and [file.filename for file in message.attachments] == [LONG_PASTE]


async def read_paste(file: File, core: Core) -> str | None:
    """None where it is no readable text. The core does not keep it, since it may not be meant for the flock."""
    try:
        return core.decode(await _download(file.url, core.file_bytes + 1)) if file.size <= core.file_bytes else None
    except CrowsError:
        return None


async def read_file(file: File, core: Core) -> Attachment:
    most = most_file_bytes(core)
    try:
        if file.size > most:
            raise CrowsError(f"It is over {most:,} bytes (limits.document_bytes).")
        data = await _download(file.url, most + 1)
    except CrowsError as error:
        return Attachment(name=file.name, text="", material=True, fault=str(error))
    return await take_file(core, file.name, data)


async def read_files(files: Sequence[File], core: Core) -> tuple[Attachment, ...]:
    return tuple([await read_file(file, core) for file in files])  # in turn, so that only one is in memory


async def _download(url: str, most: int) -> bytes:
    """discord.py's own reader has no bound."""
    data = bytearray()
    try:
        async with aiohttp.ClientSession(timeout=PATIENCE) as session, session.get(url) as response:
            if response.status != 200:
                raise CrowsError(f"Discord did not hand it over (HTTP {response.status}). Send it again.")
            while len(data) < most and (chunk := await response.content.read(most - len(data))):
                data += chunk
    except (aiohttp.ClientError, OSError) as error:
        raise CrowsError(f"The download failed ({describe(error)}). Send it again.") from None
    return bytes(data)
