"""Each nest's messages and reactions in order: first what was missed, then what arrives.

A resumed session replays what it missed, but a new one does not, so it starts with a gap in every nest. A nest's
cursors move only while it has no gap. Only `stop` and `resume` may pass a message whose files are slow to come.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager

import discord

from adapters.discord.channels import Channels, place_of
from adapters.discord.directs import Directs
from adapters.discord.faults import attempt
from adapters.discord.files import files_of
from adapters.discord.history import History
from adapters.discord.messages import VERDICTS, Messages, User, is_brake, is_just_edited, is_spoken, plain_emoji
from adapters.discord.servers import Servers
from crows.port import Core, Person, Place, TryLater, Undeliverable, Watch

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
BRAKE_SECONDS = 0.5


class Listener:
    def __init__(self, client: discord.Client, core: Core, servers: Servers, channels: Channels) -> None:
        self.ready = asyncio.Event()
        """The session knows its servers and their channels."""
        self.caught_up = asyncio.Event()
        """Every nest has had a first reading, whether or not that worked."""
        self._client = client
        self._core = core
        self._servers = servers
        self._channels = channels
        self._messages = Messages(client, core, servers)
        self._history = History(core, channels)
        self._directs = Directs(client, core, channels)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._brakes: defaultdict[str, dict[int, discord.Message]] = defaultdict(dict)
        self._gaps: set[str] = set()
        self._warned: dict[str, str] = {}
        self._caught_up_to: dict[int, int] = {}
        self._retries: dict[str, asyncio.TimerHandle] = {}

    def begin_session(self) -> None:
        self.ready.clear()
        self._gaps |= {watch.channel for watch in self._core.watched()}
        self._directs.begin_session()

    async def catch_up(self) -> None:
        await asyncio.gather(*map(self.catch_up_in, list(self._gaps)))
        self.caught_up.set()
        if (direct := await self._directs.of_owner()) and self._directs.discover(direct):
            await self.look_again(direct)

    async def catch_up_in(self, nest: str) -> None:
        async with self._turn(nest):
            pass

    async def look_again(self, nest: str) -> None:
        """Read a channel from which something may not have come, as when the bot could not see it."""
        self._gaps.add(nest)
        await self.catch_up_in(nest)

    def close(self) -> None:
        for retry in self._retries.values():
            retry.cancel()

    async def hear(self, message: discord.Message) -> None:
        server, room = message.guild.id if message.guild else None, message.channel.id
        if (place := await self._locate(room, server)) is None:
            return
        if place.direct and self._directs.discover(place.channel):
            self._gaps.add(place.channel)
        with self._in_line(place.channel, [message]):
            async with self._turn(place.channel):
                if message.id <= self._caught_up_to.get(room, 0):
                    return
                if is_spoken(message):
                    await self._hear(message, place, await self._servers.person(message.author))
                if place.channel not in self._gaps:
                    self._history.advance(room, message.id)

    async def hear_edit(self, message: discord.Message) -> None:
        if not (is_spoken(message) and is_just_edited(message)):
            return
        if place := await self._locate(message.channel.id, message.guild.id if message.guild else None):
            async with self._turn(place.channel):
                await self._messages.hear(message, place, await self._servers.person(message.author), edited=True)

    async def retract(self, room: int, server: int | None, messages: Iterable[int]) -> None:
        if place := await self._locate(room, server):
            async with self._turn(place.channel):
                for message in messages:
                    await self._messages.retract(place, message)

    @contextmanager
    def _in_line(self, nest: str, messages: Iterable[discord.Message]) -> Iterator[None]:
        brakes = {message.id: message for message in messages if is_brake(message)}
        self._brakes[nest] |= brakes
        try:
            yield
        finally:
            for id in brakes:
                self._brakes[nest].pop(id, None)

    async def _hear(self, message: discord.Message, place: Place, person: Person) -> None:
        """A brake that passes is heard again in its turn, which moves the cursor. Its key makes it count once."""
        brakes = self._brakes[place.channel]
        if not files_of(message):
            brakes.pop(message.id, None)
            return await self._messages.hear(message, place, person)
        hearing = asyncio.create_task(self._messages.hear(message, place, person))
        try:
            while (await asyncio.wait([hearing], timeout=BRAKE_SECONDS))[1]:
                while brakes:
                    brake = brakes.pop(min(brakes))
                    where = place_of(brake.channel, brake.channel.id, brake.guild.id if brake.guild else None)
                    await self._messages.hear(brake, where, await self._servers.person(brake.author))
            hearing.result()
        finally:
            hearing.cancel()
            await asyncio.gather(hearing, return_exceptions=True)

    async def react(self, event: discord.RawReactionActionEvent) -> None:
        emoji = plain_emoji(event.emoji)
        own = self._client.user is not None and event.user_id == self._client.user.id
        if own or emoji not in VERDICTS or (place := await self._locate(event.channel_id, event.guild_id)) is None:
            return
        async with self._turn(place.channel):
            if event.event_type == "REACTION_REMOVE":
                self._messages.unreact(place, event.message_id, event.user_id, emoji)
                return
            async with attempt():
                user = event.member or await self._client.fetch_user(event.user_id)
            if not user.bot:
                await self._messages.react(place, event.message_id, user, await self._servers.person(user), emoji)

    async def _locate(self, room: int, server: int | None) -> Place | None:
        await self.ready.wait()
        if not self._servers.serves(server):
            return None
        try:
            return await self._channels.locate(room, server)
        except TryLater:
            for watch in self._core.watched():  # there is no telling whose event this was
                self._leave_gap(watch.channel)
            raise

    @asynccontextmanager
    async def _turn(self, nest: str) -> AsyncIterator[None]:
        await self.ready.wait()
        async with self._turns[nest]:
            if nest in self._gaps:
                await self._close_gap(nest)
            try:
                yield
            except Exception:
                self._leave_gap(nest)
                raise

    def _leave_gap(self, nest: str, seconds: float | None = None) -> None:
        self._gaps.add(nest)
        if earlier := self._retries.get(nest):
            earlier.cancel()
        loop = asyncio.get_running_loop()
        self._retries[nest] = loop.call_later(seconds or RETRY_SECONDS, self._client.dispatch, "gap", nest)

    async def _close_gap(self, nest: str) -> None:
        self._gaps.discard(nest)  # first, because a session that begins meanwhile opens a new one
        try:
            watches = (*self._core.watched(), *self._directs.watches)
            if watch := next((watch for watch in watches if watch.channel == nest), None):
                await self._read(watch)
        except Exception as error:
            self._gaps.add(nest)
            if isinstance(error, TryLater):
                self._leave_gap(nest, error.after)
            if self._warned.get(nest) != str(error):
                self._warned[nest] = str(error)
                expected = isinstance(error, TryLater | Undeliverable)
                log.warning("Discord: cannot catch up in channel %s yet. %s", nest, error, exc_info=not expected)
        else:
            self._warned.pop(nest, None)

    async def _read(self, watch: Watch) -> None:
        home = await self._channels.home(watch.channel)
        server = home.guild.id if home.guild else None
        people: dict[int, Person] = {}  # history does not say who is a member, so each author costs a call

        async def identify(user: User) -> Person:
            if user.id not in people:
                people[user.id] = await self._servers.person(user, patient=True)
            return people[user.id]

        async def answer(yes: bool) -> None:
            for message, user, emoji in answers:
                if VERDICTS[emoji] is yes and not user.bot:
                    place = place_of(message.channel, message.channel.id, server)
                    await self._messages.react(place, message.id, user, await identify(user), emoji)

        missed = await self._history.messages(home, watch)
        answers = [found for card in watch.cards for found in await self._history.reactions(home, card)]
        # Reactions have no time. Where answers conflict, the order that carries nothing out is taken.
        await answer(yes=False)
        with self._in_line(watch.channel, missed):
            for message in missed:
                room = message.channel
                if is_spoken(message):
                    await self._hear(message, place_of(room, room.id, server), await identify(message.author))
                self._history.advance(room.id, message.id)
                self._caught_up_to[room.id] = message.id
        await answer(yes=True)
