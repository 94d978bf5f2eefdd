"""The application as its token shows it, over REST alone: a second gateway session would answer commands twice."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from adapters.discord import gateway, resends
from adapters.discord.faults import FAULTS
from crows.port import Finding

PORTAL = "https://discord.com/developers/applications"


@asynccontextmanager
async def signed_in(token: str) -> AsyncIterator[discord.Client]:
    """Raises `discord.LoginFailure` for a refused token, and `CrowsError` for any other fault inside."""
    try:
        async with discord.Client(intents=discord.Intents(guilds=True), http_trace=resends.trace()) as client:
            await gateway.sign_in(client, token)
            yield client
    except FAULTS as error:
        raise gateway.explain(error) from None


def check_portal(application: discord.AppInfo) -> list[Finding]:
    """The settings that only the developer portal can change."""
    flags, page = application.flags, f"{PORTAL}/{application.id}"
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        findings = [Finding("Message Content Intent is on")]
    else:
        findings = [Finding("Message Content Intent is off", f"Turn it on at {page}/bot, and save.")]
    if application.interactions_endpoint_url:
        text = "An Interactions Endpoint URL is set, and it swallows every command and button"
        findings.append(Finding(text, f"Clear it at {page}/information, and save."))
    return findings
