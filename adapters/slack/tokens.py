"""Asking Slack whether each token is good."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import SecretStr

from adapters.slack.api import Api, Identity
from adapters.slack.refusals import BY_AN_ADMIN, Refused
from crows.port import CrowsError, TryLater

_SECONDS = 10
BOT_TOKEN_FIX = "Run `crows setup slack`, or set SLACK_BOT_TOKEN to the token on the app's OAuth & Permissions page."
APP_TOKEN_FIX = (
    "Turn on Socket Mode in the app's settings. Then run `crows setup slack`, or set SLACK_APP_TOKEN to an app-level"
    " token with connections:write, from the app's Basic Information page."
)


class BadToken(CrowsError):
    def __init__(self, fault: str, fix: str) -> None:
        super().__init__(f"{fault} {fix}")
        self.fault = fault
        self.fix = fix


def _explain(kind: str, error: Refused, fix: str) -> BadToken:
    if rule := BY_AN_ADMIN.get(error.code):  # no new token would help
        return BadToken(f"Slack refused the {kind} token ({error.code}): {rule}.", "Then try again.")
    return BadToken(f"Slack refused the {kind} token ({error.code}).", fix)


async def identify(bot_api: Api, workspaces: Sequence[str] = ()) -> Identity:
    try:
        answer = await bot_api.call("auth.test", seconds=_SECONDS)
    except Refused as error:
        raise _explain("bot", error, BOT_TOKEN_FIX) from None
    if not all(answer.get(field) for field in ("bot_id", "user_id", "team_id")):
        raise BadToken("Slack knows the bot token, but not as a bot's in a workspace.", BOT_TOKEN_FIX)
    own = answer["team_id"]
    if workspaces and own not in workspaces and not answer.get("is_enterprise_install"):
        raise BadToken(f"The bot token belongs to the Slack workspace {own}.", "Add that to slack.workspaces.")
    return Identity(
        user=answer["user_id"],
        bot=answer["bot_id"],
        name=answer.get("user") or "crows",
        url=(answer.get("url") or "https://slack.com").rstrip("/"),
        workspaces=frozenset(workspaces or [own]),
        team=answer.get("team") or own,
        scopes=frozenset(answer["scopes"].replace(",", " ").split()) if answer["scopes"] else None,
    )


async def ask_for_socket(app_api: Api) -> str:
    """Only to ask takes no event away from a running process."""
    try:
        return str((await app_api.call("apps.connections.open", seconds=_SECONDS))["url"])
    except Refused as error:
        raise _explain("app", error, APP_TOKEN_FIX) from None


async def check_pair(bot_api: Api, me: Identity, app_token: SecretStr) -> None:
    """Tokens of two different apps are each accepted, and then nothing is ever heard."""
    if named := re.match(r"xapp-\d+-(A[A-Z0-9]+)-", app_token.get_secret_value()):
        with suppress(Refused, TryLater):
            bot = (await bot_api.call("bots.info", {"bot": me.bot}, seconds=_SECONDS))["bot"]
            if bot.get("app_id", named[1]) != named[1]:
                raise BadToken("The app token and the bot token belong to different Slack apps.", APP_TOKEN_FIX)
