import asyncio
import time

import pytest

from adapters.discord import DiscordAdapter, listener
from crows.port import OpenCard, Reacted
from tests.adapters.discord.views import card


def texts(core):
    return [gesture.text for gesture in core.gestures]


async def restart(stage, core):
    await stage.detach()
    await stage.attach(core)


async def test_what_was_said_offline_is_heard_once_in_order_from_every_thread(stage, core, watch):
    watch()
    first, second = await stage.say("ada", "one"), await stage.say("ada", "two")
    await stage.say("ada", "three", first)
    await stage.detach()
    await stage.say("bo", "four", first)
    await stage.say("gus", "@crows five")
    await stage.say("ada", "six", second)
    await stage.say("ada", "seven", first)
    stage.server.rules.archive(second)

    await stage.attach(core)
    await restart(stage, core)

    assert texts(core) == ["one", "two", "three", "four", "five", "six", "seven"]
    assert [gesture.place.thread for gesture in core.gestures[3:]] == [first, None, second, first]
    assert (core.gestures[4].to_app, core.gestures[4].person.guest) == (True, True)


async def test_a_message_read_from_history_is_the_gesture_that_it_was_live(stage, core, watch):
    direct = stage.people["ada"].user.dm_channel
    watch()
    watch(direct, direct=True)
    await stage.say("ada", "ask @bo", await stage.say("ada", "@crows hello"))
    await stage.say_directly("ada", "psst")
    live, core.gestures = core.gestures, []
    core.store.clear()

    await restart(stage, core)

    assert sorted(core.gestures, key=lambda gesture: gesture.key) == live


async def test_a_dropped_socket_loses_nothing_of_several_pages(stage, core, watch):
    watch()

    async def chatter():
        for number in range(205):
            await stage.say("ada", str(number))

    await stage.drop_socket(chatter)
    await stage.say("ada", "205")

    assert texts(core) == [str(number) for number in range(206)]


async def test_nothing_older_than_the_nest_is_read(server, core, watch):
    await server.say("ada", "in a thread", await server.say("ada", "before"))
    watch(since=time.time() + 0.001)
    while time.time() < core.watches[0].since:
        pass
    await server.say("ada", "after")

    await server.attach(core)

    assert texts(core) == ["after"]


async def test_a_clock_that_ran_ahead_hides_nothing(stage, core, watch):
    watch(since=time.time() + 3600)
    top = await stage.say("ada", "one")

    await stage.drop_socket(lambda: stage.say("ada", "two", top))

    assert texts(core) == ["one", "two"]


async def test_reactions_on_a_card_are_found_with_their_live_keys_and_a_no_first(stage, core, post, watch):
    top = await stage.say("ada", "hello")
    await stage.adapter.send(post(card(), thread=top))
    [seen] = stage.transcript()
    watch(threads=(top,), cards=(OpenCard("1", top, 0), OpenCard("2", "3", 0), OpenCard(seen.id, top, 0)))
    await stage.react("ada", seen, "✅")
    live = core.gestures.pop()
    await stage.detach()
    await stage.react("bo", seen, "👎🏽")
    await stage.react("bo", seen, "🎉")
    stage.server.rules.super_reactions[int(seen.id), "✅"].append(stage.people["cy"].id)

    await stage.attach(core)

    assert [(g.person.name, g.yes) for g in core.gestures[1:]] == [("bo", False), ("ada", True), ("cy", True)]
    assert live in core.gestures


async def test_a_failing_channel_holds_up_no_other_and_keeps_its_gap(server, core, watch):
    other = server.guild.create_text_channel("other")
    watch()
    watch(other)
    await server.say("ada", "missed")
    await server.people["bo"].send(other, "elsewhere")
    server.env.inject_error("GET", f"/channels/{server.channel.id}/messages", status=503, times=2)

    await server.attach(core)
    await server.say("ada", "live")
    assert texts(core) == ["elsewhere", "live"]

    await restart(server, core)
    assert texts(core)[2:] == ["missed", "live"]
    assert core.gestures[1].key == core.gestures[3].key


async def test_a_passing_fault_is_tried_again_unprompted(server, core, watch, monkeypatch):
    monkeypatch.setattr(listener, "RETRY_SECONDS", 0.001)
    watch()
    await server.say("ada", "missed")
    server.env.inject_error("GET", "/channels/*/messages", status=503)
    heard = asyncio.Queue()
    core.submit = heard.put

    await server.attach(core)

    assert (await asyncio.wait_for(heard.get(), 5)).text == "missed"


@pytest.mark.parametrize("permission", ["view_channel", "read_message_history"])
async def test_a_gap_is_read_once_the_bot_is_allowed_to(server, core, watch, permission):
    watch()
    await server.deny(permission)
    await server.say("ada", "missed")
    await server.attach(core)
    await server.say("ada", "later")
    core.gestures.clear()

    await server.deny()

    assert texts(core) == ["missed", "later"]


async def test_a_message_that_could_not_be_stored_is_read_again(stage, core, watch):
    async def fail(gesture):
        del core.submit
        raise RuntimeError("disk full")

    watch()
    core.submit = fail
    await stage.say("ada", "one")
    stage.errors.clear()

    await stage.say("ada", "two")

    assert texts(core) == ["one", "two"]


async def test_a_no_goes_before_messages_and_a_yes_after_them(stage, core, post, watch):
    await stage.adapter.send(post(card()))
    [seen] = stage.transcript()
    watch(cards=(OpenCard(seen.id, None, 0),))
    await stage.detach()
    await stage.react("ada", seen, "✅")
    await stage.react("bo", seen, "❌")
    await stage.say("ada", "approve A7")

    await stage.attach(core)

    assert [g.yes if isinstance(g, Reacted) else g.text for g in core.gestures] == [False, "approve A7", True]


async def test_a_failed_look_up_does_not_make_a_guest_of_whoever_was_missed(server, core, watch):
    watch()
    await server.say("ada", "missed")
    server.env.inject_error("GET", "/guilds/*/members/*", status=503)

    await server.attach(core)
    await server.say("ada", "live")

    assert [(g.text, g.person.guest) for g in core.gestures] == [("missed", False), ("live", False)]


async def test_a_missed_stop_is_heard_before_work_can_start(server, core, watch):
    watch()
    await server.say("ada", "@crows stop")
    adapter = DiscordAdapter(core)
    adapter.bot._connection.guild_ready_timeout = 0

    try:
        await adapter.connect()
        assert texts(core) == ["stop"]
    finally:
        await adapter.close()
