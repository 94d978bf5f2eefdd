"""A small model's ticks have proof too. It writes and points, and code counts, computes and mends."""

import pytest

from tests.standins.model import text
from tests.stories.test_proof import last_docx
from tests.stories.test_small_hands import answers

PROBLEM = "Work out what each of 14 pays if the room is 84 and snacks are 35"
RIGHT = "room = 84\nsnacks = 35\neach_pays = (room + snacks) / 14"
INVITE = "Write an invitation to our book club on 12 March"
MADE_UP = "Join our Book Club on March 12th at 7:00 PM to read Dune. Reply by 5 March to jo@example.com."
BLANKED = "Join our Book Club on March 12th at [time] to read [name]. Reply by [date] to [address]."


@pytest.fixture
async def small(nest):
    await nest.restart(model={"small": True, "moves": "json"})
    return nest


async def solve(small, *programs):
    small.model.takes, small.model.programs = "sums", list(programs)
    await small.give(PROBLEM)
    assert small.model.programs == []


async def test_a_word_problem_is_ticked_once_a_second_program_agrees(small):
    await solve(small, RIGHT, "share = 119 / 7", "share = 119 / 14")

    posted = small.post("Each pays: 8.50", by="Rook").text
    assert "(room + snacks) / 14 = 8.50" in posted and "✅ figures computed · recomputed by Sable" in posted
    assert not any("each_pays = (room + snacks)" in call.prompt for call in small.model.calls)


async def test_a_second_attempt_that_agrees_with_the_reviewer_is_the_one_that_is_ticked(small):
    await solve(small, "each_pays = 84 / 14", "share = 119 / 14", "share = 35 / 14", RIGHT)

    assert small.states == ["done"] and "Each pays: 8.50" in small.item(1).result


async def test_two_ways_that_agree_outweigh_the_authors_first(small):
    await solve(small, "each_pays = 84 / 14", "share = 119 / 14", "each = (84 + 35) / 14")

    assert small.states == ["done"] and "Share: 8.50" in small.item(1).result


@pytest.mark.parametrize(("name", "state"), [("share.docx", "done"), ("share.xlsx", "drafted")])
async def test_a_word_problem_is_not_ticked_without_the_file_that_it_asks_for(small, name, state):
    small.model.takes, small.model.programs = "sums", [RIGHT, "share = 119 / 14"]
    small.model.classify = lambda question, _: "yes" if "make a file" in question else None

    await small.give(f"{PROBLEM}, as {name}")

    assert small.states == [state] and (name in small.item(1).reason) == (state == "drafted")


async def test_a_program_that_fails_is_written_once_more(small):
    await solve(small, "each_pays = bill / 14", RIGHT, "share = 119 / 14")

    assert small.states == ["done"] and "Each pays: 8.50" in small.item(1).result


async def test_a_figure_that_nobody_comes_to_again_is_handed_over_unticked(small):
    await solve(small, RIGHT, "share = 119 / 7", "share = 84 / 14", "each_pays = 35 / 14")

    assert small.states == ["drafted"] and "Each pays: 8.50" in small.item(1).result
    assert small.post("worked out again, it comes to 17 or 6", by="Rook")


async def test_a_figure_for_which_no_program_runs_is_given_unticked(small):
    small.model.takes, small.model.programs = "sums", ["each_pays = bill / 14"] * 2

    await small.give(PROBLEM)

    assert small.states == ["drafted"] and "not worked out with run_python" in small.item(1).reason


async def test_an_agenda_is_fitted_to_its_length_by_code(small):
    small.model.rules = [[{"rule": "total_minutes", "is": "exactly", "n": 90}]]
    small.model.queue("Rook", text("1. Hello (10 minutes)\n2. Talk (100 minutes)\n3. Tea (40 minutes)"))

    await small.give("Plan a 90-minute agenda")

    assert small.item(1).result == "1. Hello (5 minutes)\n2. Talk (60 minutes)\n3. Tea (25 minutes)"
    assert small.post("✅ 90 minutes · 3 parts · read by Sable") and len(small.model.calls_by("Rook")) == 1


@pytest.mark.parametrize("file", ["", " as invitation.docx"])
async def test_what_an_invitation_makes_up_is_blanked_also_in_its_file(small, file):
    small.model.rules, small.model.names_seen = [[{"rule": "personal_message"}]], ["Dune", "Book Club"]
    small.model.queue("Rook", text(MADE_UP))
    answers(small, {"make a file": "yes"})

    await small.give(INVITE + file)

    assert small.states == ["done"] and small.item(1).result == BLANKED
    assert last_docx(small) == BLANKED if file else small.stage.received() == []


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("Write a poem with the words oak, ash and elm", ["oak", "ash", "elm"]),
        ("Write a poem, and mention Assam", ["Assam"]),
        ("Write a poem without the letter a", ["a"]),
        ('Write a poem without the word "in"', ["in"]),
        ("Write a function that counts the words in a string", []),
        ("Sum up the terms of our lease", []),
        ("Write a poem, and say why it rains", []),
        ("Write a poem, and mention a cat", []),
    ],
)
async def test_only_a_word_that_the_task_names_can_be_demanded(small, task, words):
    await small.give(f"- {task}\n- Write a toast")

    forms = [call.forms["rules"] for call in small.model.calls if "rules" in call.forms]
    offered = [one["properties"] for form in forms for one in form["rules"]["items"]["anyOf"]]
    assert [word for one in offered if "must_avoid" in one["rule"]["enum"] for word in one["text"]["enum"]] == words


async def test_a_date_that_was_given_is_not_left_as_a_blank(small):
    small.model.rules = [[{"rule": "personal_message"}]]
    small.model.queue("Rook", text("Join our book club on [12 March] at [time], or on [13 March]."))

    await small.give(INVITE)

    assert small.item(1).result == "Join our book club on 12 March at [time], or on [13 March]."


async def test_a_sum_in_conversation_is_computed(small):
    answers(small, {"\nsums: ": "sums"})
    small.model.programs = [RIGHT]

    await small.say(f"@Rook {PROBLEM}")

    assert "Not computed" not in small.post("Each pays: 8.50", by="Rook").text


@pytest.mark.parametrize(("in_writing", "state"), [("yes", "done"), ("no", "yours")])
async def test_a_question_of_history_is_not_turned_down_as_needing_live_data(small, in_writing, state):
    small.model.takes, small.model.classify = "live_data", lambda question, _: in_writing

    await small.give("Why did the Hanseatic League decline?")

    assert small.states == [state]
