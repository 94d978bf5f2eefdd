"""The HTTP client under a provider's SDK, which has the last word on what a request carries."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from urllib.parse import urlsplit

import httpx2

from crows.models.profile import Profile

TIMEOUT = httpx2.Timeout(None, connect=10)

# The SDKs add keys, organisations and any header at all from the environment, and have no switch against it.
_KEPT = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
_KEPT |= {"anthropic-version", "anthropic-beta", "x-goog-api-client"}

_replies: ContextVar[list[httpx2.Response]] = ContextVar("replies")


def open_client(profile: Profile, credentials: Mapping[str, str]) -> httpx2.AsyncClient:
    address = urlsplit(profile.base_url or "")

    async def prepare(request: httpx2.Request) -> None:
        for name in set(request.headers) - _KEPT:
            del request.headers[name]
        request.headers.update(credentials if profile.api_key else {})
        request.headers.update(profile.headers)
        if address.query:
            request.url = request.url.copy_merge_params(address.query)
        request.extensions["timeout"] = TIMEOUT.as_dict()

    async def note(reply: httpx2.Response) -> None:
        await reply.aread()
        _replies.get().append(reply)

    return httpx2.AsyncClient(
        timeout=TIMEOUT,
        limits=httpx2.Limits(max_connections=None),
        verify=address.scheme == "https",  # certificates are slow to load, and no redirect is followed
        event_hooks={"request": [prepare], "response": [note]},
    )


@contextmanager
def noting_replies() -> Iterator[list[httpx2.Response]]:
    """Collect this task's HTTP replies. Each SDK reports a failure in its own way, and loses some of it."""
    token = _replies.set(replies := list[httpx2.Response]())
    try:
        yield replies
    finally:
        _replies.reset(token)
