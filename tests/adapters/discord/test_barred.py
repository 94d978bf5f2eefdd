"""Channels that the bot can see, and in which it lacks some of what it needs to post."""

import time

import pytest

from crows.port import Commanded, Handed, Note, OpenCard, Person, Place, Pressed, Reacted, Retracted, Said, Unreachable
from tests.adapters.discord.test_uploads import SHEET
from tests.adapters.discord.views import card
from tests.stages.stage import Received
from tests.standins.core import FLOCK
from tests.standins.model import say, send_mail

HELLO = Note(text="hello")
LIST = "- write the invite\n- plan the week"
SILENCED = ("send_messages", "send_messages_in_threads", "manage_webhooks")
FAR_OFF = "2999-01-01T00:00:00+00:00"


def close_dms(stage, person):
    direct = stage.backend.get_dm_channel(stage.people[person].id)
    stage.env.inject_error("POST", f"/channels/{direct.id}/messages", status=403, code=50007, times=None)


@pytest.mark.parametrize("way", ["give", "say"])
@pytest.mark.parametrize("why", ["Send Messages", "timed out"])
async def test_a_list_where_the_bot_may_not_post_costs_nothing_until_it_may(nest, way, why):
    stage = nest.stage
    await (stage.time_out(FAR_OFF) if why == "timed out" else stage.deny(*SILENCED))

    await getattr(nest, way)(LIST if way == "give" else f"@crows\n{LIST}", by="bo")

    told = "\n".join(stage.told("bo"))
    assert why in told and "Got it" not in told
    assert (nest.model.calls, nest.transcript) == ([], [])
    await stage.time_out(None)
    await stage.deny()
    await nest.command("status", by="bo")
    assert nest.states == ["done", "done"] and nest.report


async def test_a_refusal_that_the_permissions_did_not_foretell_is_told_in_private_too(nest):
    stage = nest.stage
    for path in (f"/channels/{stage.channel.id}/messages", "*/webhooks"):
        stage.env.inject_error("POST", path, status=403, code=50013, times=None)

    await nest.give(LIST, by="bo")

    assert "Send Messages" in nest.told("bo") and stage.direct_transcript("bo") == []
    assert (nest.model.calls, nest.transcript) == ([], [])


@pytest.mark.parametrize(
    "denied",
    [
        ("send_messages", "send_messages_in_threads"),
        ("manage_webhooks",),
        ("create_public_threads",),
        ("manage_webhooks", "send_messages_in_threads"),
        ("manage_webhooks", "read_message_history", "add_reactions"),
    ],
    ids=" ".join,
)
async def test_a_list_with_a_card_is_worked_wherever_some_way_to_post_is_left(nest, denied):
    await nest.stage.deny(*denied)
    nest.model.sortings = {1: {"owner": "Rook"}, 2: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()

    await nest.give("- write the invite\n- email Sam")
    await nest.press(nest.card("A1"), "Approve")

    assert (nest.states, nest.smtp.recipients) == (["done", "done"], ["sam@example.com"])
    assert nest.posts(by="Rook") and nest.card("A1").buttons == [] and nest.card("A1").pinged == ["ada"]
    assert {str(thread.id) for thread in nest.stage.channel.threads} == {s.thread for s in nest.transcript} - {None}


async def test_every_kind_of_gesture_says_which_permission_is_missing(stage, core, post):
    await stage.deny("manage_webhooks")
    await stage.adapter.send(post(card()))
    [seen] = stage.transcript()
    await stage.deny(*SILENCED)

    await stage.give("ada", "call Sam")
    await stage.command("ada", "status")
    await stage.press("ada", seen, "Approve")
    await stage.react("ada", seen, "✅")
    await stage.delete("ada", await stage.say("ada", "@crows hello"))
    await stage.say_directly("ada", "hello")

    *barred, direct = core.gestures
    assert [type(gesture) for gesture in barred] == [Handed, Commanded, Pressed, Reacted, Said, Retracted]
    assert all("lacks Send Messages there" in gesture.barred for gesture in barred) and not direct.barred
    for sending in (stage.adapter.send(post(HELLO)), stage.adapter.send_file(post(HELLO), SHEET)):
        with pytest.raises(Unreachable, match="Send Messages"):
            await sending


async def test_where_only_threads_are_open_a_message_is_answered_and_a_command_is_barred(stage, core, post):
    await stage.deny("send_messages", "manage_webhooks")

    asked = await stage.say("ada", "@crows why?")
    await stage.command("ada", "status")
    await stage.adapter.send(post(HELLO, thread=asked))

    assert [bool(gesture.barred) for gesture in core.gestures] == [False, True]
    assert [seen.thread for seen in stage.transcript()] == [asked]


async def test_a_forum_post_needs_only_the_permission_for_threads(stage, core):
    stage.channel = stage.guild.create_forum_channel("help")
    room = stage.backend.create_thread(stage.channel.id, "a post", stage.people["ada"].id).id

    for denied in ("send_messages", "send_messages_in_threads"):
        await stage.deny(denied, "manage_webhooks")
        await stage._write("ada", room, "@crows why?")

    assert [gesture.barred.partition(" there")[0] for gesture in core.gestures] == [
        "",
        "The bot lacks Send Messages in Threads",
    ]


async def test_a_question_in_a_locked_forum_post_costs_nothing_until_it_is_unlocked(nest):
    stage = nest.stage
    room = stage.backend.create_thread(stage.guild.create_forum_channel("help").id, "a post", stage.people["ada"].id).id
    stage.server.rules.archive(room, archived=False, locked=True)

    await stage._write("ada", room, "@crows why?")
    await nest.settle()
    assert ("locked" in nest.told(), nest.model.calls) == (True, [])

    stage.server.rules.archive(room, archived=False)
    nest.model.queue("Pica", say("Because."))
    await stage._write("ada", room, "@crows why?")
    await nest.settle()
    assert [seen for seen in stage.channel_transcript("help") if "Because." in seen.text]


async def test_one_webhook_that_is_left_serves_every_crow_and_their_files(stage, core, post):
    await stage.adapter.send(post(HELLO))
    await stage.deny(*SILENCED)

    asked = await stage.say("ada", "@crows why?")
    receipt = await stage.adapter.send(post(HELLO, FLOCK[1], thread=asked))
    await stage.adapter.edit(receipt.message, post(Note(text="edited"), FLOCK[1], thread=asked))
    await stage.adapter.send_file(post(HELLO, FLOCK[2]), SHEET)
    await stage.deny()
    await stage.adapter.send(post(HELLO, FLOCK[1]))

    pica, borrowed, own = stage.transcript()
    assert not core.gestures[0].barred and stage.received() == [Received(SHEET.name, SHEET.data, "Rook")]
    assert (pica.speaker, borrowed.speaker, borrowed.text, own.speaker) == ("Pica", "Quill", "edited", "Quill")
    assert len({pica.avatar, own.avatar} - {""}) == 2


async def test_a_card_that_went_to_the_channel_for_want_of_a_thread_is_found_edited_and_read(stage, core, post, watch):
    top = await stage.say("ada", "hello")
    stage.env.inject_error("POST", "*/threads", status=400, code=160006)
    receipt = await stage.adapter.send(sent := post(card(), thread=top))
    await stage.say("ada", "now there is a thread", top)
    watch(since=time.time(), cards=(OpenCard(receipt.message, top, 0),))
    await stage.detach()
    await stage.react("bo", stage.transcript()[0], "❌")

    await stage.attach(core)
    await stage.adapter.edit(receipt.message, post(card(status="Rejected"), thread=top, key=sent.key))

    [seen] = stage.transcript()
    assert (seen.thread, "Rejected" in seen.text, await stage.adapter.find(sent)) == (None, True, receipt)
    assert (core.gestures[-1].message, core.gestures[-1].yes) == (seen.id, False)


async def test_a_person_is_told_in_the_channel_after_a_command_and_otherwise_by_dm(stage, core):
    await stage.deny(*SILENCED)
    core.reply = "Nothing is open."
    await stage.command("ada", "status")
    await stage.command("bo", "status")
    place = Place(platform="discord", channel=str(stage.channel.id))

    async def tell(name):
        await stage.adapter.tell(place, Person(id=stage.id_of(name), name=name), "I cannot post.")

    await tell("ada")
    stage.env.inject_error("POST", "/webhooks/*", status=401, code=50027)  # its token has run out
    await tell("bo")
    await tell("cy")
    close_dms(stage, "gus")
    with pytest.raises(Unreachable, match="no DMs"):
        await tell("gus")

    assert [stage.told(name)[-1] for name in ("ada", "bo", "cy")] == ["I cannot post."] * 3
    assert [len(stage.direct_transcript(name)) for name in ("ada", "bo", "cy")] == [0, 1, 1]


async def test_with_dms_closed_a_message_is_answered_after_a_command_or_else_with_a_sign(stage, core):
    await stage.deny(*SILENCED)
    core.reply = "I cannot post."
    await stage.command("ada", "status")
    close_dms(stage, "ada")
    close_dms(stage, "bo")

    asked = [await stage.say(name, "@crows hello") for name in ("ada", "bo")]

    assert (stage.told("ada"), stage.told("bo")) == (["I cannot post."] * 2, [])
    assert [[one.emoji for one in stage.stored(message).reactions] for message in asked] == [[], ["🔇"]]
