import pytest

from tests.standins.model import Held, deliver, say


async def start_a_slow_list(nest):
    slow = Held(deliver("From before the stop."))
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", slow)
    await nest.give("write the invite", wait=False)
    await slow.reached.wait()
    await nest.until(lambda: not nest.posting)
    return slow


async def test_nothing_is_posted_after_a_stop_even_after_a_restart(any_nest):
    slow = await start_a_slow_list(any_nest)

    await any_nest.command("stop")
    posts, calls = len(any_nest.transcript), len(any_nest.model.calls)
    slow.released.set()
    await any_nest.restart()
    await any_nest.say("@Rook are you there?")
    await any_nest.wait(minutes=60)

    assert (len(any_nest.transcript), len(any_nest.model.calls)) == (posts, calls)
    assert any_nest.states == ["queued"] and "stopped" in any_nest.told()
    await any_nest.command("resume")
    assert any_nest.states == ["done"] and any_nest.posts("From before the stop.") == []


@pytest.mark.parametrize(
    ("words", "by"), [("stop", "cy"), ("Stop!", "gus"), ("@Quill please stop", "bo"), ("@crows stop", "bo")]
)
async def test_anyone_can_say_stop_in_a_thread(chat_nest, words, by):
    await start_a_slow_list(chat_nest)

    await chat_nest.reply(words, by=by)

    assert chat_nest.states == ["queued"]
    assert "Resume" in chat_nest.board.buttons


async def test_a_guest_can_do_nothing_but_stop(nest):
    await nest.command("stop", by="gus")

    await nest.command("resume", by="gus")
    await nest.give("write the invite", by="gus")
    await nest.say("@Rook hello", by="gus")

    assert nest.stage.told("gus") == ["Guests can only say stop here."] * 3
    assert len(nest.transcript) == 1


async def test_stop_during_triage_and_a_list_given_while_stopped_both_go_on_at_resume(nest):
    slow = Held(None)
    nest.model.queue("Corvin", slow)
    await nest.give("write the invite", wait=False)
    await slow.reached.wait()
    await nest.command("stop")
    await nest.give("plan the week")
    assert "stopped" in nest.told() and len(nest.model.calls) == 1

    await nest.command("resume", by="bo")

    assert len(nest.posts("Report on")) == 2


async def test_stop_silences_an_answer_that_is_being_written(nest):
    slow = Held(say("Too late."))
    nest.model.queue("Rook", slow)
    await nest.say("@Rook think hard", wait=False)
    await slow.reached.wait()

    await nest.command("stop")
    slow.released.set()
    await nest.command("resume")

    assert nest.posts(by="Rook") == []


async def test_only_an_owner_gives_or_lifts_stop_all(chat_nest):
    await start_a_slow_list(chat_nest)
    await chat_nest.command("stop all", by="bo", wait=False)
    assert chat_nest.states == ["working"] and "Only an owner" in chat_nest.told("bo")

    await chat_nest.command("stop all")
    await chat_nest.command("resume", by="bo")
    await chat_nest.command("resume all", by="bo")
    assert chat_nest.states == ["queued"]

    await chat_nest.command("resume all")
    assert chat_nest.states == ["done"]


async def reach_the_cap(nest):
    await nest.restart(spend={"daily_tokens": 3400}, concurrency=1)
    nest.model.sortings = {3: {"owner": "Rook", "needs": [2]}}
    await nest.give("one thing; another thing; a third thing")
    assert nest.states == ["done", "blocked", "blocked"]
    assert nest.posts("Report on") == []
    return nest.post("cap of 3,400 tokens")


async def test_at_the_cap_work_parks_the_nest_is_told_once_and_an_owner_extends(nest):
    notice = await reach_the_cap(nest)
    calls = len(nest.model.calls)
    await nest.press(notice, "Extend", by="bo")
    await nest.command("retry 2")
    assert len(nest.model.calls) == calls and len(nest.posts("Work is parked")) == 1

    nest.model.queue("Rook", slow := Held(None), task="third")
    await nest.press(notice, "Extend", wait=False)
    await nest.press(notice, "Extend", wait=False)
    slow.released.set()
    await nest.settle()

    assert nest.states == ["done"] * 3
    assert len(nest.posts("extended today's cap")) == len(nest.posts("Report on")) == 1


@pytest.mark.parametrize("how", ["midnight", "a higher cap"])
async def test_parked_work_goes_on_by_itself_after(nest, how):
    await reach_the_cap(nest)

    await (nest.wait(minutes=24 * 60) if how == "midnight" else nest.restart(spend={"daily_tokens": 100_000}))

    assert nest.states == ["done"] * 3


async def test_the_dollar_cap_holds_where_the_price_is_known(nest):
    await nest.restart(model={"input_price": 10_000, "output_price": 10_000})

    await nest.give("write the invite")

    assert nest.states == ["blocked"] and nest.post("cap of $5.00")


async def test_spend_is_counted_by_list_and_by_day_over_every_kind_of_call(nest):
    await nest.give("write the invite")
    await nest.say("@Rook hello")

    await nest.command("budget")

    assert "3 model calls" in nest.post("Report on").text and "cost unknown" in nest.post("Report on").text
    assert "5 model calls" in nest.told()
    await nest.wait(minutes=1)
    await nest.command("budget")
    assert "6 model calls" in nest.told()  # the audit has read Rook's answer
    await nest.wait(minutes=24 * 60)
    await nest.command("budget")
    assert "0 model calls" in nest.told()


async def test_an_idle_flock_posts_nothing_and_calls_no_model(nest):
    await nest.give("write the invite")
    await nest.wait(minutes=30)  # its result is measured
    before = nest.transcript, len(nest.model.calls), nest.app.db.value("select count(*) from events")

    for _ in range(30):
        await nest.wait(minutes=24 * 60)

    assert (nest.transcript, len(nest.model.calls), nest.app.db.value("select count(*) from events")) == before
