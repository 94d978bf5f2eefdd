"""What is owed outlives the cap, an outage, a stop and a change of crew."""

import pytest

from tests.standins.model import SILENCE, Fault, Held, Move, asked_if, deliver, say, text
from tests.stories.test_room import change, debate_order, debts, nudges, pass_minutes, when


async def spend_the_cap(nest):
    await nest.say("@Jackdaw " + "hello " * 3000)
    await pass_minutes(nest, 1)
    await nest.restart(spend={"daily_tokens": nest.app.db.value("select input_tokens + output_tokens from spend")})


async def test_an_errand_that_met_an_outage_is_run_on_retry(nest):
    nest.model.queue("Pica", Fault(401), Move("take_list", {"tasks": "- write the invite"}))
    await nest.say("@Pica I need an invite")

    await nest.press(nest.post("Pica could not answer"), "Retry")

    assert nest.states == ["done"]


async def test_two_promises_in_one_thread_are_each_followed(nest):
    nest.model.queue("Rook", say("On it.", promise="a van report"), say("That too.", promise="an insurance table"))
    nest.model.queue("Rook", deliver("Vans: rent."), deliver("Insurance: cheap."))
    await nest.say("and the insurance", thread=await nest.say("@Rook vans, please"))
    await nest.command("status")
    assert "Owed" in nest.told() and "an insurance table" in nest.told()

    await pass_minutes(nest, 5)

    assert nest.post("Insurance: cheap.") and debts(nest, "promise") == ["kept", "kept"]


async def test_a_progress_report_in_plain_text_is_not_delivery(nest):
    nest.model.queue("Rook", say("On it.", promise="a report"), text("Still on it, nearly there."), text("Rent it."))
    await nest.say("@Rook a report, please")

    await pass_minutes(nest, 5)

    assert len(nudges(nest, "Rook")) == 2 and debts(nest, "promise") == ["kept"]


async def test_an_undeclared_promise_outlives_a_failure_of_the_classifier(nest):
    nest.model.classify = lambda question, text: Fault(500)
    nest.model.queue("Rook", say("I'll get back to you."), deliver("Vans: rent."))
    await nest.say("@Rook a report, please")
    await pass_minutes(nest, 1)

    when(nest, "still owe", "I'll get back to you.", "yes")
    await pass_minutes(nest, 3)

    assert nest.post("Vans: rent.")


@pytest.mark.parametrize("words", ["@Rook tea or coffee?", "@crows debate tea or coffee?"])
async def test_what_was_parked_at_the_cap_goes_on_at_midnight(nest, words):
    await spend_the_cap(nest)
    await nest.say(words)
    assert nest.post("Work is parked").buttons == ["Extend"] and nest.posts(by="Rook") == []

    await nest.wait(minutes=24 * 60)

    assert nest.posts(by="Rook") and nest.posts("Rook:** Yes") == []


@pytest.mark.parametrize("way", ["dropped", "delivered"])
async def test_a_stalled_promise_can_be_dropped_or_still_be_kept(nest, way):
    report = asked_if(way == "delivered", deliver("Vans: rent."))
    nest.model.queue("Rook", say("On it.", promise="a report"), SILENCE, SILENCE, report)
    thread = await nest.say("@Rook a report, please")
    await pass_minutes(nest, 5)

    await (nest.press(nest.post("Stalled"), "Drop it") if way == "dropped" else nest.say("@Rook well?", thread=thread))

    await nest.command("status")
    assert "Stalled" not in nest.told()


@pytest.mark.parametrize("command", ["flock retire Quill", "nest remove Quill", "cancel debate"])
async def test_a_debate_follows_what_people_do_meanwhile(nest, command):
    nest.model.queue("Rook", say("Rent."), slow := Held(None))
    await nest.command("debate rent or buy; two rounds", wait=False)
    await slow.reached.wait()

    await nest.command(command, wait=False)
    await nest.until(lambda: len(nest.app.db.open_jobs("1")) <= 1)
    slow.released.set()
    await pass_minutes(nest, 5)

    assert [label for label, crow in debate_order(nest) if crow == "Quill"] == ["Round 1"]
    assert bool(nest.posts("Still disputed")) == (command != "cancel debate")


async def test_a_debater_who_leaves_its_stance_is_nudged_before_the_post(nest):
    when(nest, "role is", "I give up.", "yes")
    nest.model.queue("Rook", say("I give up."), say("Rent, I say."))

    await nest.command("debate rent or buy?")

    assert nest.posts("I give up") == [] and nest.post("Rent, I say.") and debts(nest, "role") == ["kept"]


async def test_only_the_answer_to_a_relay_comes_back_from_the_other_nest(nest):
    await nest.command("nest new research")
    when(nest, "still owe", "I'll get back to you.", "yes")
    nest.model.queue("Pica", Move("relay", {"to": "Rook", "request": "Tea or coffee?", "nest": "research"}))
    nest.model.queue("Rook", say("I'll get back to you."), deliver("Tea. @Quill agreed?"), say("AN ASIDE"))
    nest.model.queue("Quill", say("@Rook and the salaries?"))
    await nest.say("@Pica ask Rook in research")

    await pass_minutes(nest, 5)

    assert nest.post("Tea. ", by="Pica") and nest.posts("AN ASIDE") == []
    assert any("AN ASIDE" in seen.text for seen in nest.stage.channel_transcript("research"))


async def test_a_card_about_the_flock_is_revised_on_a_reason_and_comes_back_after_a_stop(nest):
    nest.model.queue("Corvin", change("hatch", "Moss"), change("hatch", "Fern"))
    await nest.say("@Corvin hatch a gardener")

    await nest.command("reject A1 call it Fern")
    await nest.command("stop")
    await nest.command("resume")

    assert "call it Fern" in nest.model.calls_by("Corvin")[1].prompt
    assert "Fern" in nest.card("A3").text and nest.card("A3").buttons == ["Approve", "Reject"]


async def test_debate_is_an_ordinary_word_to_a_worker(nest):
    await nest.say("@Quill debate club needs a poster, can you draft one?")

    assert [seen.speaker for seen in nest.transcript] == ["Quill"]
