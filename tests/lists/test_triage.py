import pytest

from tests.standins.model import Fault, Move, text


def numbered(count):
    return "\n".join(f"{n}. write note {n}" for n in range(1, count + 1))


def row(number, **fields):
    return {"number": number, "kind": "do", "owner": "Rook", **fields}


@pytest.mark.parametrize(
    ("named", "owner"),
    [("  quill\n", "Quill"), ("**@Quill**", "Quill"), ("Quill, Rook", "Quill"), (["Chough", "Rook"], "Chough")]
    + [(nobody, "Rook") for nobody in ("Gandalf", "Sable", "", None)],
)
async def test_one_valid_crow_owns_the_item_whatever_the_model_names(nest, named, owner):
    nest.model.sortings = {1: {"owner": named}}

    await nest.give("write the invite")

    assert (nest.item(1).state, nest.item(1).owner) == ("done", owner)


async def test_items_that_came_back_twice_or_never_are_asked_again_one_by_one(nest):
    nest.model.queue("Corvin", Move("triage", {"items": [row(1), row(2), row(2), row(99), row(4, kind="maybe"), "x"]}))

    await nest.give(numbered(4))

    batches = [call.prompt.count("write note") for call in nest.model.calls if "triage" in call.forms]
    assert batches == [4, 1, 1, 1]
    assert nest.states == ["done"] * 4


async def test_an_item_that_triage_cannot_sort_is_worked_but_never_done(nest):
    nest.model.queue("Corvin", text("Caw."), text("Caw!"))

    await nest.give("pay the rent")

    assert nest.states == ["drafted"]


async def test_yours_and_ask_items_cost_no_work_and_say_why(nest):
    nest.model.sortings = {1: {"kind": "yours", "note": "No phone."}, 2: {"kind": "ask", "note": "Which city?"}}

    await nest.give("call Sam; plan the trip")

    assert (nest.states, len(nest.model.calls)) == (["yours", "blocked"], 1)
    report = nest.post("Report on").text
    assert report.index("Which city?") < report.index("No phone.")
    await nest.reply("Lisbon")
    await nest.reply("#1 write me a script for the call")
    assert nest.states == ["drafted", "done"]


async def test_duplicates_are_merged_and_what_needed_one_waits_for_the_other(nest):
    nest.model.sortings = {3: {"same_as": 1}, 4: {"needs": [3]}}

    await nest.give("plan the move; Plan the  move; work out moving day, with the piano; tell the movers")

    assert nest.states == ["done", "merged", "merged", "done"]
    first, second = (call for call in nest.model.calls if "deliver" in call.forms)
    assert "with the piano" in first.prompt and "Earlier task: plan the move" in second.prompt


async def test_circular_and_impossible_dependencies_do_not_stall_the_list(nest):
    nest.model.sortings = {1: {"needs": [2, 1]}, 2: {"needs": [3]}, 3: {"needs": [1, 77, -1, 10**30]}}

    await nest.give(numbered(3))

    assert nest.states == ["done"] * 3


async def test_a_list_of_five_shares_the_boards_thread(chat_nest):
    await chat_nest.give(numbered(5))

    assert [seen.thread for seen in chat_nest.transcript if seen.thread != chat_nest.board.id] == [None, None]


async def test_a_large_list_asks_first_and_is_worked_in_at_most_four_murders(chat_nest):
    nest = chat_nest
    nest.model.sortings = {n: {"topic": f"theme {n % 7}"} for n in range(1, 41)}
    nest.model.sortings[2]["needs"] = [38]
    await nest.give(numbered(40))
    assert "40 items will take roughly" in nest.board.text and "tokens (cost unknown)" in nest.board.text
    assert nest.model.calls == []

    await nest.press(nest.board, "Go ahead")

    assert nest.states == ["done"] * 40
    assert sorted(next(iter(call.forms)) for call in nest.model.calls_by("Corvin")) == ["links", "triage", "triage"]
    roots = nest.posts("The results come in this thread")
    assert len(roots) == 4
    assert {seen.thread for seen in nest.posts("read by Sable")} == {root.id for root in roots}
    needing, needed = (nest.posts(f"#{number} write note {number}", by="Chough")[-1] for number in (2, 38))
    assert needing.thread == needed.thread
    assert "Earlier task: write note 38" in next(c for c in nest.model.calls if c.task == "write note 2").prompt


async def test_the_same_list_within_a_day_asks_before_working_it_twice(nest):
    await nest.give("write the invite; plan the week")
    calls = len(nest.model.calls)
    await nest.wait(minutes=120)

    await nest.give("- Plan the week\n- write the invite")
    assert "same list as L1, handed over 2 hours ago" in nest.board.text
    await nest.press(nest.board, "Drop all")
    await nest.command("retry L2#1")
    assert len(nest.model.calls) == calls and "dropped before it began" in nest.told()

    await nest.wait(minutes=23 * 60)
    await nest.give("write the invite; plan the week")
    assert nest.states == ["done", "done"]


@pytest.mark.parametrize(("given", "cause"), [("- [x] all done", "done"), (numbered(501), "500")])
async def test_a_list_that_cannot_be_worked_is_refused_privately(nest, given, cause):
    await nest.give(given)

    assert cause in nest.told()
    assert nest.transcript == nest.model.calls == []


async def test_items_whose_triage_failed_are_triaged_again_on_retry(nest):
    nest.model.queue("Corvin", *[Fault(503)] * 5)
    await nest.give(numbered(2))
    assert nest.states == ["failed", "failed"]

    await nest.press(nest.board, "Retry failed")

    assert nest.states == ["done", "done"]
    assert "2 done" in nest.post("Report on").text


async def test_a_small_model_sorts_one_item_a_call_and_code_decides_the_kind(nest):
    await nest.restart(model={"small": True, "moves": "json"}, smtp={})
    takes = ["text", "phone", "message", "text", "text"]
    nest.model.queue("", *(Move("takes", {"takes": word, "owner": "Quill"}) for word in takes), form="takes")
    await nest.restart(concurrency=1)

    await nest.give("write a toast; call Sam; tell Jo; pay the rent; translate #1 into French")

    assert nest.states == ["done", "yours", "drafted", "drafted", "done"]
    assert "Earlier task: write a toast" in nest.model.calls_by("Quill", "translate")[0].prompt


async def test_prose_around_a_list_is_named_as_background_and_reaches_the_crows(nest):
    await nest.give("# Fete\n\nOur budget is £200 this year.\n\n- [ ] plan the stalls\n- [ ] write the poster")

    assert 'not as tasks: "Our budget is £200 this year."' in nest.told()
    assert all("Fete" in call.prompt and "£200" in call.prompt for call in nest.model.calls if call.task)


async def test_links_are_still_found_when_part_of_triage_failed_at_first(nest):
    await nest.restart(concurrency=1)
    nest.model.sortings = {1: {"kind": "yours", "note": "No."}}
    nest.model.queue("Corvin", None, *[Fault(500)] * 5)
    await nest.give(numbered(25))
    nest.model.queue("Corvin", Move("triage", {"items": [row(n) for n in range(21, 26)]}))
    nest.model.sortings[25] = {"needs": [1]}

    await nest.press(nest.board, "Retry failed")

    assert nest.states == ["yours", *["done"] * 23, "blocked"]
