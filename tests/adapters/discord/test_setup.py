from base64 import b64encode

import pytest

from adapters.discord import DiscordAdapter
from adapters.discord.permissions import REQUIRED, bits
from crows.port import NotConfigured
from tests.standins.core import RecordingCore
from tests.standins.discord.server import Fault


async def faults(core):
    return [(finding.text, finding.optional) for finding in await DiscordAdapter.examine(core) if finding.fix]


async def test_set_up_waits_out_each_mistake(server, tmp_path):
    wizard = RecordingCore(tmp_path, "discord", {})
    portal, guilds = server.server.rules.application, dict(server.backend.guilds)
    flags, portal["flags"] = portal["flags"], 0
    server.backend.guilds.clear()
    steps = iter(
        [
            lambda: "tökén",
            lambda: "wrong",
            lambda: f" {server.server.token}\n",
            lambda: portal.update(flags=flags),
            lambda: server.backend.guilds.update(guilds),
            lambda: "ada",
            lambda: "",
        ]
    )
    wizard.ask = lambda question, secret=False, default="": next(steps)() or default

    enrolment = await DiscordAdapter.set_up(wizard)

    assert enrolment.settings == {"token": server.server.token, "servers": [str(server.guild.id)]}
    assert enrolment.owner == server.id_of("ada")
    said = "\n".join(wizard.said)
    assert f"client_id={server.backend.application_id}&scope=bot+applications.commands&permissions=309774584896" in said
    assert all(words in said for words in ("refused that token", "Intent is off", "Manage Roles", "Manage Channels"))
    assert server.server.token not in said and server.server.gateway.sessions == 0


async def test_set_up_again_keeps_the_token_and_asks_which_server(server, core):
    server.env.create_guild("Another")
    core.answers = ["", "3", "1", server.id_of("bo")]

    enrolment = await DiscordAdapter.set_up(core)

    assert (enrolment.settings["servers"], enrolment.owner) == ([str(server.guild.id)], server.id_of("bo"))


async def test_the_doctor_only_reads_and_finds_a_sound_installation_sound(stage, core, watch):
    watch()
    before = len(stage.backend.http_requests)

    assert await faults(core) == []
    assert {request.method for request in stage.backend.http_requests[before:]} == {"GET"}
    assert stage.server.gateway.sessions == 1


async def test_the_doctor_names_each_fault(server, tmp_path, watch, core):
    server.server.rules.application |= {"flags": 0, "interactions_endpoint_url": "https://example.com"}
    server.bot_role.permissions = bits(REQUIRED)
    await server.deny("manage_webhooks", "add_reactions")
    watch()
    watch(gone := server.guild.create_text_channel("gone"), name="gone")
    server.backend.delete_channel(gone.id)
    server.env.create_guild("Another")
    core.store["discord.servers"] = f"[{server.guild.id}, 5]"

    assert [(text.partition(" (")[0], optional) for text, optional in await faults(core)] == [
        ("Message Content Intent is off", False),
        ("An Interactions Endpoint URL is set, and it swallows every command and button", False),
        ("The bot is not in server 5", False),
        ("Another is not served", True),
        ("The bot's role lacks Manage Roles", True),
        ("The bot's role lacks Manage Channels", True),
        ("The bot lacks Manage Webhooks in #general", False),
        ("The bot lacks Add Reactions in #general", False),
        ("#gone was deleted", True),
    ]


async def test_the_doctor_reports_lost_access_an_outage_and_a_refused_token(server, core, watch):
    watch()
    server.guild.create_text_channel("work")
    await server.close_channel()
    assert await faults(core) == [("The bot cannot see #general", False)]

    server.env.inject_error("GET", "/users/@me/guilds", status=503)
    assert await faults(core) == [("The check of Discord did not finish", False)]

    server.server.token = "another"
    assert await faults(core) == [("Discord refused the bot token", False)]


async def test_the_doctor_raises_only_where_there_is_no_token(tmp_path):
    assert await faults(RecordingCore(tmp_path, "discord", {"token": "t", "servers": ["Home"]}))
    with pytest.raises(NotConfigured):
        await faults(RecordingCore(tmp_path, "discord", {}))


async def set_up(core, *answers):
    core.answers, core.said = ["", *answers, ""], []
    await DiscordAdapter.set_up(core)
    assert core.answers == []
    return "\n".join(core.said)


async def test_set_up_gives_an_icon_once_and_advises_against_a_public_bot(server, core):
    rules = server.server.rules

    assert "turn Public Bot off" in await set_up(core)
    picture = f"data:image/png;base64,{b64encode(core.avatar(core.flock()[0])).decode()}"
    assert rules.pictures == {"icon": picture, "avatar": picture}

    rules.pictures.clear()
    rules.application["bot_public"] = False
    assert "Public Bot" not in await set_up(core) and "icon" not in rules.pictures


async def test_set_up_ends_well_without_an_icon_or_a_list_of_channels(server, core):
    server.env.inject_error("GET", "/guilds/*/channels", status=503)
    server.server.faults.append(Fault(503, path="/applications/@me", method="PATCH"))

    said = await set_up(core)

    assert "picture was not set" in said and "Where the bot can post in Home is unknown" in said


async def test_set_up_waits_until_the_bot_can_post_somewhere_unless_told_to_skip(server, core):
    await server.deny("send_messages", "manage_webhooks")
    assert (await set_up(core, "", "skip")).count("cannot post in any text channel of Home") == 2

    server.guild.create_text_channel("work")
    said = await set_up(core)
    assert "can see #general, but cannot post there" in said and "can post in #work." in said


async def test_the_doctor_names_the_channels_that_the_bot_sees_and_cannot_post_in(server, core, watch):
    barred = "The bot sees #general, but cannot post there"
    await server.deny("send_messages", "manage_webhooks")
    assert await faults(core) == [(barred, True), ("The bot cannot post in any text channel of Home", False)]

    server.guild.create_text_channel("work")
    assert await faults(core) == [(barred, True)]

    watch()
    assert (barred, False) in await faults(core)
