"""The port's side of the adapter: it wires the parts together and owns their lifetime."""

import asyncio
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress

import aiohttp

from adapters.slack import blocks
from adapters.slack.api import Api, Identity, Refused
from adapters.slack.chores import Chores
from adapters.slack.connection import OPEN_SECONDS, Connection
from adapters.slack.directory import Directory
from adapters.slack.inbound import Inbound
from adapters.slack.outbound import Outbound
from adapters.slack.routes import build_app
from adapters.slack.settings import read_settings
from adapters.slack.signs import Signs
from adapters.slack.whispers import Whispers
from crows.port import Activity, Core, CrowsError, Post, Receipt, TryLater

_FAREWELL_SECONDS = 3


class SlackAdapter:
    _outbound: Outbound
    _whispers: Whispers
    _connection: Connection

    def __init__(self, core: Core) -> None:
        self._core = core
        self._settings = read_settings(core)
        self._opened = AsyncExitStack()
        self.pace = self._settings.pace_seconds

    async def connect(self) -> None:
        async with AsyncExitStack() as opened:
            try:
                await self._open(opened)
            except TryLater as error:
                raise CrowsError(f"{error} at {self._settings.api_url}. Check the network and try again.") from None
            self._opened = opened.pop_all()

    async def serve(self) -> None:
        raise await self._connection.wait_for_fault()

    async def close(self) -> None:
        await self._opened.aclose()

    def fits(self, post: Post) -> bool:
        return blocks.fits(post.view, post.ping)

    async def send(self, post: Post) -> Receipt:
        return await self._outbound.send(post)

    async def edit(self, message: str, post: Post) -> None:
        await self._outbound.edit(message, post)

    async def find(self, post: Post) -> Receipt | None:
        return await self._outbound.find(post)

    def working(self, activity: Activity) -> AbstractAsyncContextManager[None]:
        return self._signs.showing(activity)

    async def flush(self) -> None:
        """Wait a moment for the private replies that are on their way."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._whispers.flush(), _FAREWELL_SECONDS)

    async def _open(self, opened: AsyncExitStack) -> None:
        settings = self._settings
        session = await opened.enter_async_context(aiohttp.ClientSession())
        api = Api(session, settings.api_url, settings.bot_token)
        me = await self._identify(api)
        self._outbound = Outbound(api, me, settings.avatar_url)
        self._whispers = Whispers(api)
        self._signs = Signs(api, chores := Chores())
        opened.push_async_callback(chores.close)
        opened.push_async_callback(self.flush)
        inbound = Inbound(self._core, me, Directory(api, me), self._outbound, self._whispers)
        self._connection = Connection(Api(session, settings.api_url, settings.app_token), build_app(me, inbound))
        opened.push_async_callback(self._connection.close)
        await self._connection.open()

    async def _identify(self, api: Api) -> Identity:
        try:
            answer = await api.call("auth.test", seconds=OPEN_SECONDS)
        except Refused as error:
            raise CrowsError(
                f"Slack refused the bot token ({error.code}). Set SLACK_BOT_TOKEN to the token on the app's"
                " OAuth & Permissions page."
            ) from None
        own = answer["team_id"]
        workspaces = frozenset(self._settings.workspaces or [own])
        if own not in workspaces and not answer.get("is_enterprise_install"):
            raise CrowsError(f"The bot token belongs to the Slack workspace {own}. Add that to slack.workspaces.")
        return Identity(answer["user_id"], answer["bot_id"], answer["user"], answer["url"].rstrip("/"), workspaces)
