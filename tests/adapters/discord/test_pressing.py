"""Parts, forms, menus and private replies with buttons."""

import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from crows.events.views import MAX_BUTTONS, MAX_PARTS
from crows.port import Button, Commanded, Handed, Menu, Note, Part, Person, Pressed, Reply
from tests.adapters.discord.views import board, card, row

CHANGE = Button(label="Change…", action="change L1#2", asks="What should change?")
GIVE = Button(label="Give to…", action="give L1#2", asks="Who should have it?", asks_for="person")


def done(number):
    return Button(label="Done", action=f"done L1#{number}")


PARTS = (
    Part(text="**Needs you**"),
    Part(text="call Sam", buttons=(done(1),)),
    Part(text="book the hall", buttons=(done(2), CHANGE, GIVE)),
)


def note(*parts, **fields):
    return Note(text="\n".join(part.text for part in parts), parts=parts, **fields)


def pressed(core):
    return [(gesture.action, gesture.text) for gesture in core.gestures if isinstance(gesture, Pressed)]


async def sent(stage, post):
    await stage.adapter.send(post)
    return stage.transcript()[-1]


async def test_each_part_has_its_own_buttons(stage, core, post):
    seen = await sent(stage, post(note(*PARTS, footer="$0.02")))

    await stage.press_beside("ada", seen, "hall", "Done")
    await stage.press_beside("ada", seen, "Sam", "Done")

    assert seen.text == "**Needs you**\ncall Sam\nbook the hall\n-# $0.02"
    assert pressed(core) == [("done L1#2", ""), ("done L1#1", "")]


async def test_the_fullest_note_that_the_port_allows_is_one_message(stage, post):
    stage.env.inject_error("GET", "/channels/*/webhooks", status=403, code=50013)
    longest = Button(label="🐦" * 80, action="a" * 40, asks="🐦" * 45, asks_for="person")
    parts = [Part(text="line", buttons=(longest,))] * MAX_PARTS
    fullest = post(note(*parts, footer="small", buttons=(longest,) * (MAX_BUTTONS - MAX_PARTS)))

    assert stage.adapter.fits(fullest)
    assert len((await sent(stage, fullest)).buttons) == MAX_BUTTONS


async def test_a_live_note_gains_and_loses_its_parts_in_place_and_is_found_whatever_it_says(stage, post):
    first = await sent(stage, post(Note(text="working"), key="k"))

    await stage.adapter.edit(first.id, post(note(*PARTS), key="k"))
    assert stage.transcript()[0].buttons == ["Done", "Done", "Change…", "Give to…"]
    await stage.adapter.edit(first.id, post(Note(text="all done"), key="k"))

    assert [(seen.id, seen.text, seen.buttons) for seen in stage.transcript()] == [(first.id, "all done", [])]
    assert (await stage.adapter.find(post(note(PARTS[1]), key="k"))).message == first.id


@pytest.mark.parametrize("denied", [(), ("manage_webhooks",)])
@pytest.mark.parametrize(
    ("old_title", "other_title", "view"),
    [
        ("List L1", "List L12", board(row(1), title="Book club · List L1")),
        ("A7 · Quill wants send\\_mail", "A8 · Quill asks to mail", card(title="A7 · Quill asks to mail")),
    ],
)
async def test_what_the_first_release_drew_as_an_embed_is_found_and_redrawn(
    stage, post, denied, old_title, other_title, view
):
    await stage.deny(*denied)
    olds = []
    for title in (old_title, other_title):
        olds.append(old := stage.stored((await stage.adapter.send(post(Note(text="")))).message))
        old.embeds, old.flags = [{"type": "rich", "title": title}], 0

    found = await stage.adapter.find(post(view))
    await stage.adapter.edit(found.message, post(view))

    assert view.title in stage.transcript()[0].text and [bool(old.embeds) for old in olds] == [False, True]


async def test_a_closed_card_keeps_its_mention_and_has_one_line_of_small_print(stage, post):
    ada = Person(id=stage.id_of("ada"), name="ada")
    seen = await sent(stage, post(card(), ping=ada))

    await stage.adapter.edit(seen.id, post(card(open=False, status="Rejected:\n# too *rude*", buttons=()), ping=ada))

    [closed] = stage.transcript()
    assert closed.text.startswith("@ada\n### Quill asks") and closed.buttons == []
    assert closed.text.endswith("```\n-# Rejected: # too *rude* · <t:1800000000:f>")


async def test_a_form_is_one_press_in_its_thread_even_across_a_restart(stage, core, post):
    top = await stage.say("ada", "hello")
    seen = await sent(stage, post(note(*PARTS), thread=top))
    shown = await stage.press_beside("ada", seen, "hall", "Change…")
    assert (shown.modal["title"], shown.modal["components"][0]["label"]) == ("Change", "What should change?")
    await stage.detach()
    await stage.attach(core)
    core.reply = "It will be redone."

    await stage.fill_in("ada", shown, "on *Saturday*\nat 5")

    assert pressed(core) == [("change L1#2", "on *Saturday*\nat 5")]
    assert (core.gestures[-1].place.channel, core.gestures[-1].place.thread) == (str(stage.channel.id), top)
    assert (stage.told("ada"), stage.transcript()) == (["It will be redone."], [seen])


async def test_a_private_reply_has_buttons_and_a_person_is_picked(stage, core):
    core.reply = Reply(PARTS)
    await stage.command("ada", "status")
    core.reply = Reply([Part(text="Given.", buttons=(done(2),))])

    await stage.press_beside("ada", stage.private("ada"), "hall", "Give to…", "@bo")
    await stage.press("ada", stage.private("ada"), "Done")

    assert pressed(core) == [("give L1#2", "@bo"), ("done L1#2", "")]
    assert core.gestures[1].mentions == (Person(id=stage.id_of("bo"), name="bo"),)
    assert (stage.told("bo"), stage.transcript()) == ([], [])


@pytest.mark.parametrize("way", ["command", "say", "say_directly"])
async def test_a_private_reply_loses_the_buttons_that_are_spent_and_keeps_the_rest(stage, core, way):
    core.reply = Reply([*PARTS, Part(text="buy milk", buttons=(done(3), CHANGE.model_copy(update={"label": "Edit"})))])
    await getattr(stage, way)("ada", "status")
    first = stage.private("ada")

    def now():
        return next(seen for seen in stage._reader.private(stage.people["ada"].id) if seen.id == first.id)

    await stage.press_beside("ada", first, "Sam", "Done")  # its answer only shows more
    assert now().buttons == first.buttons
    core.reply = "Done."
    await stage.press_beside("ada", now(), "Sam", "Done")
    await stage.press_beside("ada", now(), "hall", "Change…", "earlier")

    assert (now().text, now().buttons) == (first.text, ["Done", "Edit"])
    await stage.press("ada", now(), "Done")
    assert pressed(core)[-1] == ("done L1#3", "")


async def test_a_long_private_reply_keeps_every_word_and_button(stage, core):
    parts = [Part(text=f"item {number}", buttons=(done(number), CHANGE)) for number in range(12)]
    core.reply = Reply([*parts, Part(text="word " * 1000, buttons=(done(12),))])

    await stage.command("ada", "status")
    pages = stage._reader.private(stage.people["ada"].id)

    assert " ".join(page.text for page in pages).split() == core.reply.split()
    assert sum(len(page.buttons) for page in pages) == 25


async def test_a_button_that_came_by_dm_counts_where_the_person_spoke_while_they_can_see_it(stage, core):
    top = await stage.say("ada", "hello")
    core.reply = Reply(PARTS)
    await stage.say("bo", "@crows status", top)
    await stage.press_beside("bo", stage.private("bo"), "hall", "Change…", "earlier")
    offer = stage.private("bo")
    await stage.press_beside("bo", offer, "Sam", "Done")
    stage.backend.set_overwrite(stage.channel.id, Overwrite(stage.people["bo"].id, OverwriteType.MEMBER, 0, 1 << 10))

    await stage.press_beside("bo", offer, "Sam", "Done")

    assert pressed(core) == [("change L1#2", "earlier"), ("done L1#1", "")]
    assert {gesture.place for gesture in core.gestures[1:]} == {core.gestures[1].place}
    assert "no longer see" in stage.told("bo")[-1]


async def test_a_boards_menus_reach_every_row_with_an_action_and_the_unfinished_first(stage, core, post):
    rows = [row(n, action=f"item L1#{n}", state="done" if n < 29 else "blocked") for n in range(1, 31)]
    seen = await sent(stage, post(board(*rows, row(31), menu="Pick an item")))
    core.reply = Reply(PARTS)

    await stage.pick("ada", seen, "item 28")

    assert [option.label for option in seen.options[:3]] == ["✅ #29 item 29", "✅ #30 item 30", "✅ #1 item 1"]
    assert (len(seen.options), seen.options[-1].beside) == (30, "Pick an item (2 of 2)")
    assert pressed(core) == [("item L1#28", "")]
    assert "Change…" in stage.private("ada").buttons and stage.transcript() == [seen]


@pytest.mark.parametrize("count", [23, 24])
async def test_more_commands_than_discord_allows_are_all_in_reach(server, core, count):
    wordy = Menu("long " * 30, "what", "hint " * 30)
    core.menu = {"add": wordy} | {f"c{number}": wordy for number in range(count)}
    await server.attach(core)

    await server.command("ada", f"c{count - 1} now")
    await server.give("ada", "call Sam")

    assert [(type(gesture), gesture.text) for gesture in core.gestures] == [
        (Commanded, f"c{count - 1} now"),
        (Handed, "call Sam"),
    ]
