"""The `[slack]` table of crows.toml."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict, NonNegativeFloat, SecretStr

from crows.port import Installation, NotConfigured, Section

ENVIRONMENT = {"SLACK_BOT_TOKEN": "bot_token", "SLACK_APP_TOKEN": "app_token", "SLACK_API_URL": "api_url"}
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_API_URL = "https://slack.com/api/"


def _token(prefix: str, page: str) -> AfterValidator:
    def check(token: SecretStr) -> SecretStr:
        text = token.get_secret_value().strip()
        if text and not re.fullmatch(rf"{prefix}[!-~]+", text):
            raise ValueError(f"must be one word that starts with {prefix}; copy it from the Slack app's {page} page")
        return SecretStr(text)

    return AfterValidator(check)


def _check_api_url(url: str) -> str:
    parts = urlsplit(url)
    encrypted = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    if not encrypted or not parts.hostname or parts.port == 0 or parts.username or parts.query or " " in url:
        raise ValueError("must be an https address such as https://slack.com/api/")
    return url.rstrip("/") + "/"


def _check_avatar_url(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s{}]*\{name\}[^\s{}]*", url):
        raise ValueError("must be an address that holds {name} once, such as https://example.com/crows/{name}.png")
    return url


def _check_workspace(workspace: str) -> str:
    if not re.fullmatch(r"[TE][A-Z0-9]+", workspace):
        raise ValueError('must be a workspace id such as "T024BE7LD", not its name')
    return workspace


_ApiUrl = Annotated[str, AfterValidator(_check_api_url)]


class Address(Section):
    """All that set-up reads, so that it can mend a table in which something else is wrong."""

    model_config = ConfigDict(extra="ignore")

    api_url: _ApiUrl = _API_URL


class SlackSettings(Section):
    bot_token: Annotated[SecretStr, _token("xoxb-", "OAuth & Permissions")] = SecretStr("")
    app_token: Annotated[SecretStr, _token("xapp-", "Basic Information")] = SecretStr("")
    api_url: _ApiUrl = _API_URL
    pace_seconds: NonNegativeFloat = 1
    workspaces: tuple[Annotated[str, AfterValidator(_check_workspace)], ...] = ()
    avatar_url: Annotated[str, AfterValidator(_check_avatar_url)] | None = None


def read_settings(installation: Installation) -> SlackSettings:
    settings = installation.settings(SlackSettings, ENVIRONMENT)
    if not settings.bot_token and not settings.app_token:
        raise NotConfigured("Run `crows setup slack`, or set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.")
    return settings
