import asyncio
import time

import pytest

from adapters.slack import backfill
from crows.port import OpenCard, Reacted
from tests.adapters.slack.posts import card, post, watch


def heard(core):
    return [gesture.yes if isinstance(gesture, Reacted) else gesture.text for gesture in core.gestures]


async def open_card(stage, core, deadline=0):
    top = await stage.adapter.send(post("The list"))
    asked = await stage.adapter.send(post(card(), thread=top.message))
    core.watches = [watch(threads=(top.message,), cards=(OpenCard(asked.message, top.message, deadline),))]
    return stage.transcript()[-1]


async def restart(stage, core, meanwhile=None):
    await stage.detach()
    if meanwhile:
        await meanwhile()
    await stage.attach(core)


@pytest.mark.parametrize("outage", ["restart", "dropped socket"])
async def test_what_was_said_offline_is_heard_once_and_in_order(stage, core, outage):
    stage.slack.methods.page_size = 2
    asked = await open_card(stage, core)
    old = await stage.say("bo", "lunch?")
    await restart(stage, core)

    async def meanwhile():
        await stage.say("ada", "one", thread=asked.thread)
        await stage.say("ada", "@crows two")
        await stage.say("bo", "three", thread=old, subtype="thread_broadcast")
        await stage.say("bo", "four", thread=old)
        await stage.react("ada", asked, "👍🏾")

    await (restart(stage, core, meanwhile) if outage == "restart" else stage.drop_socket(meanwhile))
    assert heard(core) == ["lunch?", "one", "two", "three", "four", True]
    assert [gesture.place.thread for gesture in core.gestures[1:]] == [asked.thread, None, old, old, asked.thread]
    await restart(stage, core)
    assert heard(core)[6:] == [True]
    assert core.gestures[5] == core.gestures[6]


async def test_what_is_read_back_has_the_key_of_the_live_event(stage, core):
    asked = await open_card(stage, core)
    await stage.say("ada", "hello")
    await stage.react("bo", asked, "👍🏾")
    core.store.clear()
    await restart(stage, core)
    assert core.gestures[:2] == [gesture.model_copy(update={"at": 0}) for gesture in core.gestures[2:]]


async def test_a_no_goes_before_a_yes_of_unknown_time(stage, core):
    asked = await open_card(stage, core)
    await stage.detach()
    await stage.react("ada", asked, "✅")
    await stage.say("ada", "approve A7")
    await stage.react("bo", asked, "❌")
    await stage.attach(core)
    assert heard(core) == [False, "approve A7", True]


async def test_a_failed_look_up_does_not_use_up_a_reaction(stage, core):
    asked = await open_card(stage, core)
    stage.slack.fail("users.info", "internal_error")
    await stage.react("ada", asked, "✅")
    await restart(stage, core)
    first, second = core.gestures
    assert (first.person.guest, second.person.guest, first.key == second.key) == (True, False, False)


async def test_nothing_from_before_the_nest_is_read(stage, core_with):
    core = core_with()
    await stage.say("ada", "private history")
    core.watches = [watch(since=time.time(), threads=("1.2",))]
    await stage.say("ada", "news")
    await stage.attach(core)
    assert heard(core) == ["news"]


async def test_a_core_whose_clock_runs_ahead_misses_nothing(stage, core):
    await stage.command("ada", "status")
    core.watches = [watch(since=time.time() + 86_400)]
    await restart(stage, core, lambda: stage.say("ada", "news"))
    assert heard(core) == ["status", "news"]


async def test_a_live_message_does_not_move_the_cursor_past_a_gap(stage, core_with):
    core = core_with()
    core.watches = [watch()]
    stage.message(await stage.say("ada", "missed")).ts = f"{time.time() - 30:.6f}"
    for _ in range(2):
        stage.slack.fail("conversations.history", "internal_error")
    await stage.attach(core)
    await stage.say("ada", "live")
    await restart(stage, core)
    assert heard(core) == ["live", "missed"]


async def test_a_failing_channel_holds_up_no_other(stage, core_with, caplog):
    core = core_with()
    core.watches = [watch("C0DELETED"), watch()]
    await stage.say("ada", "news")
    await stage.attach(core)
    assert heard(core) == ["news"]
    assert "C0DELETED cannot be read" in caplog.text


@pytest.mark.parametrize("missed", ["a reaction near the deadline", "a message behind a fault"])
async def test_the_patrol_finds_what_no_reconnect_would(stage, core_with, monkeypatch, missed):
    monkeypatch.setattr(backfill, "PATROL_SECONDS", 0.01)
    core, stored = core_with(), asyncio.Queue()
    core.submit = stored.put
    if "reaction" in missed:
        await stage.attach(core)
        asked = await open_card(stage, core, deadline=time.time() + 20)
        stage.message(asked.id).reactions.append(("U0ADA", "white_check_mark"))
    else:
        core.watches = [watch()]
        await stage.say("ada", "news")
        stage.slack.fail("conversations.history", "internal_error")
        await stage.attach(core)
    assert (await asyncio.wait_for(stored.get(), 10)).person.name == "ada"


async def test_a_cursor_that_was_set_while_the_clock_ran_a_year_ahead_does_not_blind_the_nest(stage, core):
    core.watches = [watch()]
    await restart(stage, core)
    core.store[f"cursor:{stage.channel}"] = f'["{time.time() + 365 * 86_400:.6f}", []]'
    await stage.say("ada", "hello")

    await restart(stage, core, lambda: stage.say("ada", "stop"))

    assert heard(core) == ["hello", "stop"]
