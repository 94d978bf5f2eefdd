"""Edits, deletions, and words that come by a side door."""

import asyncio

import pytest

from crows.port import Handed, Retracted, Said
from tests.adapters.slack.posts import watch
from tests.adapters.slack.test_backfill import restart
from tests.standins.model import say


async def test_a_mention_that_is_edited_in_is_heard_once(stage, core):
    stage.workspace.events.add("app_mention")
    thread = await stage.say("bo", "plans?")
    message = await stage.say("ada", "what is on", thread)
    for text in ("what is on today", "@crows what is on today", "@crows what is on today?"):
        await stage.edit("ada", message, text)
    edited = stage.message(message)
    before, edited.extras["attachments"] = edited.wire(), [{"title": "A preview"}]
    await stage.finish(stage.slack.methods.announce_change(edited, before))
    _, first, second = core.gestures
    assert (second.text, second.to_app, second.message, second.place.thread) == (
        "what is on today",
        True,
        message,
        thread,
    )
    assert second.key == first.key  # so where the core acted on the first, it takes the second for a repeat


async def test_the_flock_answers_an_edited_mention_and_a_missed_first_direct_message_once_each(nest):
    nest.model.queue("Rook", say("Tuesday."), say("Noon."))
    message = await nest.say("which day is best?")
    for text in ("@Rook which day is best?", "which day is best?", "@Rook which day is best, then?"):
        await nest.stage.edit("ada", message, text)
        await nest.settle()
    await nest.kill()
    await nest.stage.say_directly("bo", "@Rook what time is best?")
    await nest.start()
    await nest.restart()
    answers = [seen for seen in (*nest.transcript, *nest.stage.direct_transcript("bo")) if seen.speaker == "Rook"]
    assert [seen.text.splitlines()[0] for seen in answers] == ["Tuesday.", "Noon."]


async def test_a_first_direct_message_during_a_restart_is_heard_once(stage, core_with):
    await stage.say_directly("bo", "from before the first start")
    await stage.attach(core := core_with())
    await restart(stage, core, lambda: stage.say_directly("ada", "hello"))
    await restart(stage, core)
    assert [(said.text, said.place.direct) for said in core.gestures] == [("hello", True)]


async def test_a_first_direct_message_is_not_lost_behind_a_live_one_or_a_fault(stage, core):
    stage.slack.fail("users.conversations", "internal_error")
    await stage.detach()
    await stage.say_directly("ada", "first")
    await stage.say_directly("bo", "mine")
    await stage.attach(core)
    await stage.say_directly("ada", "second")
    core.watches = [watch(stage.direct("ada"), direct=True)]
    await restart(stage, core)
    assert list({said.key: said.text for said in core.gestures}.values()) == ["first", "second", "mine"]


@pytest.mark.parametrize("online", [True, False])
async def test_a_person_who_posts_through_another_app_is_heard_once_but_the_app_is_not(stage, core, online):
    core.watches = [watch()]
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "<@U0CROWS> is 1 < 2?"}}]
    blocks.append({"type": "context", "elements": [{"type": "mrkdwn", "text": "Sent using Relay"}]})

    async def write():
        await stage.say("ada", "New message", bot_id="B0RELAY", app_id="A0RELAY", blocks=blocks)
        await stage.post_as_app("Tracker", "@crows stop")

    await (write() if online else restart(stage, core, write))
    await restart(stage, core)
    assert [(said.person.name, said.text, said.to_app) for said in core.gestures] == [("ada", "is 1 < 2?", True)]


async def test_the_shortcut_reads_the_list_in_another_apps_blocks_and_not_its_notification(stage, core):
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Sprint"}},
        {"type": "section", "text": {"type": "mrkdwn", "text": "• call <@U0BO>\n• pay R&amp;D"}},
        {"type": "actions", "elements": [{"type": "button", "text": {"type": "plain_text", "text": "Open"}}]},
    ]
    message = stage.message(await stage.post_content("Tracker", text="2 tasks", blocks=blocks))
    await stage.finish(stage.slack.shortcut("U0ADA", message))
    assert [(type(gesture), gesture.text) for gesture in core.gestures] == [(Handed, "Sprint\n• call @bo\n• pay R&D")]


@pytest.mark.parametrize("replies", [0, 1])
async def test_a_deleted_message_is_retracted_once_with_or_without_a_tombstone(stage, core, replies):
    question = await stage.say("ada", "@crows what is on?")
    for _ in range(replies):
        await stage.say("bo", "me too", question)
    await stage.delete("ada", question)
    if replies:
        tombstone = stage.message(question)
        await stage.finish(stage.slack.methods.announce_change(tombstone, tombstone.wire()))
    [gone] = [gesture for gesture in core.gestures if not isinstance(gesture, Said)]
    assert (type(gone), gone.message, gone.person.name, gone.place.channel) == (
        Retracted,
        question,
        "ada",
        stage.channel,
    )


async def test_a_question_that_is_deleted_while_its_file_downloads_is_never_heard(stage, core):
    stage.slack.gates["download"] = gate = asyncio.Event()
    message, asked = stage.slack.write(
        "U0ADA", stage.channel, "<@U0CROWS> sum", files=[stage.slack.upload("a.txt", b"1")]
    )
    await stage.delete("ada", message.ts)
    gate.set()
    await stage.finish(*asked)
    assert [type(gesture) for gesture in core.gestures] == [Retracted]
