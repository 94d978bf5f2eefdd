"""Each nest's messages and reactions in order: first what was missed, then what arrives.

A resumed session replays what it missed, but a new one does not, so it starts with a gap in every nest. A message that
arrives moves its cursor only while the nest has no gap.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial

import discord

from adapters.discord.brakes import Brakes
from adapters.discord.channels import Channels, place_of_message
from adapters.discord.directs import Directs
from adapters.discord.faults import attempt
from adapters.discord.gaps import Gaps
from adapters.discord.history import Answer, History, Missed
from adapters.discord.messages import VERDICTS, Messages, User, is_just_edited, is_spoken, plain_emoji
from adapters.discord.servers import Roll, Servers
from crows.port import Core, Person, Place, TryLater, Undeliverable, Watch

RETRY_SECONDS = 10
BRAKE_SECONDS = 0.5
SLOW_SECONDS = 2

Identify = Callable[[User], Awaitable[Person]]


class Listener:
    def __init__(
        self, client: discord.Client, core: Core, servers: Servers, channels: Channels, messages: Messages
    ) -> None:
        self.ready = asyncio.Event()
        """The session knows its servers and their channels."""
        self.caught_up = asyncio.Event()
        """Every nest has had a first reading, whether or not that worked."""
        self._brakes = Brakes(core)
        self._client = client
        self._core = core
        self._servers = servers
        self._channels = channels
        self._messages = messages
        self._history = History(core, channels)
        self._directs = Directs(client, core, channels)
        self._gaps = Gaps(partial(client.dispatch, "gap"))
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._caught_up_to: dict[int, int] = {}

    @property
    def behind(self) -> set[str]:
        return self._gaps.behind | self._brakes.stopping

    def lose_session(self) -> None:
        self._gaps.cut_off(watch.channel for watch in self._core.watched())

    def resume_session(self) -> None:
        self._gaps.cut_off(())

    def begin_session(self) -> None:
        self.ready.clear()
        for watch in self._core.watched():
            self._gaps.open(watch.channel)
        self._gaps.cut_off(())
        self._directs.begin_session()

    async def catch_up(self) -> None:
        await asyncio.gather(*map(self.catch_up_in, self._gaps.nests))
        self.caught_up.set()
        if (direct := await self._directs.of_owner()) and self._directs.discover(direct):
            self._gaps.open(direct)
            await self.catch_up_in(direct)

    async def catch_up_in(self, nest: str) -> None:
        async with self._turn(nest):
            pass

    async def look_again(self, where: discord.Guild | discord.abc.GuildChannel) -> None:
        """Read the nests in a server or a channel from which something may not have come."""

        def may_be_there(watch: Watch) -> bool:
            room = self._client.get_channel(int(watch.channel))  # an archived forum post is not in the cache
            return room is None or where in (room, getattr(room, "parent", None), getattr(room, "guild", None))

        nests = [watch.channel for watch in self._core.watched() if not watch.direct and may_be_there(watch)]
        for nest in nests:
            self._gaps.open(nest)
        await asyncio.gather(*map(self.catch_up_in, nests))

    def close(self) -> None:
        self._gaps.close()

    async def hear(self, message: discord.Message) -> None:
        server, room = message.guild.id if message.guild else None, message.channel.id
        if (place := await self._locate(room, server)) is None:
            return
        nest = place.channel
        if place.direct and self._directs.discover(nest):
            self._gaps.open(nest)
        # A DM's author has to be looked up. If that fails, a DM that can be read again need not count as a guest's.
        identify = partial(self._servers.person, patient=place.direct and self._watch(nest) is not None)
        hear = partial(self._hear, identify, place=place)
        async with self._brakes.in_line(nest, [message], hear, BRAKE_SECONDS), self._turn(nest):
            if message.id > self._caught_up_to.get(room, 0):
                await hear(message)
                if nest not in self._gaps:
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

    async def _hear(self, identify: Identify, message: discord.Message, place: Place | None = None) -> None:
        place = place or place_of_message(message)
        if not is_spoken(message):
            return
        try:
            person = await identify(message.author)
        except TryLater:
            if self._brakes.is_stop(message):
                await self._messages.hear_as_guest(message, place)
                self._brakes.note_heard(place.channel, message)
            raise
        await self._messages.hear(message, place, person)
        self._brakes.note_heard(place.channel, message)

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

    def _watch(self, nest: str) -> Watch | None:
        return next((one for one in (*self._core.watched(), *self._directs.watches) if one.channel == nest), None)

    @asynccontextmanager
    async def _turn(self, nest: str) -> AsyncIterator[None]:
        await self.ready.wait()
        async with self._turns[nest]:
            if self._gaps.take(nest):
                await self._close_gap(nest)
            try:
                yield
            except Exception:
                self._leave_gap(nest)
                raise

    def _leave_gap(self, nest: str) -> None:
        self._gaps.open(nest)
        self._gaps.retry_in(nest, RETRY_SECONDS)

    async def _close_gap(self, nest: str) -> None:
        began = time.monotonic()
        try:
            watch = self._watch(nest)
            of_messages, of_reactions = await self._read(watch) if watch else (None, None)
        except Exception as error:
            of_messages, of_reactions = error, None
        fault, lasting = of_messages or of_reactions, isinstance(of_messages, Undeliverable)
        self._gaps.settle(nest, fault, behind=of_messages is not None and not lasting)
        if fault and not lasting:
            after = fault.after if isinstance(fault, TryLater) else None
            was_slow = time.monotonic() - began > SLOW_SECONDS
            self._gaps.retry_in(nest, after or RETRY_SECONDS, rest=bool(after) or was_slow)

    async def _read(self, watch: Watch) -> tuple[Exception | None, Exception | None]:
        """Hear all that can be had. Give what kept any messages back, and what kept any reactions."""
        home = await self._channels.home(watch.channel)
        identify = Roll(self._servers).person  # history does not say who is a member
        missed = await self._history.messages(home, watch)
        async with self._brakes.in_line(watch.channel, missed.found, partial(self._hear, identify), BRAKE_SECONDS):
            answers = await self._history.reactions(home, watch)
            # Reactions have no time. Where answers conflict, the order that carries nothing out is taken.
            await self._hear_answers(identify, answers, yes=False)
            await self._hear_missed(identify, missed)
        if missed.fault is None:
            self._history.finish(watch)
            await self._hear_answers(identify, answers, yes=True)
        return missed.fault, answers.fault

    async def _hear_missed(self, identify: Identify, missed: Missed[discord.Message]) -> None:
        """A message that cannot be heard now keeps its room's cursor, and holds up no other."""
        stuck: set[int] = set()
        for message in missed.found:
            room = message.channel.id
            try:
                await self._hear(identify, message)
            except Exception as error:
                missed.fault = error
                stuck.add(room)
            if room not in stuck:
                self._history.advance(room, message.id)
                self._caught_up_to[room] = message.id

    async def _hear_answers(self, identify: Identify, answers: Missed[Answer], *, yes: bool) -> None:
        for answer in [answer for answer in answers.found if VERDICTS[answer.emoji] is yes]:
            card, user, emoji = answer
            try:
                await self._messages.react(place_of_message(card), card.id, user, await identify(user), emoji)
            except TryLater as error:  # no yes on that card may get ahead of it
                answers.found, answers.fault = [other for other in answers.found if other.card != card], error
