"""The sign-ins to MCP servers. The SDK stores and refreshes their tokens, and we keep those out of what is written."""

import re
from contextlib import suppress
from pathlib import Path

from mcp.client.oauth import FileOAuthStore, OAuthApp, StoredTokens, StoreKey, UserAuth

from crows.settings import McpServer

_MOST_REMEMBERED = 30  # every text is searched for each, and a flock may run for a year on hourly tokens


def has_own_key(server: McpServer) -> bool:
    """Whether the settings fill the Authorization header themselves, which leaves no place for a sign-in."""
    return "authorization" in map(str.lower, server.headers) or bool(re.match(r"\w+://[^/?#]*@", server.url or ""))


def open_sign_in(name: str, url: str, folder: Path, secrets: set[str]) -> UserAuth:
    """A server's sign-in, which is stored under its name and exact address, and which never asks a person."""
    return OAuthApp("crows", store=_Store(folder, secrets)).auth(url, user_id="owner", account=name)


class _Store(FileOAuthStore):
    """Adds each token that it reads or writes to the installation's secrets, before any request can carry it."""

    def __init__(self, folder: Path, secrets: set[str]) -> None:
        super().__init__(folder, encryption_key=None)
        self._secrets = secrets
        self._seen: list[str] = []

    async def get(self, key: StoreKey) -> str | None:
        self._note(key, value := await super().get(key))
        return value

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None) -> bool:
        self._note(key, value)
        return await super().compare_and_set(key, expected, value, ttl)

    def _note(self, key: StoreKey, value: str | None) -> None:
        with suppress(ValueError):  # the SDK reports a damaged value
            if key.kind == "tokens" and value and (tokens := StoredTokens.model_validate_json(value).tokens):
                held = (tokens.access_token, tokens.refresh_token, tokens.client and tokens.client.client_secret)
                current = [secret for secret in held if isinstance(secret, str)]
                seen = list(dict.fromkeys([*current, *self._seen]))
                self._seen = seen[:_MOST_REMEMBERED]
                self._secrets.update(current)
                self._secrets.difference_update(seen[_MOST_REMEMBERED:])
