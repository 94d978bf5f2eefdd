"""The port's side of the adapter: it wires the parts together and owns their lifetime."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

from adapters.slack import blocks, channels, doctor, enrolment
from adapters.slack.answers import Answers
from adapters.slack.api import Api
from adapters.slack.avatars import Avatars
from adapters.slack.backfill import Backfill
from adapters.slack.chores import Chores
from adapters.slack.connection import Connection
from adapters.slack.delivery import Delivery
from adapters.slack.directory import Directory
from adapters.slack.downloads import Downloads
from adapters.slack.gestures import Gestures
from adapters.slack.history import History
from adapters.slack.home import Home
from adapters.slack.inbound import Inbound
from adapters.slack.logs import log
from adapters.slack.manifest import missing_scopes
from adapters.slack.outbound import Outbound
from adapters.slack.pacing import Pacing
from adapters.slack.presses import Presses
from adapters.slack.routes import build_app
from adapters.slack.settings import read_settings
from adapters.slack.signs import Signs
from adapters.slack.status import StatusLines
from adapters.slack.threads import Threads
from adapters.slack.tickets import Tickets
from adapters.slack.tokens import identify
from adapters.slack.uploads import Uploads
from adapters.slack.whispers import Whispers
from crows.port import (
    Activity,
    Core,
    CrowsError,
    Earlier,
    Enrolment,
    Finding,
    Installation,
    Person,
    Place,
    Post,
    Receipt,
    TryLater,
    Upload,
    Wizard,
)

CATCH_UP_SECONDS = 3
EMOJI_SECONDS = 1


class SlackAdapter:
    _api: Api
    _outbound: Outbound
    _uploads: Uploads
    _history: History
    _signs: Signs
    _status: StatusLines
    _whispers: Whispers
    _backfill: Backfill
    _connection: Connection

    def __init__(self, core: Core) -> None:
        self._core = core
        self._settings = read_settings(core)
        if not self._settings.bot_token:
            raise CrowsError("Slack has an app token but no bot token: set SLACK_BOT_TOKEN (xoxb-...) as well.")
        if not self._settings.app_token:
            raise CrowsError("Slack has a bot token but no app token: set SLACK_APP_TOKEN (xapp-...) as well.")
        self._opened = AsyncExitStack()
        self._chores = Chores()
        self.pace = self._settings.pace_seconds

    @classmethod
    async def set_up(cls, wizard: Wizard) -> Enrolment:
        return await enrolment.set_up(wizard)

    @classmethod
    async def examine(cls, installation: Installation) -> Sequence[Finding]:
        return await doctor.examine(installation)

    async def connect(self) -> None:
        async with AsyncExitStack() as opened:
            try:
                await self._open(opened)
            except TryLater as error:
                raise CrowsError(f"{error} at {self._settings.api_url}. Check the network and try again.") from None
            await self._backfill.wait_for_nests(CATCH_UP_SECONDS)  # a stop that was missed should come before any work
            self._opened = opened.pop_all()

    async def serve(self) -> None:
        raise await self._connection.wait_for_fault()

    async def close(self) -> None:
        await self._opened.aclose()

    def fits(self, post: Post) -> bool:
        return blocks.fits(post.view, post.ping, post.speaker.name)

    async def send(self, post: Post) -> Receipt:
        receipt = await self._outbound.send(post)
        self._status.note_reply(post.channel, post.thread)
        return receipt

    async def edit(self, message: str, post: Post) -> None:
        await self._outbound.edit(message, post)

    async def find(self, post: Post) -> Receipt | None:
        return await self._outbound.find(post)

    @asynccontextmanager
    async def working(self, activity: Activity) -> AsyncIterator[None]:
        with self._signs.showing(activity), self._status.showing(activity):
            yield

    def behind(self) -> Collection[str]:
        return self._backfill.behind(connected=self._connection.is_up)

    async def tell(self, place: Place, person: Person, text: str) -> None:
        await self._whispers.tell(place, person, text)

    async def create_channel(self, name: str, beside: Place, member: Person) -> Place:
        return await channels.create_channel(self._api, name, beside, member)

    async def open_direct(self, user: str) -> Place:
        return await channels.open_direct(self._api, user)

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        await self._uploads.upload(place, Upload(name, data), self._core.flock()[0])

    async def send_file(self, post: Post, file: Upload) -> Receipt:
        receipt = await self._uploads.send(post, file)
        self._status.note_reply(post.channel, post.thread)
        return receipt

    async def find_file(self, post: Post, file: Upload) -> Receipt | None:
        return await self._uploads.find(post)

    async def read_thread(self, place: Place, most: int) -> Sequence[Earlier]:
        return await self._history.thread(place, most)

    async def read_quoted(self, place: Place, message: str) -> Sequence[Earlier]:
        return await self._history.quoted(place, message)

    async def read_channel(self, place: Place, since: float, most: int) -> Sequence[Earlier]:
        return await self._history.channel(place, since, most)

    async def flush(self) -> None:
        """Wait for what goes on in the background: catching up, slow files, private replies and signs."""
        await self._backfill.flush()
        await self._chores.flush()

    async def _open(self, opened: AsyncExitStack) -> None:
        core, settings, chores = self._core, self._settings, self._chores
        session = await opened.enter_async_context(aiohttp.ClientSession())
        opened.push_async_callback(chores.close)
        pacing = Pacing() if self.pace else None
        self._api = api = Api(session, settings.api_url, settings.bot_token, pacing)
        me = await identify(api, settings.workspaces)
        if needed := [name for name, scope in missing_scopes(me.scopes).items() if not scope.optional]:
            log.warning("The Slack app lacks %s. `crows doctor` says what to do.", ", ".join(needed))
        avatars = Avatars(api, settings.avatar_url)
        directory, threads, tickets = Directory(core, api, me), Threads(api), Tickets(core)
        downloads = Downloads(core, api, session, settings, directory)

        tickets.tidy()
        self._outbound = Outbound(api, me, avatars, threads, chores)
        self._uploads = Uploads(api, session, me, avatars, threads, tickets, self.pace)
        self._history = History(api, me, directory, downloads)
        self._whispers = whispers = Whispers(api, chores)
        self._signs, self._status = Signs(api, chores), StatusLines(api, avatars)
        opened.push_async_callback(self._status.close)

        gestures = Gestures(me, directory, threads)
        delivery = Delivery(core, directory, gestures, downloads, whispers)
        answers = Answers(api, threads, gestures, delivery)
        self._backfill = backfill = Backfill(core, api, directory, answers, delivery, chores)
        opened.push_async_callback(backfill.close)
        inbound = Inbound(core, api, me, directory, threads, gestures, delivery, backfill, whispers, chores)
        home = Home(core, api, directory, avatars, chores)
        presses = Presses(api, directory, delivery, backfill, whispers, home)
        listeners = {
            "message": inbound.take_message,
            "app_mention": inbound.take_message,
            "reaction_added": inbound.take_reaction,
            "member_joined_channel": inbound.take_join,
            "channel_unarchive": inbound.take_unarchive,
            "group_unarchive": inbound.take_unarchive,
            "channel_id_changed": inbound.take_new_id,
            "emoji_changed": avatars.take_change,
            "app_home_opened": home.take_visit,
        }

        def on_hello() -> None:
            chores.start(avatars.load(), "The crows may go without their custom emoji until the next connection.")
            threads.doubt()
            backfill.begin()

        app_api = Api(session, settings.api_url, settings.app_token, pacing)
        self._connection = Connection(app_api, build_app(me, inbound, presses, listeners), on_hello)
        opened.push_async_callback(self._connection.close)
        await self._connection.open()
        await chores.flush(EMOJI_SECONDS)  # so that the first posts have their pictures
