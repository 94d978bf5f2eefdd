"""Signed requests, and what each kind of failure says of a request's fate."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from adapters.x.settings import KEYS, XSettings
from crows.port import CrowsError, Throttled, TryLater, Undeliverable

_certificates = cache(httpx.create_ssl_context)  # loading them blocks for tens of milliseconds
_SECONDS = 30
_ADVICE = {
    401: " Check the keys, and this machine's clock.",
    402: " Check the app's credit.",
    403: " The access token needs the read and write permission.",
}


class BadRequest(Undeliverable):
    pass


@dataclass(frozen=True)
class Answer:
    body: dict[str, Any]
    rest_until: float


def check_extra() -> None:
    if find_spec("authlib") is None:
        raise CrowsError("X needs crows' `x` extra. In a clone: pipx install --force '.[x]' (or pip install).")


class Api:
    """It uses OAuth 1.0a, whose tokens need no refresh that a crash could lose."""

    def __init__(self, settings: XSettings) -> None:
        check_extra()
        from authlib.oauth1 import ClientAuth

        key, secret, token, token_secret = map(settings.secret, KEYS)
        self._signer = ClientAuth(key, secret, token, token_secret)
        self._url = settings.api_url.rstrip("/")

    async def __call__(self, path: str, query: dict[str, str] | None = None, body: object = None) -> Answer:
        method = "GET" if body is None else "POST"
        url = f"{self._url}/2/{path}" + (f"?{urlencode(query, quote_via=quote)}" if query else "")
        _, headers, _ = self._signer.sign(method, url, {}, b"")  # a JSON body is no part of the signature
        try:
            async with httpx.AsyncClient(timeout=_SECONDS, verify=_certificates()) as http:
                response = await http.request(method, url, headers=dict(headers), json=body)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise Throttled("There is no connection to X.") from None
        except httpx.HTTPError as error:
            raise TryLater(f"The connection to X broke ({type(error).__name__}).") from None
        return _read(response)


def _read(response: httpx.Response) -> Answer:
    status = response.status_code
    try:
        body = dict(response.json())
    except (ValueError, TypeError):
        body = {}
    said = " ".join(str(body.get("detail") or body.get("title") or response.reason_phrase).split())[:200].rstrip(".")
    if status == 429:
        raise Throttled(f"X's limit is reached ({said}).", _find_reset(response.headers))
    if 400 <= status < 500 and status != 408:
        advice = _ADVICE.get(status, "") if status != 403 or "permission" in said else ""
        raise (BadRequest if status == 400 else Undeliverable)(f"X refused it (HTTP {status}: {said}).{advice}")
    if not response.is_success or not body:
        raise TryLater(f"X failed (HTTP {status}).")
    return Answer(body, _find_reset(response.headers))


def _find_reset(headers: httpx.Headers) -> float:
    """When the last of the limits that are used up lifts. There are limits for 15 minutes and for a day."""
    spent = [name.removesuffix("remaining") for name in headers if name.endswith("-remaining") and headers[name] == "0"]
    resets = [headers.get(f"{limit}reset", "") for limit in spent]
    return max((float(reset) for reset in resets if reset.isdecimal()), default=0)
