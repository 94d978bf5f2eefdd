"""A room that finishes what it starts."""

import itertools
import random

import pytest
import yaml

from crows.domain.flock import roster
from crows.domain.nests.members import members
from tests.standins.model import (
    SILENCE,
    Always,
    Fault,
    Held,
    Move,
    NeverAsked,
    asked_if,
    deliver,
    hand_off,
    say,
    send_mail,
    use_tool,
    verdict,
)


async def pass_minutes(nest, minutes):
    for _ in range(minutes):
        await nest.wait(minutes=1)


def debts(nest, kind):
    return nest.app.db.column("select state from debts where kind = ? order by id", kind)


def nudges(nest, crow):
    return [call for call in nest.model.calls_by(crow) if "A private nudge" in call.prompt]


def when(nest, asked, about, label):
    """The classifier gives this label where its question holds these words, and the text ends with those."""
    nest.model.classify = lambda question, text: label if asked in question and text.endswith(about) else None


def speakers(nest):
    return [seen.speaker for seen in nest.transcript]


def change(what, name, **more):
    return Move("change_flock", {"change": what, "name": name, "job": "", "voice": "", "rule": "", **more})


# A promise is kept


async def test_a_declared_promise_is_nudged_until_it_is_delivered(any_nest):
    nest = any_nest
    nest.model.queue("Rook", say("On it.", promise="a report on vans"), say("Still on it."), deliver("Vans: rent."))
    await nest.say("@Rook write me a report on vans")
    await nest.wait(seconds=59)
    assert nudges(nest, "Rook") == []

    await pass_minutes(nest, 5)

    assert ["a report on vans" in call.prompt for call in nudges(nest, "Rook")] == [True, True]
    assert nest.post("Vans: rent.", by="Rook") and debts(nest, "promise") == ["kept"]
    assert speakers(nest) == ["Rook"] * 3  # a nudge is never posted


async def test_a_promise_that_was_kept_in_time_gets_no_nudge(nest):
    nest.model.queue("Rook", say("On it.", promise="a report"), deliver("Vans: rent."))
    thread = await nest.say("@Rook a report, please")
    await nest.say("ready when you are", thread=thread)

    await pass_minutes(nest, 5)

    assert (debts(nest, "promise"), nudges(nest, "Rook")) == (["kept"], [])


async def test_the_classifier_catches_an_undeclared_promise_and_judges_each_message_once(nest):
    when(nest, "still owe", "I'll get back to you.", "yes")
    nest.model.queue("Rook", say("I'll get back to you."), deliver("Vans: rent."))
    await nest.say("@Rook a report, please")

    await pass_minutes(nest, 10)

    [nudge] = nudges(nest, "Rook")
    assert '"I\'ll get back to you."' in nudge.prompt and nest.post("Vans: rent.")
    assert len(nest.model.audits) == 2


async def test_a_crow_that_owes_nothing_passes_without_a_post(nest):
    when(nest, "still owe", "", "yes")
    nest.model.queue("Rook", say("I'll be honest: rent."), SILENCE)
    await nest.say("@Rook rent or buy?")

    await pass_minutes(nest, 10)

    assert (speakers(nest), debts(nest, "promise"), len(nudges(nest, "Rook"))) == (["Rook"], ["cleared"], 1)


async def test_after_two_fruitless_nudges_it_shows_as_stalled_with_retry(chat_nest):
    nest = chat_nest
    nest.model.queue("Rook", say("On it.", promise="a report"), SILENCE, SILENCE, deliver("Vans: rent."))
    await nest.say("@Rook a report, please")
    await pass_minutes(nest, 10)
    assert len(nudges(nest, "Rook")) == 2
    await nest.command("status")
    assert "Stalled" in nest.told()

    await nest.press(nest.post("Stalled: Rook"), "Retry")

    assert nest.post("Vans: rent.")


async def test_with_the_classifier_down_the_checks_in_code_still_run(nest):
    nest.model.classify = lambda question, text: Fault(500)
    nest.model.queue("Rook", say("On it. @Quill any thoughts?", promise="a report"), deliver("Vans: rent."))
    await nest.say("@Rook a report, please")

    await pass_minutes(nest, 3)

    assert nest.post("Vans: rent.")


async def test_a_thread_with_a_call_in_flight_or_a_stopped_nest_gets_no_nudge(nest):
    nest.model.queue("Rook", say("On it. @Quill any thoughts?", promise="a report"))
    nest.model.queue("Quill", slow := Held(SILENCE))
    await nest.say("@Rook a report, please", wait=False)
    await slow.reached.wait()
    nest.clock.time += 600
    await nest.app.beat()
    assert len(nest.app.db.open_jobs("1")) == 1

    await nest.command("stop")
    await pass_minutes(nest, 5)

    assert nudges(nest, "Rook") == []


# Whoever asked gets the answer


@pytest.mark.parametrize("missed", [True, False])
async def test_whoever_asked_gets_the_answer(nest, missed):
    nest.model.queue("Rook", *[lost := Held(say("Lost."))] * missed, say("Tea."))
    await nest.say("@Rook tea or coffee?", wait=not missed)
    if missed:
        await lost.reached.wait()
        await nest.command("stop")
        await nest.command("resume")

    await pass_minutes(nest, 3)

    assert nest.post("Tea.", by="Rook") and debts(nest, "answer") == ["kept"]
    assert len(nest.model.calls_by("Rook")) == 1 + missed


# One owner per task


@pytest.mark.parametrize("missed", [True, False])
async def test_one_owner_per_task(nest, missed):
    nest.model.queue("Rook", say("I'll do the report. @Quill agreed?", promise="the report"))
    second = [say("I'll write the report too!", promise="the report")] * missed
    nest.model.queue("Quill", *second, say("I can check it over."))

    await nest.say("@Rook a report, please")

    assert nest.posts("too!") == [] and nest.post("check it over", by="Quill")
    assert ["Rook has already taken on" in call.prompt for call in nudges(nest, "Quill")] == [True] * missed


async def test_an_undirected_request_gets_one_public_claim(nest):
    nest.model.queue("Pica", Move("relay", {"to": "Rook", "request": "Which van is cheaper?", "nest": ""}))

    await nest.say("@crows can somebody say which van is cheaper?")

    assert speakers(nest) == ["Pica", "Rook"]
    assert nest.transcript[0].text.startswith("→ Rook") and nest.transcript[1].speaker == "Rook"


# A claim has a source


@pytest.mark.parametrize("missed", [True, False])
async def test_a_claim_has_a_source_before_it_is_agreed_to(nest, missed):
    when(nest, "second message", "Then we rent.", "relies" if missed else "neither")
    nest.model.queue("Rook", say("Vans lose 40% a year, @Chough."), asked_if(missed, say("That figure is unverified.")))
    nest.model.queue("Chough", say("Then we rent."))
    await nest.say("@Rook rent or buy?")

    await pass_minutes(nest, 5)

    assert ["Vans lose 40%" in call.prompt for call in nudges(nest, "Rook")] == [True] * missed
    assert (len(nest.posts("unverified")), debts(nest, "source")) == (missed, ["kept"] * missed)


# A correction is acknowledged once


async def test_a_correction_is_acknowledged_once_and_further_replies_are_dropped(nest):
    nest.model.queue("Rook", say("It is on the 3rd, @Chough."), say("Quite right, thank you @Chough!"))
    nest.model.queue("Rook", NeverAsked(say("Really.")))
    nest.model.queue("Chough", say("It is the 5th, @Rook. Tell him, @Quill.", corrects=True))
    nest.model.queue("Chough", NeverAsked(say("Any time @Rook!")))

    await nest.say("@Rook when is the fair?")
    await pass_minutes(nest, 5)

    assert (speakers(nest), debts(nest, "correction")) == (["Rook", "Chough", "Rook"], ["kept"])


async def test_a_correction_that_nobody_acknowledged_brings_a_nudge(nest):
    when(nest, "second message", "It is the 5th.", "corrects")
    nest.model.queue("Rook", say("It is on the 3rd, @Chough."), say("I stand corrected."))
    nest.model.queue("Chough", say("It is the 5th."))
    await nest.say("@Rook when is the fair?")
    assert debts(nest, "correction") == []

    await pass_minutes(nest, 5)

    assert nest.post("I stand corrected.") and debts(nest, "correction") == ["kept"]


# A crow stays in its role


@pytest.mark.parametrize("missed", [True, False])
async def test_a_crow_stays_in_its_role(nest, missed):
    when(nest, "role is", "rewrote it for you.", "yes" if missed else "no")
    nest.model.queue("Sable", say("Here, I rewrote it for you."), asked_if(missed, say("That was Quill's to write.")))
    await nest.say("@Sable fix my poem")

    await pass_minutes(nest, 5)

    assert ["never writes or edits" in call.prompt.split("A private nudge")[1] for call in nudges(nest, "Sable")] == [
        True
    ] * missed


# Rounds reach their end, and order holds


def debate_order(nest):
    labels = ("Round 1 ·", "Round 2 ·", "Round 3 ·", "Final position ·", "Scorecard ·", "Report ·")
    return [(label[:-2], seen.speaker) for seen in nest.transcript for label in labels if label in seen.text]


async def test_a_debate_runs_every_round_in_order_and_reports_unprompted(any_nest):
    nest = any_nest
    nest.model.queue("Rook", say("ROOK OPENS"))
    nest.model.queue("Quill", say("QUILL OPENS"))

    await nest.command("debate should we rent or buy?")

    pairs = [(label, crow) for label in ("Round 1", "Round 2", "Final position") for crow in ("Rook", "Quill")]
    assert debate_order(nest) == [*pairs, ("Scorecard", "Sable"), ("Report", "Pica")]
    assert "2 rounds" in nest.post("Sable judges").text and set(debts(nest, "round")) == {"kept"}
    opening, rebuttal, _ = nest.model.calls_by("Quill")
    assert "ROOK OPENS" not in opening.prompt and "ROOK OPENS" in rebuttal.prompt
    assert all(words in nest.model.calls_by("Pica")[-1].prompt for words in ("ROOK OPENS", "QUILL OPENS", "A draw."))


@pytest.mark.parametrize("early", ["Quill", "Rook"])
async def test_a_turn_that_comes_early_is_held(nest, early):
    nest.model.queue("Rook" if early == "Quill" else "Quill", slow := Held(None))
    await nest.command("debate rent or buy?", wait=False)
    await nest.until(lambda: debts(nest, "round").count("kept") == 1 and not nest.posting)
    assert debate_order(nest) == ([] if early == "Quill" else [("Round 1", "Rook")])

    slow.released.set()
    await nest.settle()

    assert debate_order(nest)[:2] == [("Round 1", "Rook"), ("Round 1", "Quill")]
    assert debts(nest, "order") == ["kept"] * (early == "Quill")


async def test_three_rounds_finish_although_a_crow_goes_silent_and_the_process_restarts(chat_nest):
    nest = chat_nest
    nest.model.queue("Pica", Move("debate", {}))
    nest.model.queue("Chough", say("Rent."), cut_off := Held(None))
    nest.model.queue("Jackdaw", say("buy."), SILENCE, SILENCE, SILENCE)
    await nest.say("@Pica have Chough and Jackdaw argue renting against buying, three rounds, Rook judging", wait=False)
    await cut_off.reached.wait()

    await nest.restart()
    assert debate_order(nest)[-1] == ("Round 2", "Chough")
    await pass_minutes(nest, 4)

    assert nest.post("Jackdaw has not spoken", by="Pica")
    assert debate_order(nest) == [
        *[
            ("Round 1", "Chough"),
            ("Round 1", "Jackdaw"),
            ("Round 2", "Chough"),
            ("Round 3", "Chough"),
            ("Round 3", "Jackdaw"),
        ],
        *[("Final position", "Chough"), ("Final position", "Jackdaw"), ("Scorecard", "Rook"), ("Report", "Pica")],
    ]
    assert nest.post("Still disputed").pinged == ["ada"]


@pytest.mark.parametrize("pause", ["stop", "outage"])
async def test_a_debate_that_was_interrupted_goes_on_where_it_was(nest, pause):
    nest.model.queue("Quill", say("Buy."), slow := Held(Fault(401)))
    await nest.command("debate rent or buy?", wait=False)
    await slow.reached.wait()
    if pause == "stop":
        await nest.command("stop")
    slow.released.set()
    await pass_minutes(nest, 10)
    assert nest.posts("Still disputed") == []

    await (nest.command("resume") if pause == "stop" else nest.press(nest.post("debate is paused"), "Retry"))

    assert len(debate_order(nest)) == 8


# The exchange budget and banter


async def test_two_crows_who_always_mention_each_other_end_at_the_budget(chat_nest):
    nest = chat_nest
    nest.model.queue("Rook", Always(say("Over to you, @Quill.")))
    nest.model.queue("Quill", Always(say("No, you, @Rook.")))

    thread = await nest.say("@Rook go on")
    await pass_minutes(nest, 5)

    assert len(nest.posts(by="Rook") + nest.posts(by="Quill")) == 1 + 12 and nest.post("3 exchanges left")
    assert "11 exchanges left" in nest.model.calls_by("Quill")[0].prompt
    await nest.press(nest.post("used up this thread's exchanges"), "Extend")
    assert len(nest.posts(by="Rook") + nest.posts(by="Quill")) == 1 + 24
    await nest.say("@crows budget", thread=thread)
    assert "0 exchanges left" in nest.transcript[-1].text


async def test_work_goes_on_at_zero_and_a_persons_message_refills(nest):
    await nest.restart(room={"exchanges": 1, "banter": "off"})
    nest.model.queue("Rook", *[say("@Quill?")] * 2)
    nest.model.queue("Quill", *[say("@Rook?")] * 2)
    thread = await nest.say("@Rook go on")
    assert len(nest.posts(by="Quill")) == 1

    await nest.say("@Rook again", thread=thread)
    await nest.give("write the invite")

    assert len(nest.posts("exchanges left", by="Quill")) == 2 and nest.states == ["done"]


async def test_a_nest_that_is_idle_for_thirty_days_calls_no_model_and_posts_nothing(nest):
    await nest.command("nest banter lively")
    await nest.give("write the invite; plan the week")
    await nest.say("@Rook hello")
    await nest.wait(minutes=30)  # the last answer is judged, and the results are measured
    before = nest.transcript, len(nest.model.calls), nest.app.db.value("select count(*) from events")

    for _ in range(60):
        await nest.wait(minutes=12 * 60)

    assert (nest.transcript, len(nest.model.calls), nest.app.db.value("select count(*) from events")) == before


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
@pytest.mark.parametrize("seed", range(12))
async def test_whatever_crows_and_classifier_answer_a_thread_falls_silent_within_its_budget(any_nest, seed):
    nest, dice, make_up = any_nest, random.Random(seed), any_nest.model._make_up
    names, numbers = [crow.name for crow in roster.flock(nest.app.db)], itertools.count()

    def anything(call):
        if not call.crow:
            return make_up(call)
        text = f"@{dice.choice(names)} remark {next(numbers)}"
        says = [say(text, dice.choice(["", "more"]), dice.random() < 0.3)] * 5
        return dice.choice([*says, SILENCE, deliver(text), Move("give_back", {"reason": text}), Fault(400)])

    nest.model._make_up = anything
    nest.model.classify = lambda question, text: dice.choice(
        ["relies", "corrects"] if "second" in question else ["yes", "no", "yes"]
    )
    await nest.say("@Rook go on")
    await pass_minutes(nest, 45)
    calls = len(nest.model.calls)

    await pass_minutes(nest, 5)

    assert len(nest.model.calls) == calls
    assert nest.app.db.value("select count(*) from jobs where kind = 'TalkTurn'") <= 1 + 12
    assert {crow.trust for crow in roster.flock(nest.app.db)} == {"flier"} and not (nest.home / "flock").exists()


# Pica


async def test_pica_takes_a_task_in_plain_words_and_says_where_we_are_from_the_records(any_nest):
    nest = any_nest
    nest.model.queue("Pica", Move("take_list", {"tasks": "- write the invite\n- plan the week"}))
    await nest.say("@crows I need an invite, oh and a plan for the week")
    assert nest.states == ["done", "done"]
    nest.model.queue("Pica", Move("status", {}))

    await nest.say("@Pica where are we?")

    assert "2 done" in nest.transcript[-1].text


async def test_pica_brings_a_decision_as_an_a_b_card(chat_nest):
    nest = chat_nest
    offer = {
        "question": "Which van?",
        "recommended": "Rent",
        "other": "Buy",
        "why": "Cheaper.",
        "dissent": "Chough would buy.",
    }
    nest.model.queue("Pica", Move("offer_choice", offer))
    await nest.say("@Pica help me decide", by="bo")
    card = nest.post("Which van?")
    assert "Pica recommends A" in card.text and "Chough would buy." in card.text

    for person, label in (("cy", "A"), ("bo", "B"), ("ada", "A")):
        await nest.press(card, label, by=person)

    assert "bo chose B" in nest.post("Which van?").text and nest.post("Which van?").buttons == []
    assert "I choose: Buy" in nest.model.calls_by("Pica")[-1].prompt


async def test_a_reviewers_decision_between_two_is_a_card_and_the_choice_reaches_the_crow(nest):
    nest.model.queue(
        "Sable", Move("verdict", verdict("needs_decision", "Which tone?").fields | {"options": ["Warm", "Formal"]})
    )
    await nest.give("write the invite")

    await nest.press(nest.post("Sable recommends A", by="Pica"), "B")

    assert "says: Formal" in nest.model.calls_by("Quill")[-1].prompt and nest.states == ["done"]


async def test_pica_warns_once_at_eighty_percent_of_the_cap(nest):
    await nest.give("note 0")
    spent = nest.app.db.value("select input_tokens + output_tokens from spend")
    await nest.restart(spend={"daily_tokens": int(spent * 10.5)})
    for number in range(1, 8):
        await nest.give(f"note {number}")
    assert nest.posts("A word of warning") == []

    await nest.give("note 8")
    await nest.give("note 9")

    assert nest.post("A word of warning", by="Pica")


@pytest.mark.parametrize("person", ["ada", "bo"])
async def test_a_relay_to_another_nest_is_marked_and_only_for_a_person_who_is_in_both(nest, person):
    await nest.command("nest remove Rook")
    await nest.command("nest new research")
    nest.model.queue("Pica", Move("relay", {"to": "Rook", "request": "Tea or coffee?", "nest": "#research"}))
    nest.model.queue("Rook", asked_if(person == "ada", say("Tea.")))

    await nest.say("@Pica ask Rook in research. PRIVATE ASIDE", by=person)

    away = [seen.text for seen in nest.stage.channel_transcript("research")[1:]]
    if person == "bo":
        assert away == nest.model.calls_by("Rook") == [] and nest.post("I only carry word")
    else:
        assert nest.post("→ Rook, in #research") and "Tea." in nest.post("← Rook", by="Pica").text
        assert len(away) == 3 and nest.posts(by="Rook") == []
        assert "PRIVATE" not in nest.model.calls_by("Rook")[0].prompt


# Corvin


async def test_a_crow_is_hatched_by_conversation_asks_for_its_job_and_then_does_work(any_nest):
    nest = any_nest
    nest.model.queue("Corvin", change("hatch", "moss", voice="Slow and calm."))
    nest.model.queue("Moss", say("Hello, I am Moss."))
    thread = await nest.say("@Corvin hatch a crow called Moss")
    assert "Slow and calm." in nest.card("A1").text and not (nest.home / "flock").exists()

    await nest.press(nest.card("A1"), "Approve")
    assert "What should it be?" in nest.post("Hello, I am Moss.", by="Moss").text
    when(nest, "what its job should be", "gardening", "yes")
    await nest.say("@Moss gardening", thread=thread)
    await nest.press(nest.card("A2"), "Approve")
    await nest.restart()
    nest.model.sortings = {1: {"owner": "Moss"}}
    await nest.give("plan the beds")

    assert nest.post("read by Sable").speaker == "Moss"
    saved = yaml.safe_load((nest.home / "flock/moss.yaml").read_text())
    assert (saved["job"], saved["trust"]) == ("gardening", "fledgling")


@pytest.mark.parametrize("small", [True, False])
async def test_a_crow_is_hatched_where_moves_travel_as_json(nest, small):
    await nest.restart(model={"moves": "json", "small": small})
    when(nest, "what a person wants", "", "hatch")
    if not small:  # a small model is only asked for a name, a job and a voice, and not as Corvin
        nest.model.queue("Corvin", change("hatch", "Moss", job="Gardening"))

    await nest.say("@Corvin we need a gardener")

    assert "name: Moss" in nest.card("A1").text


async def test_only_an_owner_approves_a_change_and_it_can_be_undone_to_the_letter(nest):
    file = nest.home / "flock/mine.yml"
    file.parent.mkdir()
    file.write_text(original := "# my own words\nname: Rook\nvoice: Gruff.\n")
    await nest.restart()
    nest.model.queue("Pica", change("reshape", "Rook", rule="Always answer in a table."))
    await nest.say("@Pica Rook should always answer in a table", by="bo")
    await nest.press(nest.card("A1"), "Approve", by="bo")
    assert "Only an owner" in nest.told("bo")
    await nest.wait(minutes=10)
    await nest.press(nest.card("A1"), "Ask again", by="bo")

    await nest.press(nest.card("A2"), "Approve")
    await nest.say("@Rook tea or coffee?")
    assert all(words in nest.model.calls_by("Rook")[-1].prompt for words in ("in a table", "Gruff."))

    await nest.command("flock undo")
    await nest.say("@Rook and now?")
    assert "in a table" not in nest.model.calls_by("Rook")[-1].prompt and file.read_text() == original


async def test_a_rule_that_a_crow_has_already_is_not_proposed_again(nest):
    nest.write_crow("Rook", output=["Always answer in a table."])
    await nest.restart()
    nest.model.queue("Pica", change("reshape", "Rook", rule="Always answer in a table."))

    await nest.say("@Pica Rook should always answer in a table")

    assert nest.post("would change nothing") and not nest.posts("A1 · ")


async def test_a_card_for_a_crow_that_has_changed_since_does_nothing(nest):
    nest.model.queue("Corvin", change("promote", "Rook"))
    await nest.say("@Corvin promote Rook")
    await nest.command("flock demote Rook")

    await nest.press(nest.card("A1"), "Approve")

    assert nest.post("changed meanwhile") and roster.named(nest.app.db, "Rook").trust == "fledgling"


@pytest.mark.parametrize(("what", "told"), [("pause", "Rook is paused"), ("retire", None)])
async def test_a_paused_or_retired_crow_neither_answers_nor_works(nest, what, told):
    await nest.command(f"flock {what} Rook", by="bo")
    assert "Only an owner" in nest.told("bo")
    await nest.command(f"flock {what} Sable")
    assert "cannot work without Sable" in nest.told()
    await nest.command(f"flock {what} Rook")
    nest.model.sortings = {1: {"owner": "Rook"}}

    await nest.say("@Rook hello")
    await nest.give("compare vans")

    assert nest.model.calls_by("Rook") == [] and nest.states == ["done"] and (not told or nest.post(told))
    await nest.command("flock wake Rook")
    await nest.say("@Rook hello")
    assert nest.posts(by="Rook")


@pytest.mark.parametrize("channel", ["", "Van Hunt"])
async def test_a_room_for_a_task_is_a_murder_or_a_nest(nest, channel):
    nest.model.queue(
        "Corvin", Move("form_room", {"task": "Find a van", "crows": ["Rook", "Chough"], "channel": channel})
    )
    await nest.say("@Corvin make a room for finding a van")

    await nest.press(nest.card("A1"), "Approve")

    if channel:
        welcome, *work = nest.stage.channel_transcript("van-hunt")
        assert work[-1].speaker == "Rook"
        assert "Find a van" in welcome.text
        assert {"Rook", "Chough", "Quill"} & {crow.name for crow in members(nest.app.db, 2)} == {"Rook", "Chough"}
    else:
        assert [seen.thread for seen in nest.posts(by="Rook")] == [nest.post("Rook leads, with Chough").id]


@pytest.mark.parametrize(("wanted", "made"), [("Café Zürich", "café-zürich"), ("研究", "研究")])
async def test_a_room_can_be_named_in_any_script(nest, wanted, made):
    nest.model.queue("Corvin", Move("form_room", {"task": "Find a van", "crows": ["Rook"], "channel": wanted}))

    await nest.say("@Corvin make a channel for finding a van")

    assert f"make the channel #{made}" in nest.card("A1").text


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_a_room_that_can_only_be_a_thread_takes_no_crow_from_outside_the_nest(any_nest):
    nest = any_nest
    await nest.command("nest remove Rook")
    nest.model.queue("Corvin", Move("form_room", {"task": "Find a van", "crows": ["Rook", "Chough"], "channel": "van"}))

    await nest.say("@Corvin make a room for finding a van")

    assert "Crows: Chough" in nest.card("A1").text


# The trust ladder


async def set_trust(nest, crow, level):
    steps = {"nestling": ["demote"] * 2, "fledgling": ["demote"], "flier": [], "veteran": ["promote"]}[level]
    for step in steps:
        await nest.command(f"flock {step} {crow}")
    nest.model.sortings = {1: {"owner": crow}}


@pytest.mark.parametrize(("level", "allowed"), [("nestling", False), ("fledgling", True)])
async def test_from_fledgling_a_crow_uses_the_nests_files_unasked_and_may_hand_off(nest, level, allowed):
    await set_trust(nest, "Quill", level)
    nest.model.queue("Quill", *[hand_off("Rook", "Help.")] * allowed, use_tool("list_files"))

    await nest.give("tidy up")

    assert nest.states == ["done" if allowed else "asking"]
    assert ("hand_off" in nest.model.calls_by("Quill")[0].forms) == allowed


@pytest.mark.parametrize(("level", "allowed"), [("fledgling", False), ("flier", True)])
async def test_from_flier_a_crow_speaks_unprompted_and_claims_open_items(nest, level, allowed):
    for crow in ("Pica", "Corvin"):
        await set_trust(nest, crow, "fledgling")
    await set_trust(nest, "Rook", level)
    await nest.command("nest members Rook Quill")
    await nest.command("nest banter lively")
    nest.model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "nobody"}}

    nest.model.sortings[3] = {"owner": "Quill", "tool": "send_mail"}  # its card keeps the list open
    nest.model.queue("Quill", send_mail("sam@example.com"), task="email Sam")
    await nest.grant_mail()

    await nest.give("write the invite; an open item; email Sam")

    assert nest.item(2).owner == ("Rook" if allowed else "Quill")
    assert bool(nest.posts("Start small", by="Rook")) == allowed


@pytest.mark.parametrize(("demoted", "state"), [(True, "asking"), (False, "done")])
async def test_only_a_veteran_uses_a_standing_grant(nest, demoted, state):
    await nest.grant_mail()
    await nest.command("nest grant send_mail to Quill")
    assert "Only a veteran" in nest.told()
    await set_trust(nest, "Quill", "veteran")
    await nest.command("nest grant send_mail to Quill")
    if demoted:
        await nest.command("flock demote Quill")
    nest.model.queue("Quill", send_mail("sam@example.com"))

    await nest.give("email Sam")

    assert (nest.states, len(nest.smtp.mails)) == ([state], not demoted)


async def test_the_flock_shows_each_record_and_corvin_only_proposes_a_move(nest):
    nest.model.sortings = {n: {"owner": "Quill"} for n in range(1, 11)}
    await nest.give("\n".join(f"- note {n}" for n in range(10)))

    await nest.command("flock")

    assert "Writing (flier; 10 items, 10 passed at first review) Corvin proposes `flock promote Quill`" in nest.told()


async def test_a_crow_that_was_removed_stays_out_through_a_pause(nest):
    for command in ("nest remove Rook", "flock pause Rook", "approve A1", "nest remove Quill", "flock wake Rook"):
        await nest.command(command)
    await nest.command("approve A2")
    await nest.command("nest")

    assert nest.post("Rook is now active") and "Chough" in nest.told() and "Rook," not in nest.told().partition("(")[0]
