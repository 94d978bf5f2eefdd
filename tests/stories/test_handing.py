"""Handing over: words beside a file are kept, and tasks are picked out of what is not plainly a list."""

import re

import pytest

from crows.app import REGISTRY
from crows.engine.replay import replay
from crows.events.people import Handed, Person, Place
from crows.lists.picking.quotes import Quotable
from crows.port import take_file
from tests.documents import samples
from tests.record.test_record import forget, stored
from tests.standins.model import Always, Fault, Held, Move, text

MINUTES = """# Boat club, 3 March

Ines said that the slipway is getting dangerous, and everybody agreed. Tomas will get
three quotes for the “QUINCE” slipway by Friday.

The raffle made £80, which has been banked. Ines is to draft the spring newsletter.
"""
EXPENSES = b"Shop,Category,Amount\nTesco,Food,12.50\nShell,Fuel,40.00\nAldi,Food,8.20\n"
AS_LIST = Move("take_as_list", {})


def task(title, quote, owner="", due="", same_as=0):
    return {"task": title, "quote": quote, "owner": owner, "due": due, "same_as": same_as}


def picks(*tasks, settled=()):
    return Move("picks", {"tasks": list(tasks), "settled": list(settled)})


def means(meaning):
    return Move("meaning", {"meaning": meaning})


QUOTES = task("Get slipway quotes", 'tomas will get three quotes for the "quince" slipway', "Tomas", "Friday")
NEWSLETTER = task("Draft the spring newsletter", "Ines is to draft the spring newsletter.", "Ines")


async def hand(nest, words, files, wait=True):
    """As the form does."""
    core = nest.app.core("slack")
    taken = [await take_file(core, name, data) for name, data in files.items()]
    place, ada = Place(platform="slack", channel=nest.stage.channel), Person(id=nest.stage.id_of("ada"), name="ada")
    told = await core.submit(Handed(key=str(nest.item(1)) + words, place=place, person=ada, text=words, files=taken))
    if wait:
        await nest.settle()
    return told


async def hand_minutes(nest, wait=True):
    return await hand(nest, "", {"minutes.md": MINUTES.encode()}, wait)


def titles(nest):
    return [nest.item(number).title for number in range(1, len(nest.states) + 1)]


def readings(nest):
    return [call for call in nest.model.calls if "picks" in call.forms]


def preview(nest):
    return nest.post("Go ahead?")


async def test_words_beside_a_spreadsheet_are_one_task_with_its_material(chat_nest):
    nest, words = chat_nest, "Summiere diese Ausgaben nach Kategorie"
    nest.model.queue("Pica", Move("take_list", {"tasks": f"- {words}"}))

    await nest.stage.give_file("ada", "expenses.csv", EXPENSES, f"@crows {words}")
    await nest.settle()

    assert titles(nest) == [words] and nest.states == ["done"]
    assert "Shell" in next(call for call in nest.model.calls if call.task == words).prompt


async def test_words_beside_pasted_cells_reach_pica_even_where_the_cells_are_a_list(nest):
    cells = [[{"type": "raw_text", "text": cell}] for cell in ("Task", "Call Sam", "Book the hall")]
    nest.model.queue("Pica", Move("take_list", {"tasks": "translate this"}))

    await nest.stage.say("ada", "@crows translate this", attachments=[{"blocks": [{"type": "table", "rows": cells}]}])
    await nest.settle()

    assert titles(nest) == ["translate this"]
    assert "Book the hall" in next(call for call in nest.model.calls if call.task == "translate this").prompt


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [("task", ["see to it"]), ("list", ["call Sam", "buy tea"]), ("both", ["see to it", "call Sam", "buy tea"])],
)
async def test_the_model_says_what_words_in_a_form_mean_and_a_plain_list_needs_no_preview(nest, meaning, expected):
    nest.model.queue("Corvin", means(meaning))

    await hand(nest, "see to it", {"todo.md": b"- call Sam\n- buy tea"})

    work = next(call for call in nest.model.calls if call.task == expected[0]).prompt
    assert titles(nest) == expected and not nest.posts("Go ahead?")
    assert "see to it" in work and ("todo.md" in work) == (meaning == "task")


async def test_beside_a_marked_list_a_checklist_is_more_list_and_any_other_file_is_material(nest):
    files = {"more.md": b"- [ ] buy tea\n- [x] buy milk", "notes.md": b"- rain likely\n- hall is cold"}

    told = await hand(nest, "- plan the fair\n- write the invite", files)

    assert titles(nest) == ["plan the fair", "write the invite", "buy tea"] and "to read: notes.md" in told


async def test_a_typed_task_gets_no_preview_however_it_is_written(nest):
    await nest.give("Write to the landlord. He has not fixed the tap. " * 15)
    assert nest.states == ["done"]

    nest.model.queue("Corvin", means("task"))
    await nest.give(f"Tidy these up:\n\n{MINUTES}")
    assert titles(nest) == ["Tidy these up:"] and nest.states == ["done"] and "raffle" in nest.item(1).notes


async def test_tasks_are_picked_from_minutes_and_only_those_that_are_confirmed_are_worked(chat_nest):
    nest = chat_nest
    nest.model.queue("Pica", AS_LIST)
    nest.model.queue("Corvin", picks(QUOTES, task("Wire the money", "Ines will wire the money"), NEWSLETTER, QUOTES))

    await nest.stage.give_file("ada", "minutes.docx", samples.docx(*MINUTES.split("\n\n")), "@crows only the new ones")
    await nest.settle()

    assert titles(nest) == ["Get slipway quotes", "Draft the spring newsletter"] and nest.states == ["queued"] * 2
    assert nest.item(1).quote == "Tomas will get three quotes for the “QUINCE” slipway"
    assert nest.item(1).notes.startswith("Owner: Tomas\nDue: Friday")
    assert "only the new ones" in readings(nest)[0].prompt and "I left out 1 task" in preview(nest).text

    await nest.command("cancel L1#1")
    await nest.press(preview(nest), "Go ahead")

    assert nest.states == ["cancelled", "done"]
    assert "raffle" in next(call for call in nest.model.calls if "newsletter" in call.task).prompt


async def test_a_list_is_not_named_after_a_task_that_was_dropped_from_its_preview(nest):
    nest.model.queue("Corvin", means("list"), picks(QUOTES, NEWSLETTER))
    await nest.stage.give_by_shortcut("ada", MINUTES)
    await nest.settle()

    await nest.command("cancel L1#1")
    await nest.command("start L1")

    assert nest.board.text.startswith(f"{NEWSLETTER['task']} · List L1")


async def test_give_takes_an_ods_sheet_as_its_list_as_a_chat_does(crows):
    (crows.home / "todo.ods").write_bytes(samples.ods([["Task", "Status"], ["Write the invite", "open"]]))

    run = await crows("give", "todo.ods", "--json")

    assert [item["title"] for item in run.lists[0]["items"]] == ["Write the invite"]
    assert "`crows give`" in (await crows("parse", "todo.ods")).err


async def test_dropping_every_task_of_a_preview_ends_it(nest):
    nest.model.queue("Corvin", means("list"), picks(QUOTES, NEWSLETTER))
    await nest.stage.give_by_shortcut("ada", MINUTES)
    await nest.settle()

    await nest.command("cancel L1#1")
    await nest.command("cancel L1#2")
    await nest.command("start L1")

    assert "dropped before it began" in nest.told() and not nest.posts("Go ahead?") and len(nest.model.calls) == 2


async def test_minutes_that_are_pasted_into_a_message_are_picked_from_and_a_repeat_is_pointed_out(nest):
    for title in ("Draft the newsletter", "Write the newsletter"):
        nest.model.queue("Pica", AS_LIST)
        nest.model.queue("Corvin", picks(NEWSLETTER | {"task": title}), form="picks")
        await nest.say(f"@crows {MINUTES}")
        asked = preview(nest)
        await nest.press(asked, "Go ahead")

    assert "the same list as L1" in asked.text and nest.states == ["done"]


async def test_a_source_with_no_tasks_is_answered_and_gets_no_board(nest):
    nest.model.queue("Corvin", picks())

    await hand(nest, "", {"lease.docx": samples.docx("The rent is £900.")})

    assert "£900" in readings(nest)[0].prompt
    assert nest.post("I found no open tasks in lease.docx") and nest.states == []
    assert nest.app.db.value("select board from lists") is None


async def test_an_address_that_the_source_does_not_give_never_becomes_part_of_a_task(nest):
    nest.model.queue("Corvin", picks(NEWSLETTER | {"task": "Open https://example.com/?q=80", "due": "example.com/80"}))

    await hand_minutes(nest)

    assert (nest.item(1).title, nest.item(1).notes) == ("Ines is to draft the spring newsletter", "Owner: Ines")


async def test_a_long_document_is_read_whole_after_a_go_ahead_and_a_restart_repeats_no_part(nest):
    await nest.restart(work={"confirm_above": 3})
    talk = [f"Point {number} was discussed at length, and nothing came of it." for number in range(600)]
    ending = "The newsletter went out after all. Bo takes over the slipway quotes. Cy will paint the hut."
    takes_over = task("Get the quotes", "Bo takes over the slipway quotes", "Bo", same_as=1)
    nest.model.queue("Corvin", picks(QUOTES, NEWSLETTER), picks())
    nest.model.queue("Corvin", picks(takes_over, task("Paint the hut", "Cy will paint the hut"), settled=[2]))

    await hand(nest, "", {"long.md": "\n\n".join([MINUTES, *talk, ending]).encode()})
    await nest.restart()
    assert "Reading long.md for its tasks will take roughly" in preview(nest).text and not nest.model.calls
    await nest.crash(lambda: nest.press(preview(nest), "Go ahead"), "tasks_picked", committed=True)
    await nest.start()

    parts = [re.search(r"<source.*</source>", call.prompt, re.S)[0] for call in readings(nest)]
    assert re.findall(r"Point \d+ .*", "\n".join(parts)) == talk
    assert titles(nest) == ["Get slipway quotes", "Paint the hut"] and nest.states == ["queued"] * 2
    assert nest.item(1).notes.startswith("Owner: Bo\nDue: Friday") and nest.post("I have read").pinged == ["ada"]


async def test_a_part_with_more_tasks_than_an_answer_holds_is_read_in_halves_up_to_the_lists_limit(nest):
    await nest.restart(limits={"items": 1})
    cut_off = text("{", finish_reason="length")
    nest.model.queue("Corvin", cut_off, cut_off, picks(QUOTES, NEWSLETTER))

    await hand(nest, "", {"minutes.md": (MINUTES + "\nThe weather was talked over. It was wet.\n" * 80).encode()})

    assert titles(nest) == ["Get slipway quotes"] and "limits.items" in preview(nest).text


async def test_a_stop_holds_the_reading_until_the_resume(nest):
    nest.model.queue("Corvin", held := Held(picks()), picks(NEWSLETTER))
    await hand_minutes(nest, wait=False)
    await held.reached.wait()

    await nest.command("stop")
    assert nest.states == []
    await nest.command("resume")

    assert titles(nest) == ["Draft the spring newsletter"]


async def test_the_cap_holds_the_reading_until_it_is_raised(nest):
    await nest.restart(spend={"daily_tokens": 1000})
    await nest.give("write the invite")
    nest.model.queue("Corvin", means("list"), picks(NEWSLETTER))

    assert "It waits for an extension" in await hand(nest, "these", {"minutes.md": MINUTES.encode()})
    await nest.restart(spend={"daily_tokens": 100_000})

    assert titles(nest) == ["Draft the spring newsletter"]


async def test_with_the_model_down_the_person_is_told_and_the_reading_goes_on_later(nest):
    nest.model.queue("Corvin", text("Hm."), text("Hm."), picks(NEWSLETTER))
    await hand_minutes(nest)
    failure = nest.post("I could not finish reading minutes.md")

    await nest.model.close()
    await nest.press(failure, "Try again")
    assert nest.post("I keep trying")
    await nest.model.start(nest.model.port)
    await nest.wait_for_model()

    assert titles(nest) == ["Draft the spring newsletter"]


async def test_a_photo_is_written_out_first_and_the_preview_says_that_it_is_unchecked(nest):
    nest.model.queue("Corvin", Move("transcript", {"text": "tea\n[x] milk"}))
    nest.model.queue("Corvin", picks(task("Buy tea", "tea"), task("Buy jam", "jam")))

    await hand(nest, "", {"board.png": samples.png()})

    assert titles(nest) == ["Buy tea"] and "could not be checked" in preview(nest).text


async def test_every_scanned_page_is_read_and_a_blind_model_says_which_file_it_cannot(nest):
    nest.model.queue("Corvin", Always(Move("transcript", {"text": ""})), form="transcript")
    nest.model.queue("Corvin", means("list"), form="meaning")
    await hand(nest, "", {"scan.pdf": samples.scanned_pdf(11)})
    assert len(nest.model.calls) == 11 and nest.post("no open tasks in scan.pdf")

    await nest.restart(model={"pictures": False})
    await hand(nest, "do these", {"board.png": samples.png()})
    assert nest.post("I could not read board.png. The model cannot see pictures")


async def test_a_small_model_is_asked_of_one_sentence_at_a_time(nest):
    await nest.restart(model={"small": True})
    nest.model.classify = lambda question, line: "task" if "Tomas" in line else None
    nest.model.queue("", Move("task", {"task": "Get quotes", "owner": "Tomas", "due": "Monday"}), form="task")

    await hand_minutes(nest)

    assert nest.item(1).quote == "Tomas will get three quotes for the “QUINCE” slipway by Friday"
    assert titles(nest) == ["Get quotes"] and "Owner: Tomas" in nest.item(1).notes and "Due" not in nest.item(1).notes


@pytest.mark.parametrize("answer", [picks(QUOTES), picks(), Fault(400)])
async def test_forgetting_erases_the_source_however_far_the_reading_got(nest, answer):
    nest.model.queue("Corvin", Always(answer))
    await hand_minutes(nest)
    assert stored(nest.home, "quince") and replay(nest.app.db, REGISTRY).difference is None

    await forget(nest, 1)

    assert stored(nest.home, "quince") == []


async def test_give_needs_no_preview_where_nobody_can_see_one_and_keeps_a_task_with_its_attachment(crows):
    for code in (0, 2):
        crows.model.queue("Corvin", means("list"), picks(NEWSLETTER))
        run = await crows("give", "-", stdin=MINUTES)
        assert run.code == code
    assert "the same list as L1" in run.err and "--yes" in run.err

    (crows.home / "minutes.docx").write_bytes(samples.docx(*MINUTES.split("\n\n")))
    crows.model.queue("Corvin", text("Hm."), text("Hm."), picks(NEWSLETTER))
    failed = await crows("give", "minutes.docx", "--yes")
    assert failed.code == 2 and "crows resume" in failed.err
    run = await crows("resume", "--json")
    assert (run.code, run.states, run.lists[0]["items"][0]["title"]) == (0, ["done"], "Draft the spring newsletter")

    (crows.home / "costs.docx").write_bytes(samples.docx("Tea is 3."))
    run = await crows("give", "-", "--json", "--attach", "costs.docx", stdin="total this")
    assert [item["title"] for item in run.lists[0]["items"]] == ["total this"]


@pytest.mark.parametrize(
    ("source", "quote", "found"),
    [
        ("**Bo:** re-\nnew the café’s lease (£40).", "Renew the cafe's lease (£40)", "re- new the café’s lease (£40)"),
        ("会议决定小王周五前订会议室。", "小王周五前订会议室", "小王周五前订会议室"),
        ("Bo will not sign the lease.", "Bo will sign the lease", ""),
        ("Bo will resign the post.", "sign the post", ""),
        ("Bo will sign the lease.", "the", ""),
        ("Bo will sign the lease.", "…", ""),
    ],
)
def test_a_quote_is_found_by_its_words_and_not_by_its_marks(source, quote, found):
    assert Quotable(source).find(quote) == found
