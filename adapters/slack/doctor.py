"""Slack's lines of `crows doctor`. They never open the socket, which would take a running flock's events."""

from collections.abc import AsyncIterator

import aiohttp

from adapters.slack.api import Api, Identity, Json
from adapters.slack.avatars import Avatars, custom_emoji
from adapters.slack.directory import bar_on
from adapters.slack.enrolment import export_avatars
from adapters.slack.manifest import SCOPES, missing_scopes
from adapters.slack.pacing import Pacing
from adapters.slack.refusals import Refused
from adapters.slack.samples import draw_all
from adapters.slack.settings import SlackSettings, read_settings
from adapters.slack.tokens import APP_TOKEN_FIX, BOT_TOKEN_FIX, BadToken, ask_for_socket, check_pair, identify
from crows.port import CrowsError, Finding, Installation, NotConfigured, TryLater, Watch

_INVALID = ("invalid_blocks", "invalid_message", "invalid_view")
_VALIDATE_SECONDS = 10


async def examine(installation: Installation) -> list[Finding]:
    try:
        settings = read_settings(installation)
    except NotConfigured:
        raise
    except CrowsError as error:
        return [Finding(str(error), "Correct it, or run `crows setup slack`.")]
    findings = []
    async with aiohttp.ClientSession() as session:
        try:
            async for finding in _examine(installation, settings, session):
                findings.append(finding)
        except TryLater as error:
            findings.append(Finding(f"{error} at {settings.api_url}.", "Check the network, and try again."))
    return findings


async def _examine(
    installation: Installation, settings: SlackSettings, session: aiohttp.ClientSession
) -> AsyncIterator[Finding]:
    api = Api(session, settings.api_url, settings.bot_token, Pacing() if settings.pace_seconds else None)
    me = None
    try:
        if not settings.bot_token:
            raise BadToken("There is no bot token.", BOT_TOKEN_FIX)
        me = await identify(api, settings.workspaces)
        yield Finding(f"The bot token is that of @{me.name} in {me.team}.")
    except BadToken as error:
        yield Finding(error.fault, error.fix)
    try:
        if not settings.app_token:
            raise BadToken("There is no app token.", APP_TOKEN_FIX)
        await ask_for_socket(Api(session, settings.api_url, settings.app_token))
        if me:
            await check_pair(api, me, settings.app_token)
        yield Finding("Slack offers the app token a Socket Mode connection.")
    except BadToken as error:
        yield Finding(error.fault, error.fix)
    if me:
        for finding in _check_scopes(me):
            yield finding
        for watch in installation.watched():
            if not watch.direct:
                yield await _check_channel(api, me, watch)
        avatars = Avatars(api, None)
        if not settings.avatar_url:
            yield await _check_emoji(avatars, me, installation)
        for finding in await _check_blocks(api, draw_all(installation.flock(), avatars, me.user)):
            yield finding


def _check_scopes(me: Identity) -> list[Finding]:
    if me.scopes is None:
        fix = f"Under OAuth & Permissions, the bot token should have: {', '.join(SCOPES)}."
        return [Finding("Slack did not list the app's scopes.", fix, optional=True)]
    add = "Add it to the bot token's scopes under OAuth & Permissions, and reinstall the app."
    # An app without a needed scope was not made from the manifest, and Slack does not tell what else it lacks.
    paste = "Paste the manifest that `crows setup slack` prints on the app's App Manifest page, and reinstall the app."
    findings = [
        Finding(f"The scope {name} is missing. Its use: {s.reason}.", add if s.optional else paste, s.optional)
        for name, s in missing_scopes(me.scopes).items()
    ]
    return findings or [Finding("The app has every scope.")]


async def _check_channel(api: Api, me: Identity, watch: Watch) -> Finding:
    name, invite = f"#{watch.name or watch.channel}", f"Type `/invite @{me.name}` there."
    try:
        about = (await api.call("conversations.info", {"channel": watch.channel}, patient=True))["channel"]
    except Refused as error:
        return Finding(f"The app cannot see {name} ({error.code}).", f"If the channel still exists: {invite}")
    if about.get("is_archived"):
        return Finding(f"{name} is archived.", "Unarchive it if its work should go on.", optional=True)
    if not about.get("is_member"):
        return Finding(f"The app is not in {name}.", invite)
    if bar := bar_on(about):
        return Finding(f"The app may not post in {name}.", f"{bar}.")
    return Finding(f"The app is in {name}.")


async def _check_blocks(api: Api, samples: dict[str, Json]) -> list[Finding]:
    findings: list[Finding] = []
    for name, arguments in samples.items():
        try:
            await api.call("blocks.validate", arguments, seconds=_VALIDATE_SECONDS)
        except (TryLater, Refused) as error:
            if not (isinstance(error, Refused) and error.code in _INVALID):
                fix = "Hand over a short list, and see that its board appears."
                return [*findings, Finding(f"{error}, so the layout of posts was not checked.", fix, optional=True)]
            faults = [f"{one.get('pointer')}: {one.get('message')}" for one in error.details if isinstance(one, dict)]
            text = f"Slack refuses the layout of {name} ({'; '.join(faults[:3]) or error.code})."
            findings.append(Finding(text, "Update crows. If this stays, report this line as a bug."))
    return findings or [Finding(f"Slack accepts the layout of {', '.join(samples)}.")]


async def _check_emoji(avatars: Avatars, me: Identity, installation: Installation) -> Finding:
    try:
        await avatars.load()
    except TryLater as error:
        return Finding(f"{error}, so the crows' pictures were not checked.", "Try again later.", optional=True)
    missing = [name for name in map(custom_emoji, installation.flock()) if name not in avatars.uploaded]
    if not missing:
        return Finding("Every crow has its own picture.")
    try:
        where = f"from {export_avatars(installation)}"  # again, since crows hatch after set-up
    except OSError:
        where = "that `crows setup slack` exports"
    fix = f"Upload the pictures {where} at {me.url}/customize/emoji, each under its file's name."
    return Finding(f"These custom emoji were not found: {', '.join(missing)}.", fix, optional=True)
