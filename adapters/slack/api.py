"""Slack's Web API: one paced attempt a call, and only the port's errors."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic import SecretStr
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.logs import sdk_log
from adapters.slack.pacing import Pacing
from adapters.slack.refusals import Refused, translate
from adapters.slack.settings import LOOPBACK
from crows.port import TryLater

Json = dict[str, Any]

CALL_SECONDS = 20
# Time for 25 MB at one megabit a second, but not for a server that has fallen silent.
TRANSFER = aiohttp.ClientTimeout(total=240, sock_connect=CALL_SECONDS, sock_read=CALL_SECONDS)
_DAY = 86_400
_TAKE_JSON = ("assistant.", "blocks.", "chat.", "views.")  # methods that read take no JSON body
# What an answer has to hold. Without it the call counts as failed, which each caller knows how to go on from.
_RESULTS = {
    "bots.info": "bot",
    "emoji.list": "emoji",
    "files.info": "file",
    "users.conversations": "channels",
    "users.info": "user",
    **dict.fromkeys(("conversations.history", "conversations.replies"), "messages"),
    **dict.fromkeys(("conversations.info", "conversations.open"), "channel"),
}


@dataclass(frozen=True)
class Identity:
    """Who the bot token is, and whom it serves."""

    user: str
    bot: str
    name: str
    url: str
    workspaces: frozenset[str]
    team: str
    """The workspace's name."""
    scopes: frozenset[str] | None
    """None where Slack did not list them."""


def proxy_for(url: str) -> str | None:
    """The SDK would send everything through HTTPS_PROXY, whatever NO_PROXY says."""
    host = urlsplit(url).hostname or ""
    return None if host in LOOPBACK or proxy_bypass(host) else getproxies().get("https")


class Api:
    def __init__(
        self, session: aiohttp.ClientSession, url: str, token: SecretStr, pacing: Pacing | None = None
    ) -> None:
        self._pacing = pacing
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._session = session
        # The default retry handler sends again after a dropped connection, which posts twice.
        self._client = AsyncWebClient(
            token.get_secret_value(), base_url=url, session=session, retry_handlers=[], logger=sdk_log
        )
        self._client.proxy = proxy_for(url)

    async def call(
        self,
        method: str,
        arguments: Json | None = None,
        *,
        seconds: float = CALL_SECONDS,
        patient: bool = False,
        sparing: bool = False,
    ) -> Json:
        """The wait for a turn counts against `seconds`, unless the caller is patient. For `sparing`, see `Pacing`."""
        wait = 0.0
        if self._pacing:
            # Those who are both book one turn at a time, or a hundred of them would shut everybody else out.
            async with self._queues[method] if patient and sparing else nullcontext():
                if wait := self._pacing.reserve(method, math.inf if patient else seconds / 2, sparing):
                    await asyncio.sleep(wait)
        try:
            return await self._attempt(method, arguments, seconds if patient else seconds - wait)
        except TryLater as error:
            if self._pacing and error.after:
                self._pacing.hold(method, error.after)
            raise

    async def pages(self, method: str, arguments: Json, field: str, *, patient: bool = False) -> AsyncIterator[Json]:
        """Each entry of a list, asking for the next page only when it is needed. A patient reader is sparing too."""
        arguments = {"limit": 200} | arguments
        while True:
            page = await self.call(method, arguments, patient=patient, sparing=patient)
            for entry in page[field]:
                yield entry
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return
            arguments["cursor"] = cursor

    def messages(
        self,
        channel: str,
        thread: str | None = None,
        after: Decimal = Decimal(0),
        *,
        page: int = 200,
        patient: bool = False,
    ) -> AsyncIterator[Json]:
        """A channel's, newest first, or a thread's, oldest first and with its opening however old that is."""
        arguments = {"channel": channel, "oldest": str(after), "include_all_metadata": True, "limit": page}
        if thread:
            return self.pages("conversations.replies", arguments | {"ts": thread}, "messages", patient=patient)
        # Without `latest`, the pages would run from the old end. It is well ahead, since our clock is not Slack's.
        latest = {"latest": f"{max(time.time(), float(after)) + _DAY:.6f}"}
        return self.pages("conversations.history", arguments | latest, "messages", patient=patient)

    async def _attempt(self, method: str, arguments: Json | None, seconds: float) -> Json:
        try:
            async with asyncio.timeout(seconds):
                if method.startswith(_TAKE_JSON):
                    response = await self._client.api_call(method, json=arguments)
                else:
                    response = await self._client.api_call(method, params=arguments)
        except SlackApiError as error:
            raise translate(method, error) from None
        except (aiohttp.ClientError, OSError, AttributeError) as error:
            # The SDK raises AttributeError on a 200 in plain text. Only the error's type is passed on, because
            # aiohttp's errors carry the request's headers.
            raise TryLater(f"Slack did not answer {method} ({type(error).__name__})") from None
        assert isinstance(response.data, dict)
        if method in _RESULTS and _RESULTS[method] not in response.data:
            raise TryLater(f"Slack answered {method} with no result")
        if method == "auth.test":  # the one thing that Slack says only in a header
            return response.data | {"scopes": response.headers.get("x-oauth-scopes")}
        return response.data

    async def respond(self, response_url: str, message: Json, *, replace: bool = False) -> None:
        """Show a message to the person behind a command or a click, even in a channel that the app is not in."""
        body = message | {"response_type": "ephemeral", "replace_original": replace}
        body |= {"unfurl_links": False, "unfurl_media": False}
        try:
            async with (
                asyncio.timeout(CALL_SECONDS),
                self._session.post(response_url, json=body, proxy=proxy_for(response_url)) as response,
            ):
                status = response.status
        except (aiohttp.ClientError, OSError) as error:
            raise TryLater(f"Slack did not take a reply ({type(error).__name__})") from None
        if status != 200:
            raise Refused("a reply", f"HTTP {status}")
