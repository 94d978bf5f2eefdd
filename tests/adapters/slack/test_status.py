"""Slack's status line."""

import pytest

from adapters.slack import status
from crows.port import Activity
from tests.adapters.slack.posts import post
from tests.standins.core import FLOCK
from tests.standins.model import Held, deliver

METHOD = "assistant.threads.setStatus"
PICA, QUILL, ROOK = FLOCK


@pytest.fixture
def brisk(monkeypatch):
    monkeypatch.setattr(status, "TICK_SECONDS", 0.005)


async def until_shown(stage, *crows):
    await stage.slack.until(lambda: [line["username"] for line in stage.workspace.statuses.values()] == list(crows))
    return list(stage.workspace.statuses.items())


async def test_a_lists_thread_shows_the_crow_that_is_working_and_then_nothing(nest, brisk):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", held := Held(deliver("Do come.")))
    await nest.give("write the invite", wait=False)

    [(spot, line)] = await until_shown(nest.stage, "Quill")
    held.released.set()
    await nest.settle()

    assert (spot, line["loading_messages"]) == ((nest.stage.channel, nest.board.id), ["Quill is working…"])
    assert line["icon_emoji"] == nest.post("Do come.").avatar
    await until_shown(nest.stage)


async def test_the_line_outlasts_a_reply_and_its_two_minutes_and_passes_to_the_next_crow(
    stage, adapter, brisk, monkeypatch
):
    top = await stage.say("ada", "Rook and Quill?")
    async with adapter.working(Activity(QUILL, stage.channel, None, top)):
        await until_shown(stage, "Quill")
        await adapter.send(post("Half done", thread=top))
        await until_shown(stage, "Quill")
        assert stage.slack.calls.count(METHOD) == 2
        stage.workspace.statuses.clear()
        monkeypatch.setattr(status, "RENEW_SECONDS", 0)
        await until_shown(stage, "Quill")
    async with adapter.working(Activity(ROOK, stage.channel, top, None)):
        await until_shown(stage, "Rook")
        await stage.detach()
    assert stage.workspace.statuses == {}


async def test_quick_turns_cost_no_call(stage, adapter, brisk):
    quick, slow = await stage.say("ada", "one"), await stage.say("ada", "two")
    for crow in FLOCK * 100:
        async with adapter.working(Activity(crow, stage.channel, quick, None)):
            pass
    async with adapter.working(Activity(PICA, stage.channel, slow, None)):
        await until_shown(stage, "Pica")
        assert stage.slack.calls.count(METHOD) == 1


async def test_a_slack_that_has_no_status_line_is_asked_once(stage, adapter, brisk, caplog):
    top = await stage.say("ada", "hello")
    stage.slack.fail(METHOD, "unknown_method")
    for crow in FLOCK:
        async with adapter.working(Activity(crow, stage.channel, top, None)):
            await adapter._status._loop
    assert (stage.slack.calls.count(METHOD), caplog.text) == (1, "")
