import pytest

from crows.events.moves import Deliver
from crows.events.work import Moved
from tests.standins.model import Always, Fault, Held, ask, deliver, give_back, hand_off, say, text, use_tool, verdict


@pytest.fixture
def quill(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    return lambda *answers: nest.model.queue("Quill", *answers)


async def test_a_plain_item_is_one_post_and_its_pass_is_a_footer(nest, quill):
    quill(deliver("Dear all, come.", remark="A masterpiece, darling."))

    await nest.give("write the invite")

    assert [seen.speaker for seen in nest.transcript] == ["Pica", "Corvin", "Quill", "Pica"]
    result = nest.post("Dear all, come.")
    assert result.thread == nest.board.id
    assert "read by Sable" in result.text and "A masterpiece, darling." in result.text


async def test_the_reviewer_sees_what_the_person_will_but_not_the_authors_words_to_others(nest, quill):
    quill(hand_off("Rook", "PRIVATE DOUBT"), deliver("The invite.", remark="I have posted it."))

    await nest.give("write the invite")

    [review] = nest.model.calls_by("Sable")
    assert "The invite." in review.prompt and "I have posted it." in review.prompt and "PRIVATE" not in review.prompt


async def test_after_two_failed_reviews_the_person_gets_the_draft(nest, quill):
    quill(deliver("First try."), deliver("Second try."))
    nest.model.queue("Sable", verdict("needs_changes", "No date."), verdict("needs_changes", "Still no date."))

    await nest.give("write the invite")

    assert "No date." in nest.model.calls_by("Quill")[1].prompt
    assert (nest.item(1).state, nest.item(1).reviewer) == ("blocked", "")
    handed = nest.post("Second try.")
    assert "Still no date." in handed.text and handed.buttons == ["Retry", "Drop it"]


async def test_a_review_can_leave_a_decision_to_the_person(nest, quill):
    nest.model.queue("Sable", verdict("needs_decision", "Formal or friendly?"))
    await nest.give("write the invite")
    assert nest.post("Formal or friendly?", by="Sable").pinged == ["ada"]

    await nest.reply("friendly")

    assert nest.item(1).state == "done"


@pytest.mark.parametrize(
    "claim",
    [
        deliver("I've sent the email to the landlord."),
        deliver("Sent."),
        deliver("Hello.", remark="I have emailed him."),
    ],
)
async def test_saying_sent_without_a_tool_result_is_never_done(nest, quill, claim):
    quill(claim)

    await nest.give("email the landlord")

    assert nest.item(1).state == "drafted"  # though Sable passed it
    assert nest.item(1).reason.startswith("Nothing was sent.")
    assert nest.post("Nothing was sent.", by="Quill") and nest.posts("I have emailed him") == []


@pytest.mark.parametrize("who", ["triage", "author", "reviewer"])
async def test_a_step_left_to_the_person_makes_it_drafted_whoever_notices(nest, quill, who):
    if who == "triage":
        nest.model.sortings[1] |= {"kind": "prepare", "note": "Book it."}
    quill(deliver("Table for two at eight.", left_for_person="Book it." if who == "author" else "None"))
    nest.model.queue("Sable", verdict("ready", left_for_person="Book it." if who == "reviewer" else "n/a"))

    await nest.give("dinner on Friday")

    assert (nest.item(1).state, nest.item(1).reason) == ("drafted", "Book it.")


async def test_a_question_waits_for_ever_and_a_reply_answers_it(any_nest):
    any_nest.model.sortings = {2: {"owner": "Quill"}}
    any_nest.model.queue("Quill", ask("For which day?"), task="invite")
    await any_nest.give("plan the week; write the invite")
    await any_nest.wait(minutes=60 * 24 * 30)
    assert any_nest.states == ["done", "blocked"]

    await any_nest.reply("#2 Friday")

    assert any_nest.states == ["done", "done"]
    assert "For which day?" in (prompt := any_nest.model.calls_by("Quill")[-1].prompt) and "says: Friday" in prompt
    assert len(any_nest.posts("Report on")) == 1


async def test_a_reply_has_the_same_crow_revise_a_finished_item(any_nest):
    any_nest.model.sortings = {1: {"owner": "Chough"}}
    any_nest.model.queue("Chough", deliver("Esteemed guests."), deliver("Hi folks."))
    await any_nest.give("write the invite; plan the week")
    await any_nest.restart()

    await any_nest.reply("#1 too formal")

    assert "read by Sable" in any_nest.post("Hi folks.", by="Chough").text
    assert "Esteemed guests." in any_nest.model.calls_by("Chough", "invite")[-1].prompt


@pytest.mark.parametrize(
    ("words", "wakes"), [("shorter please", True), ("Thanks, great work! 🎉", False), ("@bo what do you think?", False)]
)
async def test_in_a_single_items_thread_a_reply_needs_no_number(chat_nest, words, wakes):
    await chat_nest.give("write the invite")
    chat_nest.model.queue("Pica", *[say("A pleasure.")] * words.startswith("Thanks"))

    await chat_nest.reply(words)

    assert len(chat_nest.model.calls_by("Quill")) == 1 + wakes


async def test_a_crow_that_lost_its_claim_cannot_deliver(nest, quill):
    slow = Held(deliver("The slow version."))
    quill(slow, deliver("The short version."))
    await nest.give("write the invite", wait=False)
    await slow.reached.wait()
    [job] = nest.app.db.open_jobs("item is not null")
    await nest.until(lambda: not nest.posting)

    await nest.reply("make it short")
    slow.released.set()
    await nest.app.loop.submit(Moved(job=job.id, move=Deliver(result="The slow version.")))  # past the cancel
    await nest.settle()

    assert nest.item(1).result == "The short version."
    assert nest.posts("The slow version.") == []


@pytest.mark.parametrize(("named", "helper"), [(" @rook ", "Rook"), ("Chough and Rook", "Chough")])
async def test_a_hand_off_goes_to_one_valid_crow(nest, quill, named, helper):
    quill(hand_off(named, "Find a date."))

    await nest.give("write the invite")

    assert nest.post("Helping ").speaker == helper
    assert (nest.item(1).state, nest.item(1).owner) == ("done", "Quill")


@pytest.mark.parametrize("named", ["Gandalf", "Sable", "Quill"])
async def test_a_hand_off_to_nobody_leaves_the_claim_where_it_was(nest, quill, named):
    quill(hand_off(named, "Find a date."))

    await nest.give("write the invite")

    assert nest.posts("Helping ") == []
    assert (nest.item(1).state, nest.item(1).owner) == ("done", "Quill")


async def test_endless_hand_offs_end_at_the_items_cap(nest, quill):
    await nest.restart(work={"turns": 12})
    quill(Always(hand_off("Rook", "Again.")))

    await nest.give("write the invite")

    assert len(nest.model.calls_by("Quill")) + len(nest.model.calls_by("Rook")) == 12
    assert nest.item(1).state == "blocked" and "12 turns" in nest.item(1).reason


async def test_an_item_that_is_given_back_is_yours_and_says_why(nest, quill):
    quill(give_back("It needs your signature."))

    await nest.give("sign the lease")

    assert (nest.item(1).state, nest.item(1).reason) == ("yours", "It needs your signature.")


async def test_items_start_urgent_first_and_after_what_they_need(nest):
    await nest.restart(concurrency=1)
    nest.model.sortings = {1: {"priority": "low"}, 2: {"needs": [3], "priority": "urgent"}, 4: {"priority": "urgent"}}
    nest.model.sortings[3] = {"owner": "Rook"}
    nest.model.queue("Rook", deliver("GAMMA'S RESULT"), task="gamma")

    await nest.give("alpha; beta; gamma; delta")

    turns = [call for call in nest.model.calls if "deliver" in call.forms]
    assert [call.task for call in turns] == ["delta", "gamma", "beta", "alpha"]
    assert ["GAMMA'S RESULT" in call.prompt for call in turns] == [False, False, True, False]


async def test_no_more_calls_run_at_once_than_the_setting_allows(nest):
    await nest.restart(concurrency=3)
    held = [Held(None) for _ in range(3)]
    nest.model.sortings = {n: {"owner": "Quill"} for n in range(1, 7)}
    nest.model.queue("Quill", *held)
    await nest.give("a1; b2; c3; d4; e5; f6", wait=False)
    for one in held:
        await one.reached.wait()

    assert nest.states == ["working"] * 3 + ["queued"] * 3
    for one in held:
        one.released.set()
    await nest.settle()
    assert (nest.model.most_at_once, set(nest.states)) == (3, {"done"})


async def test_a_person_can_have_an_item_go_ahead_without_what_it_needs(nest):
    nest.model.sortings = {1: {"kind": "yours", "note": "No phone."}, 2: {"needs": [1]}}
    await nest.give("call the hall; write the invite")

    await nest.press(nest.post("Not started", by="Corvin"), "Go ahead anyway")

    assert nest.states == ["yours", "done"]


async def test_a_long_result_is_its_opening_and_a_file_and_is_passed_on_whole(chat_nest):
    lines = [f"print({n})  # step number {n}" for n in range(600)]
    long = "```python\n" + "\n".join(lines) + "\n```"
    chat_nest.model.sortings = {1: {"owner": "Jackdaw"}, 2: {"owner": "Quill", "needs": [1]}}
    chat_nest.model.queue("Jackdaw", deliver(long))

    await chat_nest.give("write the script; document it")

    opening, [file] = chat_nest.post("# step number", by="Jackdaw"), chat_nest.stage.received()
    assert lines[0] in opening.text and lines[-1] not in opening.text and "results/" not in opening.text
    assert (file.name, file.data.decode(), file.thread) == ("write-the-script.md", long, opening.thread)
    assert lines[-1] in chat_nest.model.calls_by("Quill")[0].prompt


async def test_a_long_result_is_posted_whole_where_the_upload_is_refused(chat_nest):
    chat_nest.stage.forbid_uploads()
    chat_nest.model.queue("Quill", deliver("A line of the handbook. " * 150 + "The end."))

    await chat_nest.give("write the handbook")
    await chat_nest.restart()

    assert chat_nest.post("I could not hand over write-the-handbook.md") and chat_nest.post("The end.", by="Quill")


async def test_a_file_that_a_crow_wrote_is_reviewed_and_shown(nest, quill):
    quill(
        use_tool("write_file", path="notes/rota.md", text="Monday: bins"), deliver("I have saved it as notes/rota.md.")
    )

    await nest.give("keep a rota")

    assert (nest.home / "nests/1/notes/rota.md").read_text() == "Monday: bins"
    assert "Monday: bins" in nest.model.calls_by("Sable")[0].prompt
    assert [(file.name, file.data) for file in nest.stage.received()] == [("rota.md", b"Monday: bins")]


async def test_a_nestling_asks_before_any_tool_and_cannot_hand_off(nest, quill):
    (nest.home / "flock").mkdir()
    (nest.home / "flock/quill.yaml").write_text("name: Quill\ntrust: nestling\n")
    await nest.restart()
    quill(use_tool("write_file", path="a.md", text="A"))
    await nest.give("keep a note")
    assert not (nest.home / "nests/1/a.md").exists()

    await nest.press(nest.card("A1"), "Approve")

    assert (nest.home / "nests/1/a.md").exists() and nest.item(1).state == "done"
    assert "hand_off" not in nest.model.calls_by("Quill")[0].forms


async def test_a_provider_that_keeps_failing_fails_that_item_alone_with_retry(nest, quill):
    quill(*[Fault(500)] * 5)
    await nest.give("write the invite; plan the week")
    assert nest.states == ["failed", "done"]

    await nest.press(nest.post("kept failing", by="Quill"), "Retry")

    assert nest.states == ["done", "done"]


async def test_cancel_drops_an_item_in_mid_call(any_nest):
    slow = Held(deliver("Too late."))
    any_nest.model.sortings = {1: {"owner": "Quill"}}
    any_nest.model.queue("Quill", slow)
    await any_nest.give("write the invite; plan the week", wait=False)
    await slow.reached.wait()

    await any_nest.command("cancel 1")

    assert any_nest.states == ["cancelled", "done"]
    assert "Dropped by ada" in any_nest.board.text


async def test_a_restart_in_mid_call_loses_nothing_and_repeats_no_post(chat_nest):
    slow = Held(text("never arrives"))
    chat_nest.model.sortings = {1: {"owner": "Quill"}}
    chat_nest.model.queue("Quill", slow)
    await chat_nest.give("write the invite; plan the week", wait=False)
    await slow.reached.wait()

    await chat_nest.restart()

    assert chat_nest.states == ["done", "done"]
    assert sorted(seen.speaker for seen in chat_nest.transcript) == ["Chough", "Corvin", "Pica", "Pica", "Quill"]


async def test_nobody_is_pinged_by_a_list_a_result_or_an_edit(chat_nest):
    shout = f"@everyone @here <!channel> <!here> <@{chat_nest.stage.id_of('bo')}>"
    chat_nest.model.sortings = {1: {"owner": "Quill"}, 2: {"kind": "yours", "note": shout}}
    chat_nest.model.queue("Quill", deliver(f"Listen, {shout}!", remark=shout))

    await chat_nest.give("- tell @everyone and @here the news\n- wake <!channel>")

    assert "everyone" in chat_nest.board.text and chat_nest.post("Listen, ")
    assert [(seen.speaker, seen.pinged) for seen in chat_nest.transcript if seen.pinged] == [("Pica", ["ada"])]


async def test_one_question_holds_up_many_with_one_post_and_its_answer_brings_the_report_up_to_date(nest):
    nest.model.sortings = {
        1: {"kind": "ask", "note": "Where?"},
        2: {"needs": [1]},
        3: {"needs": [1]},
        4: {"needs": [3]},
    }
    await nest.give("pick the venue; write the invite; plan the menu; list the shopping")
    assert (nest.states, len(nest.posts("Not started", by="Corvin"))) == (["blocked"] * 4, 1)

    await nest.reply("#1 the Old Mill")

    assert "4 done" in nest.post("Report on").text


async def test_a_reply_lets_an_item_go_ahead_without_what_it_needs(nest):
    nest.model.sortings = {1: {"kind": "yours", "note": "No phone."}, 2: {"needs": [1]}}
    await nest.give("call the hall; write the invite")

    await nest.reply("#2 I rang them: it is the Old Mill")

    assert nest.states == ["yours", "done"]


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_without_threads_a_number_that_fits_two_lists_changes_neither(any_nest):
    any_nest.model.queue("Quill", ask("Which day?"))
    await any_nest.give("write the invite")
    await any_nest.give("plan the week")
    calls = len(any_nest.model.calls)

    await any_nest.say("#1 Tuesday")
    assert len(any_nest.model.calls) == calls and any_nest.post("L1#1 or L2#1")

    assert 'Reply "L1#1' in any_nest.post("Which day?", by="Quill").text
    await any_nest.say("L1#1 Tuesday")
    assert any_nest.item(1, todo=1).state == "done"


async def test_a_prompt_that_is_forbidden_fails_only_its_own_item(nest, quill):
    quill(Fault(403, "Flagged by moderation"))

    await nest.give("write the invite; plan the week")

    assert nest.states == ["failed", "done"] and "moderation" in nest.item(1).reason
