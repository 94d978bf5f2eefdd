"""The few calls that the vault makes to a Solana node."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import httpx

from crows.engine.runner import JobError
from crows.redaction import redact_own
from crows.settings import Vault

_SECONDS = 20
_PUBLIC = {"devnet": "https://api.devnet.solana.com", "mainnet": "https://api.mainnet-beta.solana.com"}
GENESIS = {
    "devnet": "EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG",
    "mainnet": "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d",
}
_certificates = cache(httpx.create_ssl_context)  # loading them blocks for tens of milliseconds
CONFIRMED = {"commitment": "confirmed"}


class Node:
    def __init__(self, http: httpx.AsyncClient, url: str) -> None:
        self._http = http
        self._url = url

    async def __call__(self, method: str, *parameters: object) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
        try:
            response = await self._http.post(self._url, json=request)
        except (httpx.HTTPError, httpx.InvalidURL) as error:  # whose own words may hold the address, and so a key
            raise JobError(
                "fault", f"Cannot reach the Solana node ({type(error).__name__}). Check vault.rpc_url."
            ) from None
        if not response.is_success:
            raise JobError("fault", f"The Solana node answered HTTP {response.status_code}.")
        answer = response.json()
        if "error" in answer:
            keys = [self._url, *re.findall(r"[\w-]{12,}", self._url)]  # a provider may quote the one that it refuses
            said = redact_own(str(answer["error"]["message"]), keys)
            raise JobError("fault", f"The Solana node refused {method}: {said[:200]}")
        return answer["result"]

    async def balance(self, address: str) -> int:
        return int((await self("getBalance", address, CONFIRMED))["value"])


@asynccontextmanager
async def connect(vault: Vault, cluster: str) -> AsyncIterator[Node]:
    """Connect to a node and confirm its cluster, every time, since an address says nothing of what is behind it."""
    async with httpx.AsyncClient(timeout=_SECONDS, verify=_certificates()) as http:
        node = Node(http, vault.rpc_url.get_secret_value() if vault.rpc_url else _PUBLIC[cluster])
        try:
            if await node("getGenesisHash") != GENESIS[cluster]:
                raise JobError("fault", f"The Solana node is not on {cluster}. Check vault.rpc_url and vault.cluster.")
            yield node
        except (ValueError, LookupError, TypeError):
            raise JobError(
                "fault", "The Solana node gave an answer that cannot be read. Check vault.rpc_url."
            ) from None
