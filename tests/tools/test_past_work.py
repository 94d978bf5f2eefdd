from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from crows.agent import past_work
from crows.agent.tools.actions import Action
from crows.domain.nests.threads import Line
from tests.record.test_record import forget
from tests.standins.crow_answers import deliver, say
from tests.standins.model import Move
from tests.standins.provider import together, use_tool

POLICY = (
    "Members may bring guests. " * 40 + "Money is returned within 14 days. " + "Dogs stay outside. " * 1500 + "The end."
)


def find(query):
    return use_tool("find_work", query=query)


def open_(ref, page=1):
    return use_tool("open_work", ref=ref, page=str(page))


@pytest.fixture
async def nest(nest):
    nest.write_crow("Quill", tools=["find_work", "open_work", "write_file"])
    nest.model.sortings = {number: {"owner": "Quill"} for number in range(1, 15)}
    await nest.restart()
    return nest


async def look(nest, *calls, task="look back"):
    """What each of these calls gives a crow that works on a new list."""
    nest.model.queue("Quill", together(*calls), task=task)
    await nest.give(task)
    return [action.output for action in nest.app.db.all(Action, "where item = ? order by id", nest.item(1).id)]


def refs(output):
    return [line.partition(" · ")[0] for line in output.splitlines() if " · " in line and line[0] != " "]


async def test_yesterdays_work_is_found_from_a_description_and_opened_whole(nest):
    nest.stage.workspace.users[nest.stage.id_of("ada")]["tz"] = "America/Los_Angeles"
    nest.clock.time = datetime(2031, 3, 6, 19, 30, tzinfo=ZoneInfo("America/Los_Angeles")).timestamp()
    saving = use_tool("write_file", path="terms.md", text="Terms")
    nest.model.queue("Quill", saving, deliver("A first go."), deliver(POLICY), task="refund policy")
    nest.model.queue("Pica", Move("take_list", {"tasks": "write a refund policy from the attached"}))
    await nest.stage.attach_files("ada", "@crows write a refund policy from the attached", {"old.txt": b"No refunds."})
    await nest.settle()
    await nest.reply("#1 mention the dogs", by="bo")
    nest.model.queue("Rook", say("Bikes go in the shed."))
    await nest.say("@Rook what should our parking rule be?", by="bo")
    line = nest.app.db.first(Line, "where speaker = 'Rook'").id
    await nest.wait(minutes=24 * 60)
    await nest.give("Party:\n- write the invite\n- plan the games", by="bo")

    returned, parking, by_file, other_words, newest, first, last, talk, todo, own = await look(
        nest,
        *map(find, ["returning money", "parking rules", "terms.md", "Rückerstattung", ""]),
        *(open_("l1 #1"), open_("L1#1", 2), open_(f"C{line}"), open_("L2"), open_("L3#1")),
    )

    heading = "L1#1 · write a refund policy from the attached · by Quill for ada · done · Thursday 6 March 2031, 19:30"
    assert returned.startswith(f"Best matches:\n{heading}\n  Files: terms.md\n") and "within 14 days" in returned
    assert refs(parking)[0] == f"C{line}" and "by Rook for bo" in parking and refs(by_file)[0] == "L1#1"
    assert other_words.startswith("Nothing has those words") and refs(other_words) == refs(newest)
    assert refs(newest)[:3] == ["L2#2", "L2#1", "L2"] and set(refs(newest)[3:]) == {"L1#1", f"C{line}"}
    assert all(words in first for words in ("made:\nterms.md", "attached/2-old.txt", "bo: mention the dogs"))
    assert POLICY in first.removesuffix("\n(page 1 of 2)") + last
    assert "our parking rule be?" in talk and talk.endswith("Result:\nBikes go in the shed.")
    assert "L2#1 · write the invite · Quill · done\nL2#2 · plan the games" in todo
    assert own == "L3#1 is the item that you are working on."


async def test_neither_another_nests_work_nor_a_forgotten_list_is_found_or_opened(nest):
    await nest.give("write the zebra notice")
    nest.model.queue(
        "Rook", say("Stripes suit a zebra."), say("I saw: write the zebra notice"), say("A private zebra.")
    )
    await nest.reply("@Rook any thoughts?")
    await nest.say("@Rook what did you see?")
    await nest.stage.say_directly("bo", "@Rook and between us?")
    await nest.settle()
    await nest.stage.say_directly("bo", "- write my zebra diary\n- plan my week")
    await nest.settle()
    in_list, quoting, private = nest.app.db.column("select id from lines where speaker = 'Rook' order by id")
    ours, theirs = ["L1#1", "L1", f"C{in_list}", f"C{quoting}"], ["L2#1", "L2", f"C{private}", "L" + "9" * 30, "zebra"]
    calls = [find("zebra"), *map(open_, ours + theirs)]

    found, *opened = await look(nest, *calls)
    assert set(refs(found)) == set(ours) - {"L1"} and "diary" not in found and "private" not in found
    assert ["zebra" in one for one in opened[:4]] == [True] * 4
    assert all(one.startswith("This nest has no ") for one in opened[4:]) and len(opened) == 9

    await forget(nest, 1)
    found, *opened = await look(nest, *calls, task="look again")
    assert refs(found) == ["L3#1"] and [one.startswith("This nest has no ") for one in opened] == [True] * 9


async def test_a_search_says_where_it_stopped_and_older_work_still_opens(nest, monkeypatch):
    monkeypatch.setattr(past_work, "MOST_ENTRIES", 3)
    assert await look(nest, find("anything"), task="begin") == ["There is no earlier work in this nest."]
    await nest.wait(minutes=1)
    await nest.give("write the memo; write the note")

    found, opened = await look(nest, find("write"), open_("L1#1"))

    assert refs(found) == ["L2#2", "L2#1"] and "Only the newest" in found and "Task:\nbegin" in opened
