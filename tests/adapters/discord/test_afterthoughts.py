"""Edits, deletions, first DMs that were missed, and what other apps post."""

import time

import pytest

from adapters.discord.commands import MENU
from adapters.discord.directs import FIRST_SESSION
from crows.port import Retracted

LIST = "- write the invite\n- plan the week"
PREVIEW = {"type": "link", "url": "https://example.com", "title": "Example"}


async def test_a_mention_that_is_edited_in_is_heard_once(nest):
    stage = nest.stage
    await nest.command("nest grant send_mail")
    message = await nest.say("what is the capital of France?")

    for text in ("what is the capital of Frnace?", "@Rook what is the capital of Frnace?", "@crows Rook: of France?"):
        await stage.edit("ada", message, text)
        stage.server.rules.add_preview(stage.stored(message), PREVIEW)
        await stage.settle()
        await nest.restart()

    assert [seen.thread for seen in nest.posts(by="Rook")] == [message]


async def test_editing_a_message_that_called_on_the_flock_starts_nothing(nest):
    message = await nest.say(f"@crows\n{LIST}")
    before = nest.transcript, nest.stage.told("ada")

    await nest.stage.edit("ada", message, f"@crows\n{LIST}\n- buy milk")
    await nest.settle()

    assert (nest.transcript, nest.stage.told("ada")) == before and len(nest.states) == 2


@pytest.mark.parametrize("edited", [None, "2020-01-01T00:00:00+00:00"])
async def test_a_preview_or_a_pin_does_not_bring_up_an_old_message(server, core, edited):
    old = server.stored(await server.say("ada", "@crows see https://example.com"))
    old.edited_timestamp = edited
    await server.attach(core)

    server.server.rules.add_preview(old, PREVIEW)
    await server.settle()

    assert core.gestures == []


async def test_deleted_messages_are_retracted_singly_or_in_bulk(stage, core):
    top = await stage.say("ada", "hello")
    one, two, three = [await stage.say("ada", "@crows why?", top) for _ in range(3)]
    direct = await stage.say_directly("ada", "why?")

    await stage.delete("ada", one)
    stage.backend.bulk_delete_messages(int(top), [int(two), int(three)])
    await stage.settle()
    await stage.delete("ada", direct)

    asked, retracted = core.gestures[1:5], core.gestures[5:]
    assert [(type(g), g.message, g.place) for g in retracted] == [(Retracted, g.message, g.place) for g in asked]
    assert len({gesture.key for gesture in core.gestures}) == 9


async def test_a_first_dm_during_a_restart_is_heard_once_as_soon_as_discord_allows(stage, core):
    await stage.detach()
    await stage.say_directly("ada", "from the application's owner")
    await stage.say_directly("bo", "from somebody else")

    await stage.attach(core)
    assert [gesture.text for gesture in core.gestures] == ["from the application's owner"]
    await stage.say_directly("bo", "hello?")
    await stage.detach()
    await stage.attach(core)
    await stage.say_directly("bo", "thanks")

    assert [gesture.text for gesture in core.gestures[1:]] == ["from somebody else", "hello?", "thanks"]


async def test_a_dm_from_before_the_installation_is_left_alone(server, core):
    await server.say_directly("ada", "an earlier installation's list")
    core.store[FIRST_SESSION] = str(time.time() + 1)
    await server.attach(core)

    await server.say_directly("ada", "hello")

    assert [gesture.text for gesture in core.gestures] == ["hello"]


def text(content):
    return {"type": 10, "content": content}


@pytest.mark.parametrize(
    "message",
    [
        {"embeds": [{"type": "rich", "title": "Sprint 12", "description": LIST, "footer": {"text": "Tracker"}}]},
        {"embeds": [{"type": "rich", "fields": [{"name": "To do", "value": LIST}]}]},
        {"embeds": [{"type": "rich", "fields": [{"name": "\u200b", "value": line} for line in LIST.split("\n")]}]},
        {"components": [{"type": 17, "components": [text("## Sprint 12"), text(LIST)]}], "flags": 1 << 15},
    ],
)
async def test_the_context_menu_reads_another_apps_list(nest, message):
    stage = nest.stage
    tracker = stage.guild.add_member(stage.env.create_user("tracker", bot=True))
    posted = stage.backend.create_message(stage.channel.id, tracker.id, **message)

    await stage.people["bo"].context_menu(stage.channel, MENU, stage.handle(posted.id))
    await nest.settle()

    assert [nest.item(n + 1).title for n in range(len(nest.states))] == ["write the invite", "plan the week"]
