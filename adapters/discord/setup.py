"""`crows setup discord`: from nothing to a checked token, a server in which the bot can post, and an owner."""

import re

import discord

from adapters.discord.application import PORTAL, check_portal, signed_in
from adapters.discord.faults import attempt
from adapters.discord.permissions import OPTIONAL, REQUIRED, invite_link
from adapters.discord.settings import read_settings
from adapters.discord.survey import LET_IT_POST, find_self, names_of, survey
from crows.port import CrowsError, Enrolment, TryLater, Undeliverable, Wizard

OPTIONAL_SECONDS = 10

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
                await _give_icon(wizard, client.user, application)
                servers = await _choose_servers(wizard, client, application)
                for server in servers:
                    await _check_posting(wizard, client, server)
                owner = await _choose_owner(wizard, application, servers)
                _advise_privacy(wizard, application)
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


async def _give_icon(wizard: Wizard, bot: discord.ClientUser | None, application: discord.AppInfo) -> None:
    """The application's icon shows beside `/crows`, and the bot's picture in DMs. Neither is ever replaced."""
    crow = wizard.flock()[0]
    try:
        async with attempt(OPTIONAL_SECONDS):
            if application.icon is None:
                await application.edit(icon=wizard.avatar(crow))
                wizard.say(f"The application had no icon, so it now has {crow.name}'s picture.")
            if bot is not None and bot.avatar is None:
                await bot.edit(username=bot.name, avatar=wizard.avatar(crow))  # Discord's schema requires the name
    except (TryLater, Undeliverable) as error:
        wizard.say(f"The bot's picture was not set. You can add one at {PORTAL}/{application.id}/information. {error}")


async def _check_posting(wizard: Wizard, client: discord.Client, server: discord.Guild) -> None:
    while True:
        try:
            async with attempt(OPTIONAL_SECONDS):
                found = await survey(await find_self(client, server.id), wizard)
        except (TryLater, Undeliverable) as error:
            wizard.say(f"Where the bot can post in {server.name} is unknown, until `crows doctor` tells. {error}")
            return
        if found.barred:
            wizard.say(f"The bot can see {names_of(found.barred)}, but cannot post there.")
        if found.open:
            wizard.say(f"In {server.name}, the bot can post in {names_of(found.open)}.")
            return
        wizard.say(f"The bot cannot post in any text channel of {server.name}. {LET_IT_POST}")
        if wizard.ask("Press Enter when that is done, or type skip", default="done").strip().lower() == "skip":
            return


def _advise_privacy(wizard: Wizard, application: discord.AppInfo) -> None:
    """Last, since only the application's owner can invite a private bot."""
    if application.bot_public:
        page = f"{PORTAL}/{application.id}"
        wizard.say(
            "Anybody can add this bot to a server. crows would not serve it, but past 10,000 users in all, Discord "
            "wants a review before the bot may go on reading messages. To prevent that, set Install Link to None at "
            f"{page}/installation, and then turn Public Bot off at {page}/bot."
        )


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
