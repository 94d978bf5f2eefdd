"""The SDK's errors in the port's terms, with no secret in them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from crows.port import Gone, TryLater, Undeliverable, Unreachable

PATIENCE_SECONDS = 60

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
UNKNOWN_WEBHOOK = 10015
TOO_MANY_OLD_EDITS = 30046
MISSING_ACCESS = 50001
NOT_OUR_MESSAGE = 50005
MISSING_PERMISSIONS = 50013
BAD_WEBHOOK_TOKEN = 50027
INVALID_FORM = 50035
THREAD_ARCHIVED = 50083
THREAD_MADE_BEFORE = 160004
THREAD_LOCKED = 160005

WEBHOOK_GONE = (UNKNOWN_WEBHOOK, BAD_WEBHOOK_TOKEN)
FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

NEW_TOKEN = "Reset the token on the Bot page of your application, and run `crows setup discord`."
LET_IT_IN = "Give the bot View Channel there. In a private thread, mention the bot once to add it."

_MEANINGS: dict[int, tuple[type[Undeliverable], str]] = {
    UNKNOWN_CHANNEL: (Unreachable, "The channel was deleted."),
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
    return error.status in (408, 429) or error.status >= 500 or error.code == TOO_MANY_OLD_EDITS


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
