"""Keep discord.py from sending a request again.

It repeats a request after a 5xx or a reset, which makes a second post, role or channel where the first had arrived,
and it sleeps through a 429. It has no setting for either, so the answer is raised before its retry loop can see it.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import aiohttp
import discord

_forbidden = ContextVar("discord resends forbidden", default=False)


@contextmanager
def once() -> Iterator[None]:
    """Within it, a client that was given `trace()` makes each request of this task one time."""
    before = _forbidden.set(True)
    try:
        yield
    finally:
        _forbidden.reset(before)


def trace() -> aiohttp.TraceConfig:
    config = aiohttp.TraceConfig()
    config.on_request_end.append(_answered)
    config.on_request_exception.append(_broken)
    return config


async def _answered(session: object, context: object, request: aiohttp.TraceRequestEndParams) -> None:
    if not _forbidden.get():
        return
    response = request.response
    body = await response.read()  # here, so that a reset half-way through it reaches `_broken`
    if response.status == 429:
        with suppress(ValueError, KeyError, TypeError):  # a proxy's page has only the header
            raise discord.RateLimited(float(json.loads(body)["retry_after"]))
    if response.status == 429 or response.status >= 500:
        raise discord.HTTPException(response, None)


async def _broken(session: object, context: object, request: aiohttp.TraceRequestExceptionParams) -> None:
    if _forbidden.get() and isinstance(request.exception, OSError):
        raise aiohttp.ClientConnectionError from None
