import asyncio

import pytest

from crows.port import Button, Entry, Note, Overview, Part, Person, Pressed, Reply
from tests.adapters.slack.posts import ADA, board, card, post, row
from tests.standins.slack import content

CHANGE = Button(label="Change…", action="change L1#2", asks="What should change?")
GIVE = Button(label="Give to…", action="give L1#2", asks="Who should have it?", asks_for="person")


def part(number, *more):
    return Part(text=f"Errand {number}.", buttons=(Button(label="Done", action=f"done L1#{number}"), *more))


@pytest.fixture
async def report(stage, adapter):
    """A note in parts, in a thread."""
    top = await adapter.send(post("The list"))
    parts = (Part(text="**Needs you**"), part(1), part(2, CHANGE, GIVE))
    await adapter.send(post(Note(text="All of it", parts=parts, footer="$0.02"), thread=top.message))
    return stage.transcript()[-1]


async def test_each_part_of_a_note_has_its_own_buttons_until_an_edit_takes_them(stage, core, adapter, report):
    assert report.text.splitlines() == ["**Needs you**", "Errand 1.", "Errand 2.", "$0.02"]
    await stage.press_beside("ada", report, "Errand 2", "Done")
    assert [gesture.action for gesture in core.gestures] == ["done L1#2"]
    await adapter.edit(report.id, post(Note(text="Errand 1.", parts=(part(1),))))
    assert stage.transcript()[-1].buttons == ["Done"]


async def test_a_buttons_form_is_one_press_in_its_thread_even_across_a_restart(stage, core, report):
    core.reply, typed = "Only ada may change it.", "*less* R&D &lt; <@U0CY>\nand shorter"
    await stage.press("bo", report, "Change…")
    assert core.gestures == []
    await stage.detach()
    await stage.attach(core)
    for _ in range(2):
        await stage.finish(stage.slack.submit("U0BO", typed))
    first, again = core.gestures
    assert (type(first), first.action, first.text, first.mentions) == (Pressed, "change L1#2", typed, ())
    assert (first.place.channel, first.place.thread, again) == (stage.channel, report.thread, first)
    told = stage.private("bo")
    assert (told.text, told.thread, told.pinged) == (f"{core.reply}\nYou wrote: {typed}", report.thread, [])


async def test_a_picked_person_is_a_mention_and_an_app_is_refused(stage, core, report):
    assert "app" in (await stage.press_beside("ada", report, "", "Give to…", "@crows"))["errors"]["answer"]
    assert await stage.press_beside("ada", report, "", "Give to…", "@bo") is None
    assert [(gesture.text, gesture.mentions) for gesture in core.gestures] == [("@bo", (Person(id="U0BO", name="bo"),))]


async def test_a_form_that_cannot_be_acted_on_stays_open(stage, core, report):
    assert "Write an answer" in (await stage.press_beside("ada", report, "", "Change…", " "))["errors"]["answer"]
    await stage.close_channel()
    assert "is_archived" in (await stage.press_beside("ada", report, "", "Change…", "Saturday"))["errors"]["answer"]
    assert core.gestures == []


async def test_a_form_opens_before_any_look_up_and_says_so_where_it_is_too_late(stage, core, report):
    stage.slack.gates["users.info"] = gate = asyncio.Event()
    await stage.press("ada", report, "Change…")
    assert ("U0ADA" in stage.workspace.forms, "users.info" in stage.slack.calls) == (True, False)
    gate.set()
    stage.slack.trigger_seconds = 0
    await stage.press("ada", report, "Change…")
    assert ("`/crows change L1#2`" in stage.private("ada").text, core.gestures) == (True, [])


async def test_a_private_replys_buttons_work_in_its_thread_and_go_when_spent(stage, core, report):
    core.reply = Reply([part(3), part(4, CHANGE)])
    await stage.press("ada", report, "Done")
    core.reply = None
    await stage.press_beside("ada", stage.private("ada"), "Errand 4", "Change…", "Saturday")
    await stage.press_beside("ada", stage.private("ada"), "Errand 3", "Done")
    pressed = [(gesture.action, gesture.place.thread) for gesture in core.gestures[1:]]
    assert pressed == [("change L1#2", report.thread), ("done L1#3", report.thread)]
    assert (stage.private("ada").text, stage.private("ada").buttons) == ("Errand 3.\nErrand 4.", ["Done", "Change…"])
    await stage.press("ada", stage.private("ada"), "Done")
    assert (core.gestures[-1].action, stage.private("ada").buttons) == ("done L1#4", [])


async def test_a_long_private_reply_keeps_every_word_and_button(stage, core):
    core.reply = Reply([Part(text="a < b\n" * 3000 + "end", buttons=(CHANGE,)), *map(part, range(60))])
    await stage.command("ada", "status")
    assert "\n".join(stage.told("ada")) == core.reply
    controls = [control for message in stage.workspace.ephemerals for control in content.controls(message.blocks)]
    assert [control.beside.splitlines()[-1] for control in controls] == ["end", *(f"Errand {n}." for n in range(60))]


async def test_a_boards_menu_offers_the_rows_that_have_an_action(stage, core, adapter):
    rows = row(1, title="R&D " * 40, action="item L1#1"), row(2, depth=1, action="item L1#2"), row(3)
    await adapter.send(post(board(*rows, menu="Pick an item")))
    await adapter.send(post(board(row(3), menu="Pick an item")))
    offered, bare = stage.transcript()
    await stage.pick("ada", offered, "Errand 2")
    assert [gesture.action for gesture in core.gestures] == ["item L1#2"]
    assert (len(offered.controls[0].element["options"]), bare.controls) == (2, [])
    assert [line[0].isspace() for line in offered.text.splitlines()[2:]] == [False, True, False]


async def test_an_edited_card_keeps_its_mention_and_has_one_line_of_small_print(stage, adapter):
    receipt = await adapter.send(post(card(), ping=ADA))
    await adapter.edit(receipt.message, post(card(title="Mail", open=False, status="By *ada*", buttons=()), ping=ADA))
    [seen] = stage.transcript()
    [small] = [block for block in stage.message(seen.id).blocks if block["type"] == "context"]
    assert ("@ada" in seen.text, seen.pinged, seen.buttons) == (True, ["ada"], [])
    assert small["elements"][0] == {"type": "plain_text", "text": "By *ada* · Quill", "emoji": False}


async def test_a_press_on_home_counts_in_its_nest_and_home_shows_the_outcome(stage, core):
    other = stage.workspace.add_channel("C0OTHER", "other")
    more = Button(label="More…", action="item L1#2")
    needs = Entry("Call Sam", "", (more,), other), Entry("Buy milk", "", part(1).buttons, stage.channel)
    core.concerns, core.reply = Overview(needs, ()), Reply([Part(text="**Call \\*Sam\\*** `L1#2`", buttons=(CHANGE,))])
    await stage.press_beside("ada", await stage.open_home("ada"), "Call Sam", "More…")
    assert stage.home("ada").text.splitlines()[:4] == ["Needs you", "Call Sam", "Call *Sam* L1#2", "Buy milk"]

    core.concerns, core.reply = Overview(needs[1:], ()), "Rook is on it."
    await stage.press_beside("ada", stage.home("ada"), "L1#2", "Change…", "Saturday")
    assert stage.home("ada").text.splitlines()[:4] == ["Rook is on it.", "You wrote: Saturday", "Needs you", "Buy milk"]
    pressed = [(gesture.action, gesture.text, gesture.place.channel) for gesture in core.gestures]
    assert (pressed, stage.told("ada")) == ([("item L1#2", "", other), ("change L1#2", "Saturday", other)], [])


async def test_the_fullest_home_is_taken(stage, core):
    entries = tuple(Entry(f"Errand {n}", "https://a.example/", part(n, GIVE).buttons, stage.channel) for n in range(40))
    core.concerns, core.reply = Overview(entries, entries), Reply([part(n) for n in range(100, 140)])
    await stage.press("ada", await stage.open_home("ada"), "Done")
    assert "Errand 100." in stage.home("ada").text
