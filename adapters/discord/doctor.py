"""The Discord part of `crows doctor`. It only reads."""

from collections.abc import AsyncIterator

import discord

from adapters.discord.application import check_portal, signed_in
from adapters.discord.faults import LET_IT_IN, NEW_TOKEN, attempt
from adapters.discord.history import PAGE
from adapters.discord.permissions import OPTIONAL, REQUIRED, held_in, invite_link
from adapters.discord.resends import once
from adapters.discord.servers import served
from adapters.discord.settings import DiscordSettings
from adapters.discord.survey import LET_IT_POST, find_self, names_of, survey
from crows.port import CrowsError, Finding, Installation, TryLater, Undeliverable, Watch

_HISTORY_SECONDS = 10


async def examine(installation: Installation, settings: DiscordSettings) -> list[Finding]:
    findings = []
    try:
        async with signed_in(settings.token.get_secret_value()) as client:
            async for finding in _examine(client, installation, settings):
                findings.append(finding)
    except discord.LoginFailure:
        findings.append(Finding("Discord refused the bot token", NEW_TOKEN))
    except CrowsError as error:
        findings.append(Finding("The check of Discord did not finish", str(error)))
    return findings


async def _examine(
    client: discord.Client, installation: Installation, settings: DiscordSettings
) -> AsyncIterator[Finding]:
    assert client.user is not None and client.application is not None
    yield Finding(f"The bot token works, for {client.user.name}")
    for finding in check_portal(client.application):
        yield finding

    invite = f"Invite it with {invite_link(client.application.id, REQUIRED)}"
    present = {server.id: server.name async for server in client.fetch_guilds(limit=None)}
    wanted = served(installation, settings.servers) or present.keys()
    if not wanted:
        yield Finding("The bot is in no server", invite)
    for server in sorted(wanted - present.keys()):
        yield Finding(f"The bot is not in server {server}", f"{invite} or correct discord.servers.")
    for server in sorted(present.keys() - wanted):
        yield Finding(f"{present[server]} is not served", f"To serve it, add {server} to discord.servers.", True)

    selves = {}
    for server in sorted(present.keys() & wanted):
        selves[server] = me = await find_self(client, server)
        for finding in (*_check_server(me), *await _check_channels(me, installation)):
            yield finding
    for watch in installation.watched():
        if not watch.direct:
            for finding in await _check_nest(client, watch, selves):
                yield finding


def _check_server(me: discord.Member) -> list[Finding]:
    """Even a needed permission is optional here, because a channel's own settings can give it."""
    fix = f"In {me.guild.name}, add it to the bot's role under Server Settings > Roles."
    return [Finding(f"The bot is in {me.guild.name}")] + [
        Finding(f"The bot's role lacks {need.label} ({need.reason})", fix, optional=True)
        for need in REQUIRED + OPTIONAL
        if not getattr(me.guild_permissions, need.flag)
    ]


async def _check_channels(me: discord.Member, installation: Installation) -> list[Finding]:
    """Many a channel is read-only on purpose, so only a nest among them, or having no other, is a fault."""
    try:
        async with attempt():
            found = await survey(me, installation)
    except (TryLater, Undeliverable) as error:
        return [Finding(f"The channels of {me.guild.name} could not be listed", str(error), optional=True)]
    findings = []
    if found.barred:
        nests = {watch.channel for watch in installation.watched()}
        optional = not any(str(channel.id) in nests for channel in found.barred)
        findings.append(Finding(f"The bot sees {names_of(found.barred)}, but cannot post there", LET_IT_POST, optional))
    if found.open:
        return [*findings, Finding(f"The bot can post in {names_of(found.open)}")]
    return [*findings, Finding(f"The bot cannot post in any text channel of {me.guild.name}", LET_IT_POST)]


async def _check_nest(client: discord.Client, watch: Watch, selves: dict[int, discord.Member]) -> list[Finding]:
    name = f"#{watch.name or watch.channel}"
    try:
        found = await client.fetch_channel(int(watch.channel))
        me = selves.get(found.guild.id) if isinstance(found, discord.abc.GuildChannel | discord.Thread) else None
        if me is None:
            return [Finding(f"{name} is in a server that is not served", "Name that server in discord.servers.")]
        # Fetched again through the server, because only that knows the roles.
        channel = await me.guild.fetch_channel(found.parent_id if isinstance(found, discord.Thread) else found.id)
    except discord.NotFound:
        return [Finding(f"{name} was deleted", "Give any unfinished list again in another channel.", optional=True)]
    except discord.Forbidden:
        return [Finding(f"The bot cannot see {name}", LET_IT_IN)]
    assert not isinstance(channel, discord.Thread)
    held = held_in(channel, me)
    lacking = [
        Finding(
            f"The bot lacks {need.label} in {name} ({need.reason})",
            f"Allow it for the bot's role under Edit Channel > Permissions of #{channel.name}.",
        )
        for need in REQUIRED
        if not getattr(held, need.flag) and (isinstance(found, discord.TextChannel) or "create" not in need.flag)
    ]
    return (lacking or [Finding(f"{name} has every permission")]) + await _check_history(found, name)


async def _check_history(room: object, name: str) -> list[Finding]:
    """Missed messages are read this way, and nothing outward starts in a nest until they have been."""
    try:
        with once():
            async with attempt(_HISTORY_SECONDS):
                if isinstance(room, discord.abc.Messageable):
                    await anext(room.history(limit=PAGE), None)
    except Undeliverable:  # for want of a permission, which has its own line
        pass
    except TryLater as error:
        fix = (
            "Try again. If it stays at HTTP 500, delete other apps' framed messages (Container components) there,"
            " which are reported to cause that, or use another channel."
        )
        return [Finding(f"The messages of {name} cannot be listed, so outward actions wait there. {error}", fix)]
    return []
