"""The `[discord]` table of crows.toml."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, NonNegativeFloat, SecretStr

from crows.port import Installation, NotConfigured, Section

ENVIRONMENT = {"DISCORD_TOKEN": "token"}


def _check_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("holds a character that no token has; copy it again")
    return SecretStr(text)


def _check_id(server: object) -> int:
    text = str(server).strip()
    if not (text.isascii() and text.isdigit()):
        raise ValueError("must be a server's id, which is a number: right-click the server, then Copy Server ID")
    return int(text)


class DiscordSettings(Section):
    token: Annotated[SecretStr, AfterValidator(_check_token)] = SecretStr("")
    pace_seconds: NonNegativeFloat = 2
    servers: tuple[Annotated[int, BeforeValidator(_check_id)], ...] = ()


def read_settings(installation: Installation) -> DiscordSettings:
    settings = installation.settings(DiscordSettings, ENVIRONMENT)
    if not settings.token.get_secret_value():
        raise NotConfigured("Run `crows setup discord`, or set DISCORD_TOKEN.")
    return settings
