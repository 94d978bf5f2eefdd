"""The `[slack]` table of crows.toml."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, NonNegativeFloat, SecretStr

from crows.port import Core, CrowsError, NotConfigured, Section

ENVIRONMENT = {"SLACK_BOT_TOKEN": "bot_token", "SLACK_APP_TOKEN": "app_token", "SLACK_API_URL": "api_url"}
LOOPBACK = ("localhost", "127.0.0.1", "::1")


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


class SlackSettings(Section):
    bot_token: Annotated[SecretStr, _token("xoxb-", "OAuth & Permissions")] = SecretStr("")
    app_token: Annotated[SecretStr, _token("xapp-", "Basic Information")] = SecretStr("")
    api_url: Annotated[str, AfterValidator(_check_api_url)] = "https://slack.com/api/"
    pace_seconds: NonNegativeFloat = 1
    workspaces: tuple[Annotated[str, AfterValidator(_check_workspace)], ...] = ()
    avatar_url: Annotated[str, AfterValidator(_check_avatar_url)] | None = None


def read_settings(core: Core) -> SlackSettings:
    settings = core.settings(SlackSettings, ENVIRONMENT)
    if not settings.bot_token and not settings.app_token:
        raise NotConfigured("Slack is not set up: set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.")
    if not settings.bot_token:
        raise CrowsError("Slack has an app token but no bot token: set SLACK_BOT_TOKEN (xoxb-...) as well.")
    if not settings.app_token:
        raise CrowsError("Slack has a bot token but no app token: set SLACK_APP_TOKEN (xapp-...) as well.")
    return settings
