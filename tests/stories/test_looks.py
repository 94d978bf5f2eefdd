"""How a list reads: its board, its report, its threads, `status` and Home."""

import asyncio
import re

import pytest

from crows.domain.items.item import Tick, TodoList
from crows.engine.pieces import cut_to_fit
from crows.events.views import MAX_BUTTONS, MAX_PARTS
from crows.lists.board import draw_board
from crows.lists.report import draw_report
from crows.port import Board, Button, Note, Part, Person, Post, Row, TryLater
from tests.standins.core import FLOCK
from tests.standins.model import deliver, send_mail

MIXED = "- Write the launch post\n- Plan the trip\n- Call the venue\n- Mail Sam the agenda\n- Find a caterer"


async def give_mixed(nest):
    """One item of each ending. The fourth waits for its card."""
    nest.model.sortings = {
        2: {"kind": "ask", "note": "Which city?"},
        3: {"kind": "yours", "note": "No phone."},
        4: {"owner": "Quill", "tool": "send_mail"},
        5: {"kind": "prepare", "note": "Book it yourself."},
    }
    nest.model.queue("Quill", send_mail("sam@example.com"), task="Mail Sam")
    await nest.grant_mail()
    await nest.give(MIXED)


def top_level(nest):
    return [seen for seen in nest.transcript if seen.thread is None]


def visible(markdown):
    return re.sub(r"\*\*|\[|\]\([^)]*\)", "", markdown)


def person(nest, name):
    return Person(id=nest.stage.id_of(name), name=name)


async def test_a_list_of_five_is_a_board_and_a_report_that_stays_true(chat_nest):
    nest = chat_nest
    await give_mixed(nest)
    await nest.wait(minutes=10)

    board, report = top_level(nest)
    assert "Write the launch post, Plan the trip" in board.text and "Asked by ada" in board.text
    assert "2 need you" in board.text and not re.search("blocked|queued|A1", board.text + report.text)
    assert report.text.index("Which city?") < report.text.index("No phone.") < report.text.index("Made:")
    assert {"Answer…", "Ask again", "Done", "More…"} == {*report.buttons}
    assert "post:" not in report.text and report.pinged == ["ada"]
    assert nest.post("Reply here to answer").buttons == ["Answer…", "Use your judgement", "Drop it"]
    assert nest.post("Left for you").buttons == ["Done", "Change…"]

    nest.model.queue("Chough", deliver("Three days in Lisbon."))
    await nest.reply("#2 Lisbon")
    await nest.command("cancel 4")

    _, report = top_level(nest)
    assert "2 done" in report.text and "Which city?" not in report.text and "Ask again" not in report.buttons
    assert nest.post("Reply here to answer").buttons == [] and nest.post("Left for you").buttons
    assert nest.post("Three days in Lisbon.").pinged == report.pinged == ["ada"]


async def test_a_second_round_is_one_line_in_the_thread(nest):
    nest.model.sortings = {number: {"kind": "ask", "note": "Which?"} for number in (1, 2)}
    await nest.give("plan the trip; plan the party")

    await nest.command("retry 1, 2")

    again = nest.post("Back with 2 more: 2 done")
    assert (again.thread, again.pinged, len(top_level(nest))) == (nest.board.id, ["ada"], 2)


async def test_one_added_item_is_one_short_line_and_its_result_calls_the_person(nest):
    await nest.give("write the invite")

    await nest.command("add L1 write five taglines")

    assert nest.posts(by="Corvin")[-1].text.endswith(" takes it: #2 write five taglines")
    assert nest.post("**#2 write five taglines**").pinged == ["ada"] and len(top_level(nest)) == 2
    assert nest.board.text.startswith("write the invite · List L1") and "2 done" in nest.post("Report on").text


async def test_an_item_is_ticked_only_once_its_result_is_there_to_open(nest):
    send, reached, released = nest.adapter.send, asyncio.Event(), asyncio.Event()

    async def hold_the_result(post):
        if isinstance(post.view, Note) and post.view.footer.startswith("✅"):
            reached.set()
            await released.wait()
        return await send(post)

    nest.adapter.send = hold_the_result
    await nest.give("write the invite", wait=False)
    await reached.wait()
    early = draw_board(nest.app.db, 1)
    released.set()
    await nest.settle()

    assert nest.states == ["done"] and early.rows[0].icon != "✅" and "done" not in early.summary
    assert "✅" in nest.board.text and draw_board(nest.app.db, 1).rows[0].link


@pytest.mark.parametrize("chat_nest", ["discord"], indirect=True)  # which finds a note again by its words
async def test_a_report_that_changed_while_its_fate_was_unknown_is_not_sent_twice(chat_nest):
    nest, send = chat_nest, chat_nest.adapter.send
    nest.model.sortings = {1: {"kind": "ask", "note": "Which city?"}}

    async def lose_the_receipt(post):
        receipt = await send(post)
        if isinstance(post.view, Note) and "Report on" in post.view.text:
            await nest.stage.command("ada", "cancel 1")
            raise TryLater("the connection dropped")
        return receipt

    nest.adapter.send = lose_the_receipt
    await nest.give("plan the trip")

    assert "1 dropped" in nest.post("Report on").text


async def test_a_long_lists_threads_name_their_items_and_its_report_fits_a_phone(nest):
    await nest.restart(work={"confirm_above": 500})
    nest.model.sortings = {n: {"topic": ("launch", "office move")[n % 2]} for n in range(1, 9)}
    nest.model.sortings |= {n: {"kind": "yours", "note": "It takes hands. " * 9} for n in range(9, 61)}

    await nest.give("\n".join(f"- Piece {n} of [the](https://a.example) **long {'job ' * 20}" for n in range(1, 61)))

    opening = nest.post("**Office move**").text
    assert "#1 Piece 1 of" in opening and "#7 Piece 7 of" in opening and "murder" not in opening
    report = draw_report(nest.app.db, 1)
    named = len([part for part in report.parts if part.buttons])
    assert len(visible(report.text) + report.footer) <= 700 and len(report.text.splitlines()) < 15
    assert f"and {52 - named} more" in report.text and report.text == "\n".join(part.text for part in report.parts)
    assert "](https://a.example)" not in report.text and report.text.count("**") % 2 == 0

    await nest.command("status")
    reply = nest.stage.private("ada")
    assert "and 37 more" in reply.text and 0 < len(reply.buttons) <= MAX_BUTTONS


async def test_a_board_shows_steps_people_dates_and_ticks_under_a_title_that_stays(nest):
    nest.model.sortings = {n: {"kind": "yours", "note": "No hands."} for n in (1, 2, 3)}
    await nest.give("move house; sell the piano; pack")
    db, tx, bo = nest.app.db, nest.app.loop.tx, person(nest, "bo")
    title = draw_board(db, 1).title

    tx.update(nest.item(3), part_of=nest.item(1).id, assignee=bo, due="Fri 8 Jan")
    tx.update(nest.item(2), state="done", ticked=Tick(by=bo, state="yours", block=None, reason=""))
    tx.add(nest.item(1).model_copy(update={"number": 4, "title": "tell Sam"}))

    board = draw_board(db, 1)
    assert board.title == title and [(row.number, row.depth, row.note) for row in board.rows[1:3]] == [
        (3, 1, "for bo · due Fri 8 Jan"),
        (2, 0, "ticked off by bo"),
    ]
    assert board.rows[1].action == "item L1#3" and "pack" not in draw_report(db, 1).text

    # Being given an item does not show that bo is in the channel.
    [hidden] = nest.app.core("slack").overview(bo).needs
    assert "pack" not in hidden.text and hidden.link and not hidden.buttons
    await nest.command("status", by="bo")
    [entry] = nest.app.core("slack").overview(bo).needs
    assert "pack" in entry.text and entry.buttons[0].action == "done L1#3" and entry.channel
    assert "L1#3" in nest.told("bo") and "L1#1" not in nest.told("bo")


async def test_a_preview_shows_each_items_words_and_drops_one_from_its_menu(any_nest):
    nest = any_nest
    await nest.restart(work={"confirm_above": 1})
    await nest.give("write the invite; plan the week; order cake")
    nest.app.loop.tx.update(nest.item(1), quote="Ada will see to the invite")

    await nest.stage.pick("ada", nest.board, "plan the week")
    await nest.settle()

    assert "Ada will see to the invite" in nest.board.text and "2 items" in nest.board.text
    assert [row.number for row in draw_board(nest.app.db, 1).rows] == [1, 3]
    assert nest.app.db.get(TodoList, 1).state == "waiting"


async def test_status_shows_all_that_is_open_across_lists_with_buttons_that_work(any_nest):
    nest = any_nest
    await give_mixed(nest)
    nest.model.sortings = {1: {"kind": "yours", "note": "No spade."}}
    await nest.give("dig the pond")

    await nest.command("status")

    reply = nest.stage.private("ada")
    assert all(words in reply.text for words in ("a yes or no", "Which city?", "Book it", "No phone.", "No spade."))
    assert reply.buttons.count("Done") == 3 and "Answer…" in reply.buttons and "Approve" not in reply.buttons


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_the_terminal_shows_what_to_type_and_prints_nothing_again_when_it_is_edited(any_nest):
    nest = any_nest
    nest.model.sortings = {1: {"kind": "ask", "note": "Which city?"}}
    await nest.give("plan the trip")
    await nest.stage.press_beside("ada", nest.post("Report on"), "plan the trip", "More…")
    await nest.say("L1#1 Lisbon")

    screen = nest.stage.screen.getvalue()
    assert "Which city?\n   [Answer…: change L1#1 …]  [More…: item L1#1]" in screen and nest.states == ["done"]
    assert screen.count("Report on") == screen.count("to answer") == 1


@pytest.mark.parametrize("thread", [None, "1"])
def test_a_note_that_is_cut_keeps_each_part_and_its_buttons_once(thread):
    sizes = (5, 40, 3, 90, 7)
    parts = [
        Part(text=f"w{n} " * size, buttons=(Button(label="Go", action=f"go {n}"),)) for n, size in enumerate(sizes)
    ]
    note = Note(text="\n".join(part.text for part in parts), parts=tuple(parts))

    pieces = cut_to_fit(Post("k", "c", thread, FLOCK[0], note, 0), lambda post: len(post.view.text) <= 100)

    cut = [part for piece in pieces for part in piece.view.parts]
    assert [word for part in cut for word in part.text.split()] == note.text.split()
    assert [word for piece in pieces for word in piece.view.text.split()] == note.text.split()
    assert [button for part in cut for button in part.buttons] == [part.buttons[0] for part in parts]
    assert all(len(piece.view.text) <= 100 and len(piece.view.parts) <= MAX_PARTS for piece in pieces)


def test_a_shortened_board_shows_no_step_under_the_wrong_item():
    rows = [(1, "blocked", 0), (4, "blocked", 1), (2, "done", 0), (3, "blocked", 1)]
    board = Board(title="", summary="", rows=[Row(number=n, title="", state=s, icon="", depth=d) for n, s, d in rows])

    [piece] = cut_to_fit(Post("k", "c", None, FLOCK[0], board, 0), lambda post: len(post.view.rows) <= 3)

    assert [(row.number, row.depth) for row in piece.view.rows] == [(1, 0), (4, 1), (3, 0)]
