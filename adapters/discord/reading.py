"""What was said earlier in a nest, for a crow that asks. Nothing outside the nest's own channel is ever returned."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

import discord

from adapters.discord import mentions
from adapters.discord.channels import Channels, Home
from adapters.discord.content import whole_text
from adapters.discord.faults import attempt
from adapters.discord.files import files_of, read_file
from adapters.discord.permissions import may
from adapters.discord.resends import once
from adapters.discord.servers import Servers
from crows.port import Core, Earlier, Place, SharedFile, TryLater, Undeliverable

MOST_QUOTED = 5
MOST_AROUND = 100
COUNT_SECONDS = 3

NO_HISTORY = (
    "The bot lacks Read Message History here. "
    "An admin can allow it for the bot's role under Edit Channel > Permissions."
)
NO_THREAD = "This channel has no such thread."

_SIGNATURE = re.compile(r"\*\*(.+?):\*\*\s*")


def _id(text: str | None) -> int | None:
    """A model may have made it up."""
    return int(text) if text and re.fullmatch(r"[0-9]{1,19}", text) and int(text) < 2**63 else None


def _is_shown(message: discord.Message) -> bool:
    """Joins, pins and the like say nothing."""
    stands_in = (discord.MessageType.thread_starter_message, discord.MessageType.poll_result)
    return not message.is_system() and message.type not in stands_in


def _announced(message: discord.Message) -> int | None:
    """The thread that a notice is for. Only that shows a public thread which hangs from no message, or an old one."""
    is_notice = message.type is discord.MessageType.thread_created
    return message.reference.channel_id if is_notice and message.reference else None


async def _fetch(room: Home, message: int | None) -> discord.Message | None:
    with suppress(discord.NotFound):
        return await room.fetch_message(message) if message else None
    return None


async def _newest(room: Home, most: int, since: float = 0) -> list[discord.Message]:
    found: dict[int, discord.Message] = {}
    async for message in room.history(limit=None):
        if len(found) >= most or message.created_at.timestamp() < since:
            break
        if _is_shown(message) or _announced(message):
            found[_announced(message) or message.id] = message  # a thread's own message takes its notice's place
    return sorted(found.values(), key=lambda message: message.id)


class Reading:
    """One request. It looks each person up once at most."""

    def __init__(self, client: discord.Client, core: Core, servers: Servers, channels: Channels, place: Place) -> None:
        self._client = client
        self._core = core
        self._channels = channels
        self._place = place
        self._names = mentions.Names(servers)
        self._counts: dict[int, int] | None = None

    async def thread(self, most: int) -> Sequence[Earlier]:
        async with self._home() as home:
            if isinstance(home, discord.ForumChannel | discord.TextChannel) and (thread := await self._thread_in(home)):
                return await self._whole(thread, home, most)
            if isinstance(home, discord.ForumChannel):
                raise Undeliverable(NO_THREAD)
            # Where there are no threads, or none yet, the flock answers beneath a message.
            message = await _fetch(home, _id(self._place.thread))
            if message is None and self._place.thread not in (None, self._place.channel):
                raise Undeliverable(NO_THREAD)
            if isinstance(home, discord.Thread):
                return await self._whole(home, home, most)
            return [await self._earlier(message)] if message and _is_shown(message) else []

    async def quoted(self, message: str) -> Sequence[Earlier]:
        """In a forum post or a private thread, the thread comes too: no place names it, since it is the nest."""
        async with self._home() as home:
            thread = await self._thread_in(home)
            rooms = {room.id: room for room in (thread, home) if room and not isinstance(room, discord.ForumChannel)}
            found = None
            for room in rooms.values():
                found = found or await _fetch(room, _id(message))
            chain: list[discord.Message] = []
            while found is not None:
                if _is_shown(found):
                    chain.append(found)
                above = found.reference
                is_reply = found.type in (discord.MessageType.reply, discord.MessageType.thread_starter_message)
                if not (is_reply and above and above.channel_id in rooms) or len(chain) == MOST_QUOTED:
                    break
                known = above.resolved if isinstance(above.resolved, discord.Message) else None
                found = known or await _fetch(rooms[above.channel_id], above.message_id)
            read = [await self._earlier(one) for one in reversed(chain)]
            if isinstance(home, discord.Thread) and (chain or message == self._place.channel):
                read += await self._whole(home, home, MOST_AROUND)
            return sorted({one.message: one for one in read}.values(), key=lambda one: int(one.message))

    async def channel(self, since: float, most: int) -> Sequence[Earlier]:
        async with self._home() as home:
            if isinstance(home, discord.ForumChannel):
                return [await self._opening(post, home) for post in await self._posts(home, since, most)]
            return [await self._earlier(message) for message in await _newest(home, most, since)]

    @asynccontextmanager
    async def _home(self) -> AsyncIterator[Home | discord.ForumChannel]:
        home = await self._channels.reach(self._place.channel)
        if not may(home, "read_message_history"):  # Discord would answer with an empty page
            raise Undeliverable(NO_HISTORY)
        async with attempt(in_thread=True):
            yield home

    async def _thread_in(self, home: Home | discord.ForumChannel) -> discord.Thread | None:
        """A private thread is a nest of its own, and so is no thread of its parent's."""
        if (wanted := _id(self._place.thread)) is None:
            return None
        with suppress(discord.NotFound, discord.Forbidden, discord.InvalidData):
            found = self._client.get_channel(wanted) or await self._client.fetch_channel(wanted)
            if isinstance(found, discord.Thread) and found.parent_id == home.id and not found.is_private():
                return found
        return None

    async def _posts(self, forum: discord.ForumChannel, since: float, most: int) -> list[discord.Thread]:
        posts = {post.id: post for post in forum.threads}
        async for post in forum.archived_threads(limit=most):
            posts.setdefault(post.id, post)
        recent = [posts[id] for id in sorted(posts) if discord.utils.snowflake_time(id).timestamp() >= since]
        return recent[max(0, len(recent) - most) :]

    async def _whole(self, thread: discord.Thread, home: Home | discord.ForumChannel, most: int) -> list[Earlier]:
        replies = [message for message in await _newest(thread, most - 1) if message.id != thread.id]
        return [await self._opening(thread, home), *[await self._earlier(message) for message in replies]]

    async def _opening(self, thread: discord.Thread, home: Home | discord.ForumChannel) -> Earlier:
        """It has the thread's id. A forum post holds it, and any other thread hangs from it, unless there is none."""
        message = await _fetch(thread if isinstance(home, discord.ForumChannel) else home, thread.id)
        if message is not None and _is_shown(message):
            return await self._earlier(message, thread)
        at = discord.utils.snowflake_time(thread.id).timestamp()
        speaker = await self._names.of(thread.owner_id)
        return Earlier(str(thread.id), speaker, at, thread.name, replies=await self._replies(thread))

    async def _earlier(self, message: discord.Message, thread: discord.Thread | None = None) -> Earlier:
        speaker, text = message.author.display_name, await self._names.spell(whole_text(message), message)
        if own := self._is_own(message):
            if message.webhook_id:
                speaker = speaker.replace("·", "")  # which gets a crow's name past Discord's rules
            elif signed := _SIGNATURE.match(text):
                speaker, text = signed[1].replace("\\", ""), text[signed.end() :]
        id = _announced(message) or message.id
        thread = thread or message.thread or (message.guild.get_thread(id) if message.guild else None)
        if thread and isinstance(thread.parent, discord.ForumChannel):
            text = f"{thread.name}\n\n{text}".strip()
        return Earlier(
            message=str(id),
            speaker=speaker,
            at=message.created_at.timestamp(),
            text=text,
            own=own,
            files=tuple(SharedFile(file.name, partial(read_file, file, self._core)) for file in files_of(message)),
            replies=await self._replies(thread) if thread else 0,
        )

    async def _replies(self, thread: discord.Thread) -> int:
        """discord.py never updates the count of a thread that it has cached, as it has every open one."""
        if self._counts is None:
            self._counts = {}
            with suppress(TryLater, Undeliverable), once():  # an old count will do
                async with attempt(COUNT_SECONDS):
                    self._counts = {one.id: one.message_count for one in await thread.guild.active_threads()}
        return self._counts.get(thread.id, thread.message_count)

    def _is_own(self, message: discord.Message) -> bool:
        ours = message.application_id is not None and message.application_id == self._client.application_id
        on_record = self._core.is_delivered(self._place.channel, str(message.id))
        return ours or on_record or message.author == self._client.user
