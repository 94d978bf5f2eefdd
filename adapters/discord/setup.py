"""`crows setup discord`: from nothing to a checked token, a server and an owner."""

import re

import discord

from adapters.discord.application import PORTAL, check_portal, signed_in
from adapters.discord.permissions import OPTIONAL, REQUIRED, invite_link
from adapters.discord.settings import read_settings
from crows.port import CrowsError, Enrolment, Wizard

MAKE_IT = f"""\
One Discord application serves the whole flock, and it needs no public address.
1. Open {PORTAL}, choose New Application, and name it crows.
2. On its Bot page, turn on Message Content Intent, and save.
3. On the same page, choose Reset Token, and copy the token."""


async def set_up(wizard: Wizard) -> Enrolment:
    wizard.say(MAKE_IT)
    token = _kept_token(wizard) or _ask_token(wizard)
    while True:
        try:
            async with signed_in(token) as client:
                application = await _check_application(wizard, client)
                servers = await _choose_servers(wizard, client, application)
                owner = await _choose_owner(wizard, application, servers)
        except discord.LoginFailure:
            wizard.say("Discord refused that token. It is the one on the Bot page, not the client secret.")
            token = _ask_token(wizard)
        else:
            return Enrolment({"token": token, "servers": [str(server.id) for server in servers]}, owner)


def _kept_token(wizard: Wizard) -> str | None:
    try:
        token = read_settings(wizard).token.get_secret_value()
    except CrowsError:
        return None
    keep = wizard.ask("A bot token is already set. Keep it?", default="yes")
    return token if keep.strip().lower().startswith("y") else None


def _ask_token(wizard: Wizard) -> str:
    while True:
        token = wizard.ask("Bot token", secret=True).strip().strip("\"'").removeprefix("Bot ")
        if re.fullmatch(r"[!-~]+", token):
            return token
        wizard.say("That holds a character that no token has. Copy it again.")


async def _check_application(wizard: Wizard, client: discord.Client) -> discord.AppInfo:
    while True:
        application = await client.application_info()
        faults = [finding for finding in check_portal(application) if finding.fix]
        if not faults:
            wizard.say(f"The token works, for the application {application.name}.")
            return application
        for fault in faults:
            wizard.say(f"{fault.text}. {fault.fix}")
        wizard.ask("Press Enter when that is done", default="done")


async def _choose_servers(wizard: Wizard, client: discord.Client, application: discord.AppInfo) -> list[discord.Guild]:
    extras = "\n".join(f"  {need.label}: {need.reason}." for need in OPTIONAL)
    wizard.say(
        f"Invite the bot to your server. This link asks for the least that it needs:\n"
        f"  {invite_link(application.id, REQUIRED)}\n"
        f"These permissions are optional.\n{extras}\nThis link asks for those too:\n"
        f"  {invite_link(application.id, REQUIRED + OPTIONAL)}"
    )
    while not (servers := [server async for server in client.fetch_guilds(limit=None)]):
        wizard.ask("The bot is in no server yet. Press Enter once you have invited it", default="done")
    if len(servers) > 1:
        servers = _pick(wizard, servers)
    wizard.say(f"crows will serve {', '.join(server.name for server in servers)}, and no server that it joins later.")
    return servers


def _pick(wizard: Wizard, servers: list[discord.Guild]) -> list[discord.Guild]:
    numbered = {str(number): server for number, server in enumerate(servers, 1)}
    wizard.say("\n".join(f"{number}. {server.name} ({server.id})" for number, server in numbered.items()))
    while True:
        picked = dict.fromkeys(wizard.ask("Which servers should crows serve? Their numbers").replace(",", " ").split())
        if picked and picked.keys() <= numbered.keys():
            return [numbered[number] for number in picked]
        wizard.say(f"Give numbers from 1 to {len(servers)}.")


async def _choose_owner(wizard: Wizard, application: discord.AppInfo, servers: list[discord.Guild]) -> str:
    # A team's application is owned by a made-up user, who is in no server.
    maker = application.team.owner_id if application.team else application.owner.id
    wizard.say(
        "The owner grants tools and lifts limits. By default that is whoever owns the application. For anyone else, "
        "turn on Settings > Advanced > Developer Mode, right-click their name, and choose Copy User ID."
    )
    while True:
        answer = wizard.ask("The owner's user id", default=str(maker or "")).strip()
        for server in servers if re.fullmatch(r"[0-9]{1,19}", answer) else ():
            try:
                member = await server.fetch_member(int(answer))
            except discord.NotFound:
                continue
            if not member.bot:
                wizard.say(f"The owner is {member.display_name}.")
                return str(member.id)
        wizard.say("No person in the server has that id. It is a long number, not a name.")
