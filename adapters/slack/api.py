"""Slack's Web API: one paced attempt a call, and only the port's errors."""

import asyncio
import math
import re
import time
from collections.abc import AsyncIterator, Mapping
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
from adapters.slack.settings import LOOPBACK
from crows.port import Gone, TryLater, Undeliverable, Unreachable

Json = dict[str, Any]

CALL_SECONDS = 20
# Time for 25 MB at one megabit a second, but not for a server that has fallen silent.
TRANSFER = aiohttp.ClientTimeout(total=240, sock_connect=CALL_SECONDS, sock_read=CALL_SECONDS)
_DAY = 86_400
_PASSING = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_NO_WAY_IN = {
    "not_in_channel": "invite the app to the channel",
    "channel_not_found": "the channel is gone, or the app was removed from it",
    "is_archived": "the channel is archived",
    "restricted_action_read_only_channel": "the channel is read-only",
    "messages_tab_disabled": "turn on the Messages tab on the app's App Home page",
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"),
        "the token no longer works, so run `crows setup slack`",
    ),
}
_VANISHED = {
    "thread_not_found",
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
    "message_not_found",
    "cant_update_message",
    "edit_window_closed",
}
_ADVICE = _NO_WAY_IN | {
    "missing_scope": "give the app the scopes that `crows doctor` names, and reinstall it",
    "file_uploads_disabled": "the workspace allows no uploads",
    "file_uploads_except_images_disabled": "the workspace allows only pictures to be uploaded",
    "file_upload_size_restricted": "the file is larger than the workspace allows",
    "storage_limit_reached": "the workspace's storage is full",
    **dict.fromkeys(("file_type_not_allowed", "blocked_file_type"), "the workspace allows no file of this type"),
}


class Refused(Undeliverable):
    def __init__(self, method: str, code: str) -> None:
        advice = f": {_ADVICE[code]}" if code in _ADVICE else ""
        super().__init__(f"Slack refused {method} ({code}){advice}")
        self.code = code


class ShutOut(Refused, Unreachable):
    pass


class Vanished(Refused, Gone):
    pass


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


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "")
    return float(value) if value.isdecimal() else None


def _translate(method: str, error: SlackApiError) -> TryLater | Refused:
    response = error.response  # aiohttp's own response, where the body was not JSON
    status = getattr(response, "status_code", None) or response.status
    body = getattr(response, "data", None)
    code = str(body.get("error", "")) if isinstance(body, dict) else ""
    if not re.fullmatch(r"\w{1,80}", code):
        return TryLater(f"Slack answered {method} with HTTP {status} and no result", _retry_after(response.headers))
    if code in _PASSING or status == 429 or status >= 500:
        return TryLater(f"Slack could not take {method} ({code})", _retry_after(response.headers))
    return (ShutOut if code in _NO_WAY_IN else Vanished if code in _VANISHED else Refused)(method, code)


class Api:
    def __init__(
        self, session: aiohttp.ClientSession, url: str, token: SecretStr, pacing: Pacing | None = None
    ) -> None:
        self._pacing = pacing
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
        wait = self._pacing.reserve(method, math.inf if patient else seconds / 2, sparing) if self._pacing else 0
        if wait:
            await asyncio.sleep(wait)
        try:
            return await self._attempt(method, arguments, seconds if patient else seconds - wait)
        except TryLater as error:
            if self._pacing and error.after:
                self._pacing.hold(method, error.after)
            raise

    async def pages(self, method: str, arguments: Json, field: str, *, patient: bool = False) -> AsyncIterator[Json]:
        """Each entry of a list, asking for the next page only when it is needed."""
        arguments = {"limit": 200} | arguments
        while True:
            page = await self.call(method, arguments, patient=patient)
            for entry in page[field]:
                yield entry
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return
            arguments["cursor"] = cursor

    def messages(
        self, channel: str, thread: str | None = None, after: Decimal = Decimal(0), *, patient: bool = False
    ) -> AsyncIterator[Json]:
        """A channel's, newest first, or a thread's, oldest first and with its opening however old that is."""
        arguments = {"channel": channel, "oldest": str(after), "include_all_metadata": True}
        if thread:
            return self.pages("conversations.replies", arguments | {"ts": thread}, "messages", patient=patient)
        # Without `latest`, the pages would run from the old end. It is well ahead, since our clock is not Slack's.
        latest = {"latest": f"{max(time.time(), float(after)) + _DAY:.6f}"}
        return self.pages("conversations.history", arguments | latest, "messages", patient=patient)

    async def _attempt(self, method: str, arguments: Json | None, seconds: float) -> Json:
        try:
            async with asyncio.timeout(seconds):
                if method.startswith(("chat.", "views.")):
                    response = await self._client.api_call(method, json=arguments)
                else:  # methods that read take no JSON body
                    response = await self._client.api_call(method, params=arguments)
        except SlackApiError as error:
            raise _translate(method, error) from None
        except (aiohttp.ClientError, OSError, AttributeError) as error:
            # The SDK raises AttributeError on a 200 in plain text. Only the error's type is passed on, because
            # aiohttp's errors carry the request's headers.
            raise TryLater(f"Slack did not answer {method} ({type(error).__name__})") from None
        assert isinstance(response.data, dict)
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
