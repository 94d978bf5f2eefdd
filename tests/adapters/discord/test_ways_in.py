import asyncio

import pytest
from simcord.builders import ChannelHandle
from simcord.enums import ChannelType

from adapters.discord.commands import MENU
from crows.port import Attachment, Handed, Note
from tests.adapters.brought import brought

LIST = "- call Sam\n- buy milk"
FILE = ("todo.md", LIST.encode())
LONG = "\n".join(f"- task number {number}" for number in range(200))


def room(stage, parent, type, *members):
    thread = stage.backend.create_thread(parent.id, "plans", stage.people["ada"].id, type=type, broadcast=False)
    for member in members:
        thread.thread_members[member] = stage.backend.now_iso()
    stage.backend.announce_thread_create(thread)
    return ChannelHandle(stage.env, stage.guild, thread)


async def test_a_file_is_a_list_by_option_by_form_and_by_menu(stage, core):
    ada = stage.people["ada"]

    await ada.slash(stage.channel, "crows add", file=FILE)
    await ada.submit_modal(await ada.slash(stage.channel, "crows add"), {"file": [FILE]})
    message = await stage.people["bo"].send(stage.channel, attachments=[FILE])
    await ada.context_menu(stage.channel, MENU, stage.handle(message.id))
    await stage.give_by_shortcut("ada", LIST)

    assert [(g.person.name, brought(g)) for g in core.gestures if isinstance(g, Handed)] == [("ada", LIST)] * 4


async def test_the_form_takes_ten_files(stage, core):
    ada, names = stage.people["ada"], [f"part{number}.txt" for number in range(10)]

    await ada.submit_modal(await ada.slash(stage.channel, "crows add"), {"file": [(name, b"words") for name in names]})

    assert [file.name for file in core.gestures[0].files] == names


async def test_only_files_for_the_flock_are_downloaded(stage, core, watch):
    watch()
    await stage.people["ada"].send(stage.channel, "for bo", attachments=[("private.txt", b"secret")])
    await stage.give_file("gus", "guest.txt", b"spend")
    await stage.give_file("ada", *FILE)

    assert stage.server.downloads == ["todo.md"]
    assert [brought(gesture) for gesture in core.gestures] == ["", "", LIST]


async def test_a_forward_brings_its_text_and_files(stage, core):
    original = await stage.people["bo"].send(stage.channel, "for friday", attachments=[FILE])

    await stage.people["ada"].forward(stage.handle(original.id), stage.people["ada"].user.dm_channel)

    assert (brought(core.gestures[-1]), core.gestures[-1].reply_to) == (f"for friday\n\n{LIST}", None)


async def test_every_way_in_gives_each_file_to_the_core_whole_or_with_its_fault(stage, core):
    async def take_file(name, data):
        return Attachment(name=name, text=data.hex())

    core.take_file, core.document_bytes = take_file, 100
    ada, files = stage.people["ada"], {"photo.png": b"\x89PNG", "big.pdf": b"x" * 101, "full.pdf": b"x" * 100}

    message = await stage.attach_files("ada", "@crows compare these", files)
    await ada.context_menu(stage.channel, MENU, stage.handle(message))
    await ada.submit_modal(await ada.slash(stage.channel, "crows add"), {"file": list(files.items())})
    await ada.forward(stage.handle(message), ada.user.dm_channel)

    too_big = "It is over 100 bytes (limits.document_bytes)."
    expected = [("photo.png", "89504e47", ""), ("big.pdf", "", too_big), ("full.pdf", "78" * 100, "")]
    assert [[(one.name, one.text, one.fault) for one in gesture.files] for gesture in core.gestures] == [expected] * 4
    assert core.gestures[0].text == "compare these"
    assert "big.pdf" not in stage.server.downloads and stage.told("ada") == []


async def test_a_file_that_is_lost_or_understated_has_a_fault_and_one_that_was_renamed_has_its_name(stage, core):
    core.file_bytes, sizes, decode = 100, [], core.decode
    core.decode = lambda data: sizes.append(len(data)) or decode(data)
    dm = stage.backend.get_dm_channel(stage.people["ada"].id).id
    lost, long, renamed = stage.backend.store_attachments(dm, [FILE, ("long.txt", b"x" * 5000), ("a81f.md", b"milk")])
    files = [lost | {"url": f"{lost['url']}-gone"}, long | {"size": 1}, renamed | {"title": "список"}]

    stage.backend.create_message(dm, stage.people["ada"].id, "see these", attachments=files)
    await stage.settle()

    [said] = core.gestures
    assert "HTTP 404" in said.files[0].fault and "100" in said.files[1].fault and max(sizes) == 101
    assert (said.text, said.files[2].name, said.files[2].text) == ("see these", "список.md", "milk")


async def test_an_apps_embed_can_be_handed_over_but_a_links_preview_is_no_part_of_a_list(stage, core):
    ada, alert = stage.people["ada"], await stage.post_as_app("tracker", LIST)
    linked = await stage.say("ada", "read https://example.com/a")
    preview = {"type": "rich", "url": "https://example.com/a", "title": "Buy now"}
    stage.backend.edit_message(stage.channel.id, int(linked), {"embeds": [preview]})

    for message in (alert, linked):
        await ada.context_menu(stage.channel, MENU, stage.handle(message))
    await ada.forward(stage.handle(alert), ada.user.dm_channel)

    assert [brought(gesture) for gesture in core.gestures[1:]] == [LIST, "read https://example.com/a", LIST]


@pytest.mark.parametrize("missed", [False, True])
async def test_only_a_stop_passes_a_slow_download_and_the_cursor_does_not(stage, core, watch, monkeypatch, missed):
    monkeypatch.setattr("adapters.discord.listener.BRAKE_SECONDS", 0.01)
    watch()
    stopped, submit = asyncio.Event(), core.submit

    async def note(gesture):
        await submit(gesture)
        stopped.set()

    async def write():
        ada, room = stage.people["ada"].id, stage.channel.id
        mention = f"<@{stage.backend.bot_user.id}>"
        stage.backend.create_message(room, ada, mention, attachments=stage.backend.store_attachments(room, [FILE]))
        for words in ("by Friday", f"{mention} stop all, please"):
            stage.backend.create_message(room, ada, words)

    core.submit = note
    stage.server.serving_files.clear()
    writing = asyncio.create_task(stage.drop_socket(write) if missed else write())
    await asyncio.wait_for(stopped.wait(), 20)
    assert [gesture.text for gesture in core.gestures] == ["stop all, please"]
    assert not any("cursor" in key for key in core.store)

    stage.server.serving_files.set()
    await writing
    await stage.settle()

    stop, file, follow_up, again = core.gestures
    assert (brought(file), follow_up.text, again.key) == (LIST, "by Friday", stop.key)
    assert core.store[f"discord.cursor.{stage.channel.id}"] == stop.message


async def test_a_long_paste_is_read_in_dms_and_nests(stage, core, watch):
    await stage.say("ada", f"@crows {LONG}")
    assert stage.server.downloads == []
    watch()

    await stage.say_directly("ada", LONG)
    await stage.say("ada", f"@crows\n{LONG}")
    await stage.say("ada", f"@{stage.backend.bot_user.name} {LONG}")
    await stage.say("ada", f"Pica: {LONG}")

    assert [(g.text, g.attached, g.to_app) for g in core.gestures[1:]] == [
        ("", LONG, False),
        ("", LONG, True),
        ("", LONG, True),
        (f"Pica: {LONG}", "", False),
    ]


async def test_pasted_cells_keep_their_tabs(stage, core):
    await stage.give_cells("ada", [["", "Task"], ["1", "call Sam"]])

    assert core.gestures[0].text == "\tTask\n1\tcall Sam"


@pytest.mark.parametrize(("word", "option"), [("cancel", "item"), ("retry", "item"), ("nest", "change")])
async def test_arguments_are_completed_by_the_core(stage, core, word, option):
    core.suggest = lambda channel, command, typed: [(f"{command} in {channel}", f"{typed}2")]

    choices = await stage.people["ada"].autocomplete(stage.channel, f"crows {word}", option, "1")

    assert choices == [{"name": f"{word} in {stage.channel.id}", "value": "12"}]


@pytest.mark.parametrize("kind", ["private thread", "forum post"])
async def test_a_private_thread_or_a_forum_post_is_a_nest_of_its_own(stage, core, post, watch, kind):
    if kind == "forum post":
        here = room(stage, stage.guild.create_forum_channel("ideas"), ChannelType.PUBLIC_THREAD)
    else:
        here = room(stage, stage.channel, ChannelType.PRIVATE_THREAD, stage.backend.bot_user.id)
    watch()
    watch(here)

    await stage.people["ada"].slash(here, "crows add", text="a secret")
    place = core.gestures[0].place
    board = post(Note(text="the board"), channel=place.channel, thread=place.thread)
    top = await stage.adapter.send(board)
    await stage.adapter.send(post(Note(text="a result"), channel=place.channel, thread=top.message))
    stage.server.rules.archive(here.id)
    await stage.adapter.edit(top.message, board)
    await stage.drop_socket(lambda: stage.people["ada"].send(here, "missed"))

    assert (place.channel, place.thread) == (str(here.id), None)
    assert [(seen.speaker, seen.thread) for seen in stage.channel_transcript("plans")] == [("Pica", str(here.id))] * 2
    assert [(gesture.text, gesture.place) for gesture in core.gestures[1:]] == [("missed", place)]


async def test_a_list_is_refused_where_the_bot_cannot_look_but_a_stop_counts(stage, core):
    await stage.people["ada"].slash(room(stage, stage.channel, ChannelType.PRIVATE_THREAD), "crows add", text="a")
    await stage.close_channel()
    await stage.give("ada", "call Sam")
    await stage.command("ada", "stop")

    assert ["mention the bot" in told for told in stage.told("ada")] == [True, True]
    assert [gesture.text for gesture in core.gestures] == ["stop"]
