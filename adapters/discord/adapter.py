"""The port, as Discord implements it.

The SDK is slow to load, and people who use only Slack should not wait for it, so it is imported where it is needed.
"""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial

from adapters.discord import render
from adapters.discord.settings import read_settings
from crows.port import (
    Activity,
    Core,
    CrowsError,
    Earlier,
    Enrolment,
    Finding,
    Installation,
    NotConfigured,
    Person,
    Place,
    Post,
    Receipt,
    Upload,
    Wizard,
)

CATCH_UP_SECONDS = 3


class DiscordAdapter:
    def __init__(self, core: Core) -> None:
        settings = read_settings(core)

        from adapters.discord.bot import Bot
        from adapters.discord.gateway import Gateway
        from adapters.discord.reading import Reading
        from adapters.discord.signs import Signs

        self.pace = settings.pace_seconds
        self.bot = Bot(core, settings.servers)
        self._gateway = Gateway(self.bot, settings.token)
        self._posts = self.bot.posts
        self._reading = partial(Reading, self.bot, core, self.bot.servers, self.bot.channels)
        self._signs = Signs(self.bot)

    @classmethod
    async def set_up(cls, wizard: Wizard) -> Enrolment:
        from adapters.discord.setup import set_up

        return await set_up(wizard)

    @classmethod
    async def examine(cls, installation: Installation) -> Sequence[Finding]:
        try:
            settings = read_settings(installation)
        except NotConfigured:
            raise
        except CrowsError as error:
            return [Finding(str(error), "Correct that setting, or run `crows setup discord`.")]

        from adapters.discord.doctor import examine

        return await examine(installation, settings)

    async def connect(self) -> None:
        await self._gateway.open()
        await self.bot.listener.ready.wait()
        with suppress(TimeoutError):  # `behind` holds only outward work, and a missed stop should spare the rest
            await asyncio.wait_for(self.bot.listener.caught_up.wait(), CATCH_UP_SECONDS)

    async def serve(self) -> None:
        await self._gateway.watch()

    async def close(self) -> None:
        await self._signs.close()
        await self._gateway.close()

    def behind(self) -> Collection[str]:
        return () if self._gateway.given_up else self.bot.listener.behind

    async def tell(self, place: Place, person: Person, text: str) -> None:
        await self.bot.replies.tell(place, int(person.id), text)

    def fits(self, post: Post) -> bool:
        return render.fits(post)

    async def send(self, post: Post) -> Receipt:
        if self.bot.roles.stale:
            self.bot.dispatch("new_flock")
        return await self._posts.send(post)

    async def edit(self, message: str, post: Post) -> None:
        await self._posts.edit(int(message), post)

    async def find(self, post: Post) -> Receipt | None:
        return await self._posts.find(post)

    async def send_file(self, post: Post, file: Upload) -> Receipt:
        return await self._posts.send_file(post, file)

    async def find_file(self, post: Post, file: Upload) -> Receipt | None:
        return await self._posts.find_file(post, file)

    async def read_thread(self, place: Place, most: int) -> Sequence[Earlier]:
        return await self._reading(place).thread(most)

    async def read_quoted(self, place: Place, message: str) -> Sequence[Earlier]:
        return await self._reading(place).quoted(message)

    async def read_channel(self, place: Place, since: float, most: int) -> Sequence[Earlier]:
        return await self._reading(place).channel(since, most)

    def working(self, activity: Activity) -> AbstractAsyncContextManager[None]:
        return self._signs.working(activity)

    async def create_channel(self, name: str, beside: Place, member: Person) -> Place:
        return await self.bot.channels.create(name, beside, member)

    async def open_direct(self, user: str) -> Place:
        return await self.bot.channels.open_direct(user)

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        await self._posts.upload(place, Upload(name, data))
