"""`crows setup slack`: from no app to checked tokens and an owner."""

import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import aiohttp
from pydantic import SecretStr

from adapters.slack.api import Api, Identity, Json
from adapters.slack.avatars import custom_emoji
from adapters.slack.directory import read_account
from adapters.slack.manifest import as_text, create_link, missing_scopes
from adapters.slack.refusals import Refused
from adapters.slack.settings import Address
from adapters.slack.tokens import BadToken, ask_for_socket, check_pair, identify
from crows.port import CrowsError, Enrolment, Installation, Person, TryLater, Wizard

T = TypeVar("T")

_BY_ID = "In Slack, open the person's profile, and choose ⋮ and then Copy member ID."
_CREATE = """\
This is the app's manifest. It is also saved as {file}.

{manifest}
1. Create the app. Open this link, and pick your workspace:

{link}

   If Slack shows the manifest filled in, choose Next. If it offers templates or an empty editor, choose From a
   manifest, and paste the one above. Then choose Create, or Create and Install.
"""
_BOT_TOKEN = """\
2. Copy the bot token. After Create and Install, it is under Your app credentials. Otherwise go to OAuth & Permissions,
   choose Install to Workspace, and copy the Bot User OAuth Token."""
_NO_MANIFEST = """\
The app lacks {scopes}, so it did not get the manifest, and may lack its events and /crows too.
   On the app's App Manifest page, replace the JSON with {file}, and save.
   Then reinstall the app under OAuth & Permissions, and enter the bot token again."""
_APP_TOKEN = """\
3. Copy the app token, if Slack showed one beside the bot token. Otherwise go to Basic Information, and generate an
   app-level token with the scope connections:write."""
_PICTURES = """\
5. Optional: pictures. Upload {icon} as the app icon, under Basic Information, Display Information.
   To give the crows their own faces, upload each picture in {emoji} as a custom emoji, under its
   file's name, at {workspace}/customize/emoji. Until then each has a built-in emoji."""


async def set_up(wizard: Wizard) -> Enrolment:
    url = wizard.settings(Address, {"SLACK_API_URL": "api_url"}).api_url
    manifest, icon = wizard.home / "slack-manifest.json", wizard.home / "slack-icon.png"
    try:  # before any question, so that no answer is lost to a full disk
        emoji = export_avatars(wizard)
        manifest.write_text(as_text())
        icon.write_bytes(wizard.avatar(wizard.flock()[0]))
    except OSError as error:
        raise CrowsError(f"Cannot write to {wizard.home}: {error.strerror}. Mend that, or set CROWS_HOME.") from None
    # A connection that is kept open would go stale while the person is in their browser.
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as session:

        async def check_bot(token: str) -> tuple[str, Api, Identity]:
            api = Api(session, url, _shaped(token, "xoxb-"))
            me = await identify(api)
            if needed := [name for name, scope in missing_scopes(me.scopes).items() if not scope.optional]:
                raise CrowsError(_NO_MANIFEST.format(scopes=", ".join(needed), file=manifest))
            return token, api, me

        async def check_app(token: str) -> str:
            await ask_for_socket(Api(session, url, secret := _shaped(token, "xapp-")))
            await check_pair(api, me, secret)
            return token

        wizard.say(_CREATE.format(manifest=as_text(), file=manifest, link=create_link()))
        wizard.say(_BOT_TOKEN)
        bot_token, api, me = await _ask(wizard, "Bot token (xoxb-...)", check_bot, secret=True)
        wizard.say(f"The app is in {me.team}, and will serve only that workspace.")
        wizard.say(_APP_TOKEN)
        app_token = await _ask(wizard, "App token (xapp-...)", check_app, secret=True)
        wizard.say("4. Name the owner, who grants tools and sets who may approve. That is probably you.")
        owner = await _ask(wizard, "The owner's Slack name or member ID", lambda typed: _find_owner(api, me, typed))
    wizard.say(f"The owner is {owner.name} ({owner.id}).")
    wizard.say(_PICTURES.format(icon=icon, emoji=emoji, workspace=me.url))
    return Enrolment({"bot_token": bot_token, "app_token": app_token, "workspaces": sorted(me.workspaces)}, owner.id)


def export_avatars(installation: Installation) -> Path:
    folder = installation.home / "slack-emoji"
    folder.mkdir(parents=True, exist_ok=True)
    for crow in installation.flock():
        (folder / f"{custom_emoji(crow)}.png").write_bytes(installation.avatar(crow))
    return folder


async def _ask(wizard: Wizard, question: str, check: Callable[[str], Awaitable[T]], *, secret: bool = False) -> T:
    while True:
        answer = wizard.ask(question, secret=secret).strip()
        try:
            return await check(answer)
        except BadToken as error:
            wizard.say(f"{error.fault} Check the step above, and copy the token again.")
        except (CrowsError, Refused) as error:
            wizard.say(str(error))
        except TryLater as error:
            wizard.say(f"{error}. Check the network, and enter it again.")


def _shaped(token: str, prefix: str) -> SecretStr:
    if not re.fullmatch(rf"{prefix}[!-~]+", token):
        raise CrowsError(f"This token is one word that starts with {prefix}")
    return SecretStr(token)


async def _find_owner(api: Api, me: Identity, typed: str) -> Person:
    found = await _look_up(api, typed)
    accounts = [read_account(about, me.workspaces) for about in found]
    members = [account.person for account in accounts if not account.bot and not account.person.guest]
    if len(members) > 1:
        choices = ", ".join(f"{person.name} ({person.id})" for person in members)
        raise CrowsError(f"That fits {choices}. Enter the member ID. {_BY_ID}")
    if not members:
        # What was typed is not repeated, in case it was a token.
        raise CrowsError(
            "The owner must be a full member, not a guest or an app." if found else f"Nobody fits. {_BY_ID}"
        )
    return members[0]


async def _look_up(api: Api, typed: str) -> list[Json]:
    if re.fullmatch(r"[UW][A-Z0-9]+", typed):
        try:
            return [(await api.call("users.info", {"user": typed}))["user"]]
        except Refused as error:
            if error.code != "user_not_found":  # or else it may be a name in capitals
                raise
    wanted = typed.removeprefix("@").casefold()
    return [about async for about in api.pages("users.list", {"limit": 999}, "members") if wanted in _names(about)]


def _names(about: Json) -> set[str]:
    profile = about.get("profile", {})
    return {
        name.casefold() for name in (about.get("name"), profile.get("display_name"), profile.get("real_name")) if name
    }
