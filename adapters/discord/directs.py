"""DMs that are not nests yet, in which a first message may have come while nobody was listening.

Discord does not list a bot's DMs, and blocks one that opens many. So only the application owner's is looked into
unprompted, and anybody else's when they next write.
"""

import logging
import time

import discord

from adapters.discord.channels import Channels
from crows.port import Core, TryLater, Undeliverable, Watch

log = logging.getLogger(__name__)

FIRST_SESSION = "discord.first_session"
OLDEST_SECONDS = 24 * 3600  # whoever asked before that has stopped waiting


class Directs:
    def __init__(self, client: discord.Client, core: Core, channels: Channels) -> None:
        self._client = client
        self._core = core
        self._channels = channels
        self._since: float | None = None
        self._watches: dict[str, Watch] = {}

    @property
    def watches(self) -> list[Watch]:
        return list(self._watches.values())

    def begin_session(self) -> None:
        """What is older than this installation's first session may have been an earlier installation's work."""
        self._watches.clear()
        first = float(self._core.recall(FIRST_SESSION) or 0)
        if 0 < first <= time.time():  # a later one was noted while the clock ran ahead
            self._since = max(first, time.time() - OLDEST_SECONDS)
        else:
            self._core.remember(FIRST_SESSION, str(time.time()))

    def discover(self, channel: str) -> bool:
        """Watch a DM. True where it has yet to be read in this session."""
        if self._since is None or channel in self._watches:
            return False
        if any(watch.channel == channel for watch in self._core.watched()):
            return False
        self._watches[channel] = Watch(channel, "", True, self._since, (), ())
        return True

    async def of_owner(self) -> str | None:
        if self._since is None or (application := self._client.application) is None:
            return None
        owner = (application.team and application.team.owner_id) or application.owner.id
        try:
            return (await self._channels.open_direct(str(owner))).channel
        except (TryLater, Undeliverable) as error:
            log.info("Discord: cannot look into the DM of the application's owner. %s", error)
            return None
