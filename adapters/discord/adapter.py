"""The port, as Discord implements it."""

from contextlib import AbstractAsyncContextManager

from adapters.discord import render
from adapters.discord.settings import ENVIRONMENT, DiscordSettings
from crows.port import Activity, Core, NotConfigured, Post, Receipt


class DiscordAdapter:
    def __init__(self, core: Core) -> None:
        settings = core.settings(DiscordSettings, ENVIRONMENT)
        if not settings.token.get_secret_value():
            raise NotConfigured("Discord has no bot token. Set DISCORD_TOKEN, or token under [discord] in crows.toml.")

        # The SDK is slow to load, and people who use only Slack should not wait for it.
        from adapters.discord.bot import Bot
        from adapters.discord.gateway import Gateway
        from adapters.discord.posts import Posts
        from adapters.discord.signs import Signs

        self.pace = settings.pace_seconds
        self.bot = Bot(core, settings.servers)
        self._gateway = Gateway(self.bot, settings.token)
        self._posts = Posts(self.bot, core, self.bot.servers)
        self._signs = Signs(self.bot)

    async def connect(self) -> None:
        await self._gateway.open()
        self.bot.servers.pin()

    async def serve(self) -> None:
        await self._gateway.watch()

    async def close(self) -> None:
        await self._signs.close()
        await self._gateway.close()

    def fits(self, post: Post) -> bool:
        return render.fits(post)

    async def send(self, post: Post) -> Receipt:
        return await self._posts.send(post)

    async def edit(self, message: str, post: Post) -> None:
        await self._posts.edit(int(message), post)

    async def find(self, post: Post) -> Receipt | None:
        return await self._posts.find(post)

    def working(self, activity: Activity) -> AbstractAsyncContextManager[None]:
        return self._signs.working(activity)
