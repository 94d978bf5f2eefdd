"""Who people are and what channels are called, asked of Slack and kept for a while."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from adapters.slack.api import CALL_SECONDS, Api, Identity, Json, Refused
from adapters.slack.logs import log
from crows.port import Person, Place, TryLater

LOOKUP_SECONDS = 2  # Slack waits three for an acknowledgement
FRESH_SECONDS = 300  # the longest that someone made a guest still counts as a member
SLACKBOT = "USLACKBOT"


@dataclass(frozen=True)
class Account:
    person: Person
    bot: bool
    identified: bool = True


def read_account(about: Json, workspaces: frozenset[str]) -> Account:
    user, profile = about["id"], about.get("profile", {})
    name = profile.get("display_name") or profile.get("real_name") or about.get("name") or user
    homes = {about.get("team_id"), *about.get("enterprise_user", {}).get("teams", ())}
    limited = any(about.get(flag) for flag in ("is_restricted", "is_ultra_restricted", "is_stranger", "deleted"))
    person = Person(id=user, name=name, guest=limited or homes.isdisjoint(workspaces), zone=about.get("tz") or "")
    return Account(person, bot=bool(about.get("is_bot")) or user == SLACKBOT)


class Directory:
    def __init__(self, api: Api, me: Identity) -> None:
        self._api = api
        self._me = me
        self._accounts: dict[str, tuple[float, Account]] = {}
        self._names: dict[str, str] = {}

    async def account(self, user: str, *, patient: bool = False) -> Account:
        """A patient caller gets `TryLater` where a hurried one gets a guest."""
        known = self._accounts.get(user)
        if known and time.monotonic() - known[0] < FRESH_SECONDS:
            return known[1]
        try:
            seconds = CALL_SECONDS if patient else LOOKUP_SECONDS
            answer = await self._api.call("users.info", {"user": user}, seconds=seconds, patient=patient)
        except (TryLater, Refused) as error:
            if patient and isinstance(error, TryLater):
                raise
            log.warning("%s. %s counts as a guest this time.", error, user)
            stranger = Person(id=user, name=known[1].person.name if known else user, guest=True)
            return Account(stranger, bot=False, identified=False)
        return self._keep(user, answer["user"])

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
        direct = channel.startswith("D")
        if not direct and channel not in self._names:
            try:
                await self._describe(channel)
            except (TryLater, Refused) as error:
                log.debug("%s. The channel goes without its name.", error)
        return Place(platform="slack", channel=channel, name=self._names.get(channel, ""), thread=thread, direct=direct)

    async def enter(self, channel: str) -> Place | str:
        """Make sure that the app can post where a command came from, or say why it cannot."""
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                # Asked every time, because the app is not told when it is removed.
                about = await self._describe(channel)
                if about.get("is_archived"):
                    raise Refused("conversations.info", "is_archived")
                if not (about.get("is_member") or about.get("is_im")):
                    self._names.pop(channel)
                    await self._api.call("conversations.join", {"channel": channel})
                    self._names[channel] = about.get("name", "")
        except Refused as error:
            self._names.pop(channel, None)
            return (
                f"I cannot post here ({error.code}), so nothing was started. In a channel, type"
                f" `/invite @{self._me.name}` and try again. Otherwise, use a direct message with me."
            )
        except (TryLater, TimeoutError):
            if channel not in self._names:
                return "Slack did not tell me whether I can post here, so nothing was started. Please try again."
        return await self.place(channel)

    def _keep(self, user: str, about: Json) -> Account:
        account = read_account(about, self._me.workspaces)
        self._accounts[user] = time.monotonic(), account
        return account

    async def _describe(self, channel: str) -> Json:
        answer = await self._api.call("conversations.info", {"channel": channel}, seconds=LOOKUP_SECONDS)
        about: Json = answer["channel"]
        self._names[channel] = about.get("name", "")
        return about
