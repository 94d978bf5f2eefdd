"""Who people are and what channels are called, asked of Slack and kept for a while."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from adapters.slack.api import Api, Identity, Json
from adapters.slack.logs import log
from adapters.slack.refusals import LET_IT_POST, Refused, ShutOut
from crows.port import Core, Person, Place, TryLater

LOOKUP_SECONDS = 2  # Slack waits three for an acknowledgement
FRESH_SECONDS = 300  # the longest that someone made a guest still counts as a member
SURE_SECONDS = 5
SLACK_ITSELF = ("USLACKBOT", "USLACK")  # the senders of reminders, and of notices about joining a channel


@dataclass(frozen=True)
class Account:
    person: Person
    bot: bool
    identified: bool = True


@dataclass(frozen=True)
class _Channel:
    name: str
    asked_at: float
    barred: str = ""
    """Why the app may not post there. It is only ever from Slack's latest answer."""
    takes_replies: bool = False


def bar_on(about: Json) -> str:
    """Why the app may not post in a channel. Slack sets these two flags for whoever asks."""
    if about.get("is_read_only") or about.get("is_thread_only"):
        return f"Posting is limited there, so {LET_IT_POST}"
    return ""


def read_account(about: Json, workspaces: frozenset[str]) -> Account:
    user, profile = about["id"], about.get("profile", {})
    name = profile.get("display_name") or profile.get("real_name") or about.get("name") or user
    homes = {about.get("team_id"), *about.get("enterprise_user", {}).get("teams", ())}
    limited = any(about.get(flag) for flag in ("is_restricted", "is_ultra_restricted", "is_stranger", "deleted"))
    person = Person(id=user, name=name, guest=limited or homes.isdisjoint(workspaces), zone=about.get("tz") or "")
    return Account(person, bot=bool(about.get("is_bot")) or user in SLACK_ITSELF)


class Directory:
    def __init__(self, core: Core, api: Api, me: Identity) -> None:
        self._core = core
        self._nests: dict[str, str] = {}
        self._api = api
        self._me = me
        self._accounts: dict[str, tuple[float, Account]] = {}
        self._channels: dict[str, _Channel] = {}

    async def account(self, user: str, *, sure: bool = False) -> Account:
        """Whoever Slack does not identify in time is a guest. A caller that has to be `sure` gets `TryLater`."""
        known = self._accounts.get(user)
        if known and _is_fresh(known[0]):
            return known[1]
        try:
            seconds = SURE_SECONDS if sure else LOOKUP_SECONDS
            answer = await self._api.call("users.info", {"user": user}, seconds=seconds, sparing=sure)
        except (TryLater, Refused) as error:
            if sure and isinstance(error, TryLater):
                raise
            log.warning("%s. %s counts as a guest this time.", error, user)
            return self.unidentified(user)
        return self._keep(user, answer["user"])

    def unidentified(self, user: str) -> Account:
        name = self._accounts[user][1].person.name if user in self._accounts else user
        return Account(Person(id=user, name=name, guest=True), bot=False, identified=False)

    def is_unidentified(self, person: Person) -> bool:
        """Whether they count as a guest only because Slack did not say who they are."""
        known = self._accounts.get(person.id)
        return person.guest and not (known and known[1].person.guest)

    async def names(self, users: Sequence[str], seconds: float) -> dict[str, str]:
        """As many as can be had in that time, without using up the turns that tell a member from a guest."""
        with suppress(TimeoutError, TryLater):
            async with asyncio.timeout(seconds):
                for user in dict.fromkeys(users):
                    if user not in self._accounts:  # an old name will do
                        with suppress(Refused):
                            self._keep(user, (await self._api.call("users.info", {"user": user}, sparing=True))["user"])
        return {user: self._accounts[user][1].person.name for user in users if user in self._accounts}

    async def place(self, channel: str, thread: str | None = None) -> Place:
        known = self._channels.get(channel)
        # A bar is asked about each time, since an admin may have lifted it.
        if (known and known.barred) or not (_is_direct(channel) or (known and _is_fresh(known.asked_at))):
            try:
                await self._describe(channel)
            except (TryLater, Refused) as error:
                log.debug("%s. The channel goes by the name that it had.", error)
                self._keep_name(channel)
        return self._place(channel, thread)

    async def enter(self, channel: str) -> Place | str:
        """Join the channel that a command came from, or say why the app cannot. In a nest, a stop is always heard."""
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                # Asked every time, because the app is not told when it is removed.
                about = await self._describe(channel)
                if about.get("is_archived"):
                    raise ShutOut("conversations.info", "is_archived")
                if not (about.get("is_member") or about.get("is_im")):
                    await self._api.call("conversations.join", {"channel": channel})
                    self._channels[channel] = replace(self._channels[channel], barred="")  # that was as an outsider
        except Refused as error:
            invite = f"type `/invite @{self._me.name}` and try again"
            if not self._keep_name(channel):
                return (
                    f"I cannot post here ({error.code}), so nothing was started. In a channel, {invite}."
                    " Otherwise, use a direct message with me."
                )
            if isinstance(error, ShutOut):
                barred = f"Slack does not let me in ({error.code}), so {invite}"
                self._channels[channel] = replace(self._channels[channel], barred=barred)
        except (TryLater, TimeoutError):
            if not self._keep_name(channel):
                return "Slack did not tell me whether I can post here, so nothing was started. Please try again."
        return self._place(channel)

    def barred(self, place: Place, *, reply: bool) -> str:
        """Why the app may not post there, as `place` or `enter` has just learnt. A `reply` needs only a thread."""
        known = self._channels.get(place.channel)
        return "" if known is None or (reply and known.takes_replies) else known.barred

    def _place(self, channel: str, thread: str | None = None) -> Place:
        name = self._channels[channel].name if channel in self._channels else ""
        return Place(platform="slack", channel=channel, name=name, thread=thread, direct=_is_direct(channel))

    def _keep_name(self, channel: str) -> bool:
        """Forget all else that Slack said of a channel, and return whether it is a nest."""
        known = self._channels.pop(channel, None)
        if known and channel in self._nests:  # look-ups time out under load, when listing every nest would add to it
            self._nests[channel] = known.name
        else:
            self._nests = {watch.channel: watch.name for watch in self._core.watched()}
        if channel in self._nests:
            self._channels[channel] = _Channel(self._nests[channel], time.monotonic())
        return channel in self._nests

    def _keep(self, user: str, about: Json) -> Account:
        account = read_account(about, self._me.workspaces)
        self._accounts[user] = time.monotonic(), account
        return account

    async def _describe(self, channel: str) -> Json:
        answer = await self._api.call("conversations.info", {"channel": channel}, seconds=LOOKUP_SECONDS)
        about: Json = answer["channel"]
        takes_replies = bool(about.get("is_thread_only") and not about.get("is_read_only"))
        self._channels[channel] = _Channel(about.get("name", ""), time.monotonic(), bar_on(about), takes_replies)
        return about


def _is_fresh(asked_at: float) -> bool:
    return time.monotonic() - asked_at < FRESH_SECONDS


def _is_direct(channel: str) -> bool:
    return channel.startswith("D")
