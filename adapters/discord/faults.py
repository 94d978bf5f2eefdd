"""The SDK's errors in the port's terms, with no secret in them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from crows.port import TryLater, Undeliverable

PATIENCE_SECONDS = 60

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
UNKNOWN_WEBHOOK = 10015
TOO_MANY_OLD_EDITS = 30046
NOT_OUR_MESSAGE = 50005
BAD_WEBHOOK_TOKEN = 50027
THREAD_ARCHIVED = 50083

WEBHOOK_GONE = (UNKNOWN_WEBHOOK, BAD_WEBHOOK_TOKEN)
FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

ADVICE = {
    UNKNOWN_CHANNEL: "The channel or thread was deleted.",
    UNKNOWN_MESSAGE: "The message, or the one that its thread hangs from, was deleted.",
    NOT_OUR_MESSAGE: "The webhook that posted the message was deleted, so nothing can edit it.",
    50001: "Let the bot view that channel.",
    50013: "Give the bot the permissions of its invite link in that channel.",
}


def describe(error: BaseException) -> str:
    if not isinstance(error, discord.HTTPException):
        return type(error).__name__  # aiohttp's messages quote the address, and a webhook's address is its secret
    if not error.code:
        return f"HTTP {error.status}"  # the body is then a proxy's page, which may quote the address too
    return f"HTTP {error.status}, code {error.code}: {' '.join(error.text.split())[:200]}"


def is_passing(error: BaseException) -> bool:
    if not isinstance(error, discord.HTTPException):
        return True
    # A revoked bot token (401) ends the process by way of the gateway, and the post should wait for the new token.
    revoked = error.status == 401 and error.code not in WEBHOOK_GONE
    return revoked or error.status in (408, 429) or error.status >= 500 or error.code == TOO_MANY_OLD_EDITS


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
async def attempt(seconds: float = PATIENCE_SECONDS) -> AsyncIterator[None]:
    """Calls to Discord that end in time, and fail only with `TryLater` or `Undeliverable`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except FAULTS as error:
        if isinstance(error, discord.HTTPException) and not is_passing(error):
            raise Undeliverable(f"Discord refused ({describe(error)}). {ADVICE.get(error.code, '')}".strip()) from None
        raise TryLater(f"Discord is busy or out of reach ({describe(error)})", _retry_after(error)) from None
