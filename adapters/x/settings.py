"""The `[x]` table."""

from typing import Annotated

from pydantic import Field, SecretStr

from crows.port import Section

KEYS = {
    "consumer_key": "API key",
    "consumer_secret": "API key secret",
    "access_token": "Access token",
    "access_secret": "Access token secret",
}
ENVIRONMENT = {f"X_{key.upper()}": key for key in KEYS}


class XSettings(Section):
    handle: Annotated[str, Field(pattern=r"^@?\w{1,15}$")] | None = None
    consumer_key: SecretStr | None = None
    consumer_secret: SecretStr | None = None
    access_token: SecretStr | None = None
    access_secret: SecretStr | None = None
    api_url: Annotated[str, Field(pattern=r"^https?://[^\s?#]+$")] = "https://api.x.com"

    def secret(self, key: str) -> str:
        value: SecretStr | None = getattr(self, key)
        return value.get_secret_value().strip() if value else ""
