"""Fetch a public web address, within bounds. Every hop is resolved once, checked, and then reached at that address."""

import asyncio
import ipaddress
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from crows.agent.tools.tool import ToolError
from crows.documents.kinds import TABLE_SUFFIXES, is_packed, suffix_of
from crows.settings import Web

Resolve = Callable[[str], Awaitable[list[str]]]

_REDIRECTS = 5
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_SUFFIXES = {"text/html": ".html", "text/csv": ".csv", "application/csv": ".csv", "text/tab-separated-values": ".tsv"}
_HEADERS = {"User-Agent": "crows (an AI teammate, reading for a person)", "Accept": "text/html, text/*, */*;q=0.1"}


@dataclass(frozen=True)
class Fetched:
    url: str
    name: str
    """A file name for it, from the server's or from the address."""
    body: bytes
    cut: bool
    """Whether it is a page of text, of which only the start was read."""


async def resolve_by_dns(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):  # these carry an IPv4 address inside
        inner = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = inner or address.ipv4_mapped or address.sixtofour or address
    local = isinstance(address, ipaddress.IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or local)


class _Checked(AbstractResolver):
    """A resolver that gives only the addresses that were checked, since a second look-up could give others."""

    def __init__(self, addresses: list[str]) -> None:
        self._addresses = addresses

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        families = {address: socket.AF_INET6 if ":" in address else socket.AF_INET for address in self._addresses}
        return [
            ResolveResult(hostname=host, host=address, port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST)
            for address, kind in families.items()
        ]

    async def close(self) -> None:
        pass


async def fetch(address: str, settings: Web, resolve: Resolve, most_bytes: int) -> Fetched:
    try:
        url = URL(address)
        for _ in range(_REDIRECTS + 1):
            connector = aiohttp.TCPConnector(resolver=_Checked(await _check(url, settings, resolve)))
            async with (
                aiohttp.ClientSession(connector=connector, headers=_HEADERS) as session,
                session.get(url, allow_redirects=False) as response,
            ):
                if response.status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                    url = url.join(URL(response.headers["Location"]))
                    continue
                if response.status not in (200, 203):
                    raise ToolError(f"{url.host} answered HTTP {response.status}.")
                return await _read(response, url, settings.page_bytes, most_bytes)
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise ToolError(f"The page could not be fetched ({str(error)[:200] or type(error).__name__}).") from None
    raise ToolError(f"The page redirects more than {_REDIRECTS} times.")


async def _read(response: aiohttp.ClientResponse, url: URL, page_bytes: int, most_bytes: int) -> Fetched:
    """Read the body. The start of a page is of use, but a document or a table is read whole or not at all."""
    kind = response.content_type
    if kind.startswith(("audio/", "video/")):
        raise ToolError("That is audio or video, which crows cannot play.")
    name = (response.content_disposition and response.content_disposition.filename) or url.name or "download"
    if (suffix := _SUFFIXES.get(kind)) and suffix_of(name) != suffix:
        name += suffix
    body = await read_at_most(response, page_bytes + 1)
    is_text = kind.startswith("text/") or kind.endswith(("/json", "+json", "/xml", "+xml"))
    if is_text and suffix_of(name) not in TABLE_SUFFIXES and not is_packed(body):
        return Fetched(str(url), name, body[: min(page_bytes, most_bytes)], len(body) > page_bytes)
    if (size := response.content_length or 0) <= most_bytes:
        body += await read_at_most(response, max(most_bytes + 1 - len(body), 0))
    if max(size, len(body)) > most_bytes:
        raise ToolError(f"The file is over {most_bytes:,} bytes (limits.document_bytes).")
    return Fetched(str(url), name, body, False)


async def read_at_most(response: aiohttp.ClientResponse, most: int) -> bytes:
    try:
        return await response.content.readexactly(most)
    except asyncio.IncompleteReadError as whole:
        return whole.partial


async def _check(url: URL, settings: Web, resolve: Resolve) -> list[str]:
    if url.scheme not in ("http", "https") or not url.raw_host or url.user or url.password:
        raise ToolError("Only http and https addresses with no login in them can be read.")
    addresses = await resolve(url.raw_host)
    allowed = {url.host, f"{url.host}:{url.port}"} & {host.lower() for host in settings.allow}
    if not allowed and not all(map(is_public, addresses)):
        raise ToolError(f"{url.host} is a private address. An owner can list it in web.allow.")
    return addresses
