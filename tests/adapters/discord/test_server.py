"""What the bot makes in a server: roles and channels."""

from dataclasses import replace

import discord
import pytest
from simcord.backend.access import channel_accessible

from adapters.discord.permissions import REQUIRED, bits
from crows.port import Note, Undeliverable
from tests.standins.core import FLOCK


def roles(stage):
    every = stage.backend.guilds[stage.guild.id].roles.values()
    return [role for role in every if not role.managed and role.id != stage.guild.id]


async def test_each_crow_has_one_powerless_role_whose_mention_is_its_name(stage, core, post):
    await stage.detach()
    core.store.clear()
    await stage.attach(core)
    rook = f"<@&{roles(stage)[2].id}>"

    await stage.say("ada", f"{rook} compare these")
    await stage.adapter.send(post(Note(text=rook)))

    assert [(role.name, f"#{role.color:06x}", role.permissions, role.mentionable) for role in roles(stage)] == [
        (crow.name, crow.colour, 0, True) for crow in FLOCK
    ]
    [said] = core.gestures
    assert (said.text, said.mentions, said.to_app) == ("@Rook compare these", (), False)
    assert stage.transcript()[0].pinged == []


async def test_a_role_that_grants_something_is_left_alone(server, core):
    server.guild.create_role("Rook", permissions=discord.Permissions(kick_members=True))

    await server.attach(core)

    assert [(role.permissions, role.mentionable) for role in roles(server) if role.name == "Rook"] == [
        (2, False),
        (0, True),
    ]


async def test_a_new_crow_gets_its_role_without_a_restart(stage, core, post):
    core.flock = lambda: [*FLOCK, replace(FLOCK[0], name="Magpie")]

    await stage.adapter.send(post(Note(text="hatched")))
    await stage.settle()

    assert [role.name for role in roles(stage)] == ["Pica", "Quill", "Rook", "Magpie"]


async def test_the_least_permissions_are_enough_for_all_but_roles_and_channels(server, core, post):
    server.backend.guilds[server.guild.id].everyone_role.permissions &= ~discord.Permissions(attach_files=True).value
    server.bot_role.permissions = bits(REQUIRED)
    await server.attach(core)
    await server.adapter.send(post(Note(text="hello"), thread=await server.say("ada", "hello")))

    with pytest.raises(Undeliverable, match="lacks Manage Channels"):
        await server.adapter.create_channel("plans", core.gestures[0].place, core.gestures[0].person)
    assert (roles(server), len(server.transcript())) == ([], 1)


@pytest.mark.parametrize("direct", [False, True])
async def test_a_new_channel_takes_posts_and_is_private_if_asked_for_in_private(stage, core, post, direct):
    await (stage.say_directly if direct else stage.say)("ada", "hello")
    [asked] = core.gestures

    place = await stage.adapter.create_channel("#Summer Trip!", asked.place, asked.person)
    await stage.adapter.send(post(Note(text="welcome"), channel=place.channel))

    assert [seen.text for seen in stage.channel_transcript(place.name)] == ["welcome"]
    sees = [channel_accessible(stage.backend, int(place.channel), stage.people[name].id) for name in ("ada", "bo")]
    assert (place.name, sees) == ("summer-trip", [True, not direct])
    with pytest.raises(Undeliverable, match="already exists"):
        await stage.adapter.create_channel("summer-trip", asked.place, asked.person)
