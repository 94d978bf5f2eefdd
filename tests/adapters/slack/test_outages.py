"""A stop that was said during an outage is heard, whatever else Slack is slow at or refuses."""

import asyncio
import time

import pytest

from adapters.slack import SlackAdapter, answers, backfill, directory, missed, threads, uploads
from adapters.slack import adapter as wiring
from crows.port import Activity, OpenCard, Place, Reacted, Said, Upload
from tests.adapters.slack.posts import card, post, watch
from tests.standins.core import FLOCK
from tests.standins.model import send_mail
from tests.standins.slack.server import Fault
from tests.standins.slack.sockets import PATIENCE

FAULTS = {
    "failing": Fault("internal_error"),
    "limited": Fault("ratelimited", status=429, retry_after=3600),
    "unknown": Fault("unknown_method"),
    "empty": Fault(body='{"ok": true}', content_type="application/json"),
}
HOW = [*FAULTS, "hanging"]


def break_method(stage, method, how):
    if how == "hanging":
        stage.slack.gates[method] = asyncio.Event()
    else:
        stage.slack.outages[method] = FAULTS[how]


def mend(stage):
    stage.slack.outages.clear()
    for gate in stage.slack.gates.values():
        gate.set()


def chatter(stage, count, thread=None):
    for number in range(count):
        stage.slack.write("U0CY", stage.channel, f"chatter {number}", thread)


def said(core):
    return [gesture.text for gesture in core.gestures if isinstance(gesture, Said)]


async def until_heard(core, condition):
    record, stored = core.submit, asyncio.Event()
    core.submit = lambda gesture: stored.set() or record(gesture)
    async with asyncio.timeout(PATIENCE):
        while not condition():
            stored.clear()
            await stored.wait()
    core.submit = record


@pytest.fixture
def hasty(stage, monkeypatch):
    """A hanging call is given up sooner, and the patrol comes round at once."""
    for module, name in [(answers, "READ_SECONDS"), (directory, "SURE_SECONDS"), (threads, "CHECK_SECONDS")]:
        monkeypatch.setattr(module, name, 0.2)
    for module, name in [(missed, "ORDER_SECONDS"), (wiring, "CATCH_UP_SECONDS"), (wiring, "EMOJI_SECONDS")]:
        monkeypatch.setattr(module, name, 0.05)
    monkeypatch.setattr(uploads, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(backfill, "PATROL_SECONDS", 0.05)
    monkeypatch.setattr(backfill, "DOWNLOAD_HEAD_START_SECONDS", 0.01)
    monkeypatch.setattr("adapters.slack.chores._FAREWELL_SECONDS", 0)
    yield
    mend(stage)


async def connect(stage, core):
    """Unlike `stage.attach`, this does not wait for the catching up."""
    adapter = SlackAdapter(core)
    await adapter.connect()
    stage.adapter = adapter
    return adapter


async def go_down_with_a_card(stage, core_with, **settings):
    """Return the core, with nothing heard yet, and the card."""
    await stage.attach(core := core_with())
    top = await stage.adapter.send(post("The list"))
    asked = await stage.adapter.send(post(card(), thread=top.message))
    await stage.detach()
    core = core_with(**settings)
    core.watches = [watch(threads=(top.message,), cards=(OpenCard(asked.message, top.message, 0),))]
    return core, stage.transcript()[-1]


@pytest.mark.parametrize("where", ["at the top level", "in a long thread", "in somebody's old thread"])
async def test_a_stop_is_heard_in_a_busy_nest(nest, where):
    stage, old = nest.stage, await nest.say("lunch?", by="bo")
    await nest.give("write the invite")
    await nest.kill()
    chatter(stage, 250)
    await nest.start()
    await nest.kill()
    thread = {"in a long thread": nest.board.id, "in somebody's old thread": old}.get(where)
    chatter(stage, 250 * (thread != old), thread)
    stage.slack.methods.page_size = 100
    for message in stage.workspace.messages:
        if message.thread == nest.board.id and message.user:
            message.extras = {"subtype": "bot_message"}  # or each would be answered
    await stage.say("ada", "@crows stop", thread)

    await nest.start()

    assert nest.app.db.value("select stopped from nests") or nest.app.db.value("select stopped from lists")


async def test_behind_250_messages_a_post_and_a_file_are_found_and_the_newest_are_read_back(stage, core):
    await stage.detach()
    chatter(stage, 250)
    adapter = await stage.attach(core)
    note, handed, file = post("Hello"), post(""), Upload("a.txt", b"Hi")
    receipts = [await adapter.send(note), await adapter.send_file(handed, file)]
    await stage.detach()
    chatter(stage, 250)
    adapter = await stage.attach(core)
    assert [await adapter.find(note), await adapter.find_file(handed, file)] == receipts
    newest = await adapter.read_channel(Place(platform="slack", channel=stage.channel), note.queued_at - 60, 2)
    assert [message.text for message in newest] == ["chatter 248", "chatter 249"]


@pytest.mark.parametrize("how", HOW)
@pytest.mark.parametrize("method", ["reactions.get", "emoji.list", "users.conversations", "conversations.info"])
async def test_no_optional_call_holds_back_what_was_missed(stage, core_with, hasty, monkeypatch, method, how):
    monkeypatch.setattr(directory, "LOOKUP_SECONDS", 0.2)
    core, asked = await go_down_with_a_card(stage, core_with, pace_seconds=1)
    core.store["directs-read"] = "0"
    await stage.say("ada", "one")
    await stage.say("ada", "stop", asked.thread)
    break_method(stage, method, how)

    adapter = await connect(stage, core)
    await adapter._backfill.wait_for_nests(PATIENCE)

    assert (said(core), core.gestures[0].place.name, set(adapter.behind())) == (["one", "stop"], "errands", set())


async def test_a_reaction_that_could_not_be_read_is_read_later(stage, core_with, hasty):
    core, asked = await go_down_with_a_card(stage, core_with)
    await stage.react("ada", asked, "✅")
    await stage.say("ada", "one")
    break_method(stage, "reactions.get", "failing")
    await stage.attach(core)
    assert [type(gesture) for gesture in core.gestures] == [Said]
    mend(stage)
    await until_heard(core, lambda: isinstance(core.gestures[-1], Reacted))


@pytest.mark.parametrize("how", ["failing", "limited", "hanging"])
@pytest.mark.parametrize("broken", ["a thread", "the history"])
async def test_a_part_that_cannot_be_read_holds_back_no_other_and_leaves_the_nest_behind(
    stage, core_with, hasty, broken, how
):
    core, asked = await go_down_with_a_card(stage, core_with)
    await stage.say("bo", "aside", other := await stage.say("bo", "lunch?"))
    await stage.say("ada", "stop", asked.thread)
    break_method(stage, ("conversations.replies", other) if broken == "a thread" else "conversations.history", how)

    adapter = await connect(stage, core)
    await until_heard(core, lambda: "stop" in said(core))
    assert set(adapter.behind()) == {stage.channel}

    mend(stage)
    await until_heard(core, lambda: "aside" in said(core))
    await stage.finish()
    assert (sorted(said(core)), set(adapter.behind())) == (["aside", "lunch?", "stop"], set())


@pytest.mark.parametrize("how", ["failing", "limited", "empty", "hanging"])
async def test_while_nobody_can_be_identified_a_stop_gets_through_and_nothing_is_lost(stage, core_with, hasty, how):
    core, _ = await go_down_with_a_card(stage, core_with)
    core.reply = "Guests can only say stop here."
    for text in ("buy milk", "stop"):
        await stage.say("ada", f"@crows {text}")
    break_method(stage, "users.info", how)

    adapter = await connect(stage, core)
    await until_heard(core, lambda: "stop" in said(core))
    assert set(adapter.behind()) == {stage.channel}

    core.reply = None
    mend(stage)
    await until_heard(core, lambda: len(core.gestures) == 4)
    await stage.finish()
    assert said(core) == ["buy milk", "stop"] * 2 and stage.told("ada") == []
    assert [gesture.person.guest for gesture in core.gestures] == [True, True, False, False]
    assert len({gesture.key for gesture in core.gestures}) == 4


@pytest.mark.parametrize("files", [{}, {"a.txt": b"buy milk"}], ids=["words", "with a file"])
async def test_a_missed_message_that_cannot_be_stored_holds_up_no_stop_and_is_read_again(stage, core_with, files):
    core, asked = await go_down_with_a_card(stage, core_with)
    await stage.attach_files("ada", "@crows read", files)
    await stage.say("ada", "stop")
    await stage.react("ada", asked, "✅")
    record = core.submit

    async def submit(gesture):
        if getattr(gesture, "text", "") == "read":
            raise OSError("disk full")
        await record(gesture)

    core.submit = submit
    adapter = await stage.attach(core)
    assert (said(core), len(core.gestures), set(adapter.behind())) == (["stop"], 1, {stage.channel})

    core.submit = record
    await stage.detach()
    await stage.attach(core)
    assert said(core) == ["stop", "read"] and core.gestures[-1].yes


async def test_a_missed_stop_passes_messages_that_are_slow_to_hear(stage, core_with, monkeypatch):
    monkeypatch.setattr(backfill, "BRAKE_SECONDS", -1)
    core, asked = await go_down_with_a_card(stage, core_with)
    for person, text in (("bo", "one"), ("cy", "two"), ("ada", "@crows stop"), ("bo", "three")):
        await stage.say(person, text, asked.thread)
    await stage.attach(core)
    assert said(core) == ["stop", "one", "two", "three"]


async def test_a_list_that_a_missed_stop_has_passed_waits_for_a_resume(nest, monkeypatch):
    await nest.command("status")
    await nest.kill()
    await nest.stage.say("bo", "@crows\n- write the invite\n- plan the week")
    await nest.stage.say("ada", "@crows wait, stop!")
    await nest.stage.say("cy", "lunch?")
    monkeypatch.setattr(backfill, "BRAKE_SECONDS", -1)

    await nest.start()

    assert "ada stopped the flock" in nest.transcript[0].text
    assert nest.model.calls == []
    await nest.command("resume")
    assert nest.states == ["done", "done"]


async def test_a_download_that_fails_late_in_the_catching_up_is_read_again(stage, core_with, hasty):
    core, _ = await go_down_with_a_card(stage, core_with)
    await stage.attach_files("ada", "@crows read", {"a.txt": b"buy milk"})
    await stage.say("ada", "later")
    break_method(stage, "download", "hanging")
    record, failed = core.submit, asyncio.Event()

    async def submit(gesture):
        if gesture.text == "later":
            mend(stage)
            await failed.wait()
        elif not failed.is_set():
            failed.set()
            raise OSError("disk full")
        await record(gesture)

    core.submit = submit
    await stage.attach(core)
    await stage.finish()
    assert said(core) == ["later", "read"]


async def test_a_live_message_whose_file_is_still_coming_outlasts_a_later_one_and_a_restart(stage, core, hasty):
    core.watches = [watch()]
    break_method(stage, "download", "hanging")
    stage.slack.write("U0ADA", stage.channel, "<@U0CROWS> read", files=[stage.slack.upload("a.txt", b"buy milk")])
    stage.workspace.skip(seconds=60)
    await stage.say("ada", "later")

    await stage.detach()
    mend(stage)
    await stage.attach(core)
    assert said(core) == ["later", "read"]


async def test_a_missed_download_leaves_no_nest_behind_and_outlasts_a_restart(stage, core_with, hasty):
    core, _ = await go_down_with_a_card(stage, core_with)
    await stage.attach_files("ada", "@crows read", {"a.txt": b"buy milk"})
    await stage.say("ada", "later")
    break_method(stage, "download", "hanging")

    adapter = await connect(stage, core)
    await adapter._backfill.wait_for_nests(PATIENCE)
    assert (said(core), set(adapter.behind())) == (["later"], set())

    await stage.detach()
    mend(stage)
    await stage.attach(core)
    assert said(core) == ["later", "read"]


async def test_every_nest_is_behind_while_the_socket_is_down_but_not_one_that_can_never_be_read(stage, core_with):
    core = core_with()
    core.watches = [watch(), watch("C0DELETED")]
    adapter, seen = await stage.attach(core), []
    await stage.say_directly("bo", "hello")

    async def meanwhile():
        await stage.slack.until(lambda: stage.slack.calls.count("apps.connections.open") == 2)
        seen.append(set(adapter.behind()))

    assert not adapter.behind()
    await stage.drop_socket(meanwhile)
    assert (seen, set(adapter.behind())) == ([{stage.channel, "D0BO"}], set())
    adapter._connection.last_ping_pong_time = 0.0  # as after a laptop's sleep
    assert stage.channel in adapter.behind()


async def test_an_approved_mail_waits_for_a_missed_stop(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    await nest.kill()
    await nest.stage.say("ada", "@crows stop")
    for method in ("reactions.get", "conversations.history"):
        break_method(nest.stage, method, "failing")
    await nest.start()

    await nest.press(nest.card("A1"), "Approve", wait=False)
    await nest.until(lambda: not nest.posting)
    del nest.stage.slack.outages["conversations.history"]
    await nest.say("anybody there?", by="bo")

    assert "Approved by ada" in nest.card("A1").text
    assert nest.smtp.mails == [] and nest.app.db.value("select stopped from nests")


@pytest.mark.parametrize("scope", ["", " all"])
@pytest.mark.parametrize("way", ["command", "live", "missed"])
async def test_a_resume_that_is_read_late_undoes_no_newer_stop(nest, way, scope):
    stage = nest.stage
    await nest.command(f"stop{scope}")
    await nest.kill()
    await stage.say("ada", f"@crows resume{scope}", top := await stage.say("bo", "lunch?"))
    if way == "missed":
        await stage.say("ada", f"@crows stop{scope}")
    break_method(stage, ("conversations.replies", top), "failing")
    await nest.start()
    if way != "missed":
        nest.clock.time = time.time()
        await (nest.command(f"stop{scope}") if way == "command" else nest.say(f"@crows stop{scope}"))

    mend(stage)
    await nest.say("anybody there?", by="bo")
    assert not nest.posts("let the flock go on")

    await nest.press(nest.post("stays stopped"), f"Resume{scope}")
    assert nest.post("let the flock go on")


async def test_a_missed_resume_lifts_an_older_stop(nest):
    await nest.command("stop")
    await nest.kill()
    await nest.stage.say("ada", "@crows resume")
    await nest.start()
    assert nest.post("let the flock go on")


@pytest.mark.parametrize("how", HOW)
async def test_no_optional_call_holds_back_a_post(stage, core_with, hasty, how):
    adapter = await stage.attach(core_with())
    asked = await stage.say("ada", "hello")
    optional = "reactions.add", "reactions.remove", "conversations.replies", "assistant.threads.setStatus"
    for method in optional:
        break_method(stage, method, how)

    async with asyncio.timeout(PATIENCE / 2), adapter.working(Activity(FLOCK[1], stage.channel, asked, asked)):
        receipt = await adapter.send(post(card(), thread=asked))
        await adapter.edit(receipt.message, post(card(open=False, status="Approved"), thread=asked))
        await adapter.send_file(post("", thread=asked), Upload("a.txt", b"Hi"))

    [seen] = stage.transcript()
    assert ("Approved" in seen.text, seen.thread, stage.uploads()) == (True, asked, {"a.txt": b"Hi"})


async def test_an_app_that_may_not_read_still_posts_after_a_restart(stage, adapter):
    stage.workspace.scopes.remove("channels:history")
    assert await adapter.find(post("Hello")) is None


async def test_a_member_whom_slack_fails_to_identify_gets_their_list_back_and_is_not_called_a_guest(nest):
    nest.stage.slack.fail("users.info", "internal_error")

    await nest.give("write the invite", by="bo")

    assert "Please try again" in nest.told("bo") and "write the invite" in nest.told("bo")
    assert "Guests" not in nest.told("bo") and nest.states == []
