"""Discord's channels and threads as the port's places, and back."""

import re
from dataclasses import dataclass

import discord

from adapters.discord.faults import FAULTS, attempt
from adapters.discord.markup import shorten
from adapters.discord.permissions import CANNOT_SEE, may
from adapters.discord.resends import once
from adapters.discord.servers import Servers
from crows.port import Person, Place, Post, Undeliverable, Unreachable

MAX_NAME = 100
WRONG_KIND = "crows cannot post in this kind of Discord channel. Use a text channel."

Home = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.DMChannel | discord.Thread


def place_of(channel: object, channel_id: int, server: int | None) -> Place:
    if server is None:
        return Place(platform="discord", channel=str(channel_id), direct=True)
    if isinstance(channel, discord.Thread) and not _stands_alone(channel):
        name = channel.parent.name if channel.parent else ""
        return Place(platform="discord", channel=str(channel.parent_id), name=name, thread=str(channel.id))
    return Place(platform="discord", channel=str(channel_id), name=getattr(channel, "name", ""))


def place_of_message(message: discord.Message) -> Place:
    return place_of(message.channel, message.channel.id, message.guild.id if message.guild else None)


def _stands_alone(thread: discord.Thread) -> bool:
    """It is a nest of its own: a private thread's parent has other readers, and a forum takes no messages."""
    return thread.is_private() or isinstance(thread.parent, discord.ForumChannel)


@dataclass(frozen=True)
class Destination:
    home: Home
    thread: discord.Thread | None = None

    @property
    def room(self) -> Home:
        return self.thread or self.home


class Channels:
    def __init__(self, client: discord.Client, servers: Servers) -> None:
        self._client = client
        self._servers = servers

    async def locate(self, channel: int, server: int | None) -> Place:
        async with attempt():
            return place_of(await self._get(channel) if server else None, channel, server)

    async def seen_by(self, user: int, room: int) -> Place:
        """The place of a server's channel or thread, provided that this person can still see it."""
        channel = await self.reach(str(room))
        assert channel.guild is not None
        async with attempt():
            member = await channel.guild.fetch_member(user)
        if not channel.permissions_for(member).view_channel:
            raise Undeliverable("You can no longer see the channel that this is about.")
        return place_of(channel, room, channel.guild.id)

    async def home(self, channel: str) -> Home:
        """A nest's channel, if the bot may work there."""
        home = await self.reach(channel)
        if isinstance(home, discord.ForumChannel):
            raise Unreachable(WRONG_KIND)
        return home

    async def reach(self, channel: str) -> Home | discord.ForumChannel:
        """A channel, if the bot may look into it."""
        async with attempt():
            home = await self._get(int(channel))
        if not isinstance(home, Home | discord.ForumChannel):
            raise Unreachable(WRONG_KIND)
        if home.guild is not None and not self._servers.serves(home.guild.id):
            raise Unreachable(f"Discord server {home.guild.id} is not served. Name it in discord.servers.")
        # A webhook would go on posting where the bot was shut out, and nobody there could answer the flock.
        if not may(home, "view_channel"):
            raise Unreachable(CANNOT_SEE)
        return home

    async def find(self, home: Home, thread: str | None) -> Destination | None:
        """Where a post goes, or None while its thread does not exist."""
        if thread is None or not isinstance(home, discord.TextChannel):
            return Destination(home)  # a DM, a voice channel's chat and a thread have no threads
        try:
            found = await self._get(int(thread))
        except discord.NotFound:
            return None
        return Destination(home, found) if isinstance(found, discord.Thread) else None

    async def candidates(self, home: Home, thread: str | None) -> list[Destination]:
        """Where a post may have gone: to its thread, or to the channel if the bot could not use threads then."""
        found = await self.find(home, thread)
        return [found, Destination(home)] if found and found.thread else [Destination(home)]

    async def open(self, home: Home, post: Post) -> Destination:
        """Where a post goes, starting its thread if need be, and if the bot may."""
        if found := await self.find(home, post.thread):
            return found
        if not may(home, "create_public_threads"):
            return Destination(home)
        assert post.thread is not None
        name = shorten(" ".join(post.topic.split()) or "crows", MAX_NAME)
        try:
            return Destination(home, await home.get_partial_message(int(post.thread)).create_thread(name=name))
        except FAULTS:
            # The thread may have been made all the same, or by a person just now. It has its message's id.
            if found := await self.find(home, post.thread):
                return found
            raise

    async def open_direct(self, user: str) -> Place:
        if not user.isdecimal():
            raise Undeliverable(f"{user} is no Discord user id.")
        async with attempt():
            direct = await self._client.create_dm(discord.Object(int(user)))
        return place_of(direct, direct.id, None)

    async def create(self, name: str, beside: Place, person: Person) -> Place:
        async with attempt():
            made = await self._create(name, await self.home(beside.channel), int(person.id))
        return place_of(made, made.id, made.guild.id)

    async def _create(self, name: str, beside: Home, user: int) -> discord.TextChannel:
        member = await (beside.guild.fetch_member(user) if beside.guild else self._servers.find_member(user))
        if member is None:
            raise Undeliverable("Only a member of the server can have a channel made in it.")
        server = member.guild
        name = re.sub(r"\W+", "-", name.lower()).strip("-")[:MAX_NAME]
        if not name:
            raise Undeliverable("A channel's name needs a letter or a digit.")
        if discord.utils.get(server.text_channels, name=name):
            raise Undeliverable(f"#{name} already exists. Use `/crows` there to make it a nest.")
        if not server.me.guild_permissions.manage_channels:
            raise Undeliverable(
                "The bot lacks Manage Channels. An admin can add it to the bot's role under Server Settings > Roles. "
                "Or make the channel yourself, and use `/crows` there."
            )
        # Asked for in private, it is private.
        hidden = isinstance(beside, discord.DMChannel) or (isinstance(beside, discord.Thread) and beside.is_private())
        public = not hidden and beside.permissions_for(server.default_role).view_channel
        let_in = discord.PermissionOverwrite(view_channel=True)
        everyone = discord.PermissionOverwrite(view_channel=None if public else False)
        with once():
            return await server.create_text_channel(
                name,
                category=getattr(beside, "category", None),
                overwrites={server.default_role: everyone, server.me: let_in, member: let_in},
            )

    async def _get(self, channel: int) -> object:
        return self._client.get_channel(channel) or await self._client.fetch_channel(channel)
