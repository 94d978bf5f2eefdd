"""Discord's channels and threads as the port's places, and back."""

from dataclasses import dataclass

import discord

from adapters.discord.faults import FAULTS
from adapters.discord.markup import shorten
from adapters.discord.servers import Servers
from crows.port import Place, Post, Undeliverable

MAX_THREAD_NAME = 100

Home = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.DMChannel


def place_of(channel: object, channel_id: int, server: int | None) -> Place:
    if server is None:
        return Place(platform="discord", channel=str(channel_id), direct=True)
    if isinstance(channel, discord.Thread):
        name = channel.parent.name if channel.parent else ""
        return Place(platform="discord", channel=str(channel.parent_id), name=name, thread=str(channel.id))
    return Place(platform="discord", channel=str(channel_id), name=getattr(channel, "name", ""))


@dataclass(frozen=True)
class Destination:
    home: Home
    thread: discord.Thread | None = None

    @property
    def room(self) -> Home | discord.Thread:
        return self.thread or self.home


class Channels:
    def __init__(self, client: discord.Client, servers: Servers) -> None:
        self._client = client
        self._servers = servers

    async def locate(self, channel: int, server: int | None) -> Place:
        return place_of(await self._get(channel) if server else None, channel, server)

    async def find(self, post: Post) -> Destination | None:
        """Where a post goes, or None while its thread does not exist."""
        home = await self._home(post)
        if post.thread is None or not isinstance(home, discord.TextChannel):
            return Destination(home)  # a DM and a voice channel's chat have no threads
        thread = await self._find_thread(int(post.thread))
        return Destination(home, thread) if thread else None

    async def open(self, post: Post) -> Destination:
        """Where a post goes, starting its thread if need be."""
        if found := await self.find(post):
            return found
        home = await self._home(post)
        assert post.thread is not None
        name = shorten(" ".join(post.topic.split()) or "crows", MAX_THREAD_NAME)
        try:
            return Destination(home, await home.get_partial_message(int(post.thread)).create_thread(name=name))
        except FAULTS:
            # The thread may have been made all the same, or by a person just now. It has its message's id.
            if found := await self.find(post):
                return found
            raise

    async def _get(self, channel: int) -> object:
        return self._client.get_channel(channel) or await self._client.fetch_channel(channel)

    async def _home(self, post: Post) -> Home:
        home = await self._get(int(post.channel))
        if not isinstance(home, Home):
            raise Undeliverable("crows cannot post in this kind of Discord channel. Use a text channel.")
        if home.guild is not None and not self._servers.serves(home.guild.id):
            raise Undeliverable(f"Discord server {home.guild.id} is not served. Name it in discord.servers.")
        return home

    async def _find_thread(self, thread: int) -> discord.Thread | None:
        try:
            found = await self._get(thread)
        except discord.NotFound:
            return None
        return found if isinstance(found, discord.Thread) else None
