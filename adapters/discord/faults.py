"""The SDK's errors in the port's terms, with no secret in them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from crows.port import Gone, TryLater, Undeliverable, Unreachable

PATIENCE_SECONDS = 60

UNKNOWN_CHANNEL = 10003
UNKNOWN_SERVER = 10004
UNKNOWN_MESSAGE = 10008
UNKNOWN_WEBHOOK = 10015
TOO_MANY_OLD_EDITS = 30046
UNVERIFIED = 40002
OPENING_DMS_TOO_FAST = 40003
SENDING_PAUSED = 40004
BLOCKED_BY_CLOUDFLARE = 40333
MISSING_ACCESS = 50001
NOT_OUR_MESSAGE = 50005
DMS_CLOSED = 50007
MISSING_PERMISSIONS = 50013
BAD_WEBHOOK_TOKEN = 50027
INVALID_FORM = 50035
THREAD_ARCHIVED = 50083
NO_SHARED_SERVER = 50278
THREAD_MADE_BEFORE = 160004
THREAD_LOCKED = 160005
TOO_MANY_THREADS = 160006

WEBHOOK_GONE = (UNKNOWN_WEBHOOK, BAD_WEBHOOK_TOKEN)
NO_THREAD_FOR_US = (MISSING_ACCESS, MISSING_PERMISSIONS, TOO_MANY_THREADS)
PASSING = (TOO_MANY_OLD_EDITS, OPENING_DMS_TOO_FAST, SENDING_PAUSED, BLOCKED_BY_CLOUDFLARE)
FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

NEW_TOKEN = "Reset the token on the Bot page of your application, and run `crows setup discord`."
LET_IT_IN = "Give the bot View Channel there. In a private thread, mention the bot once to add it."

_MEANINGS: dict[int, tuple[type[Undeliverable], str]] = {
    UNKNOWN_CHANNEL: (Unreachable, "The channel was deleted."),
    UNKNOWN_SERVER: (Unreachable, "The server was deleted, or the bot was removed from it."),
    UNVERIFIED: (Unreachable, "The application's owner has to verify their Discord account."),
    DMS_CLOSED: (Unreachable, "That person takes no DMs from the bot."),
    NO_SHARED_SERVER: (Unreachable, "That person shares no server with the bot."),
    MISSING_ACCESS: (Unreachable, LET_IT_IN),
    UNKNOWN_MESSAGE: (Gone, "The message, or the one that its thread hangs from, was deleted."),
    NOT_OUR_MESSAGE: (Gone, "The webhook that posted the message was deleted, so nothing can edit it."),
    THREAD_MADE_BEFORE: (Gone, "The thread was deleted."),
    THREAD_LOCKED: (Gone, "The thread is locked."),
    MISSING_PERMISSIONS: (Undeliverable, "The bot lacks a permission there, which `crows doctor` names."),
}


def describe(error: BaseException) -> str:
    if not isinstance(error, discord.HTTPException):
        return type(error).__name__  # aiohttp's messages quote the address, and a webhook's address is its secret
    if not error.code:
        return f"HTTP {error.status}"  # the body is then a proxy's page, which may quote the address too
    return f"HTTP {error.status}, code {error.code}: {' '.join(error.text.split())[:200]}"


def translate(error: BaseException, *, in_thread: bool = False) -> TryLater | Undeliverable:
    """`in_thread` says that the call was about a thread, whose loss leaves the rest of its nest in reach."""
    if not isinstance(error, discord.HTTPException) or _is_passing(error):
        return TryLater(f"Discord is busy or out of reach ({describe(error)})", _retry_after(error))
    kind, advice = _MEANINGS.get(error.code, (Undeliverable, ""))
    if error.status == 401 and error.code not in WEBHOOK_GONE:
        kind, advice = Unreachable, f"The bot token was revoked. {NEW_TOKEN}"
    elif error.status == 413:
        advice = "The file is over the upload limit there."
    elif error.code == UNKNOWN_CHANNEL and in_thread:
        kind, advice = Gone, "The thread was deleted."
    elif error.code == THREAD_LOCKED and not in_thread:
        kind = Unreachable  # the nest itself is a private thread or a forum post
    return kind(f"Discord refused ({describe(error)}). {advice}".strip())


def _is_passing(error: discord.HTTPException) -> bool:
    by_a_proxy = error.status == 403 and not error.code  # Discord's own refusals have a code
    return error.status in (408, 429) or error.status >= 500 or error.code in PASSING or by_a_proxy


def _retry_after(error: BaseException) -> float | None:
    if isinstance(error, discord.RateLimited):
        return error.retry_after
    if not isinstance(error, discord.HTTPException):
        return None
    try:
        return float(error.response.headers.get("Retry-After", ""))
    except ValueError:
        return None


@asynccontextmanager
async def attempt(seconds: float = PATIENCE_SECONDS, *, in_thread: bool = False) -> AsyncIterator[None]:
    """Calls to Discord that end in time, and fail only with `TryLater` or `Undeliverable`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except FAULTS as error:
        raise translate(error, in_thread=in_thread) from None
