import pytest
from simcord.builders import ChannelHandle
from simcord.enums import ChannelType

from adapters.discord.commands import MENU
from crows.port import Handed, Note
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


@pytest.mark.parametrize("file", [("big.txt", b"x" * 5000), ("photo.png", b"png"), ("a.bin", b"\x89PNG\0\1\0\2\3\0")])
async def test_a_file_that_cannot_be_a_list_is_refused_by_name(stage, core, file):
    core.file_bytes, sizes, decode = 100, [], core.decode
    core.decode = lambda data: sizes.append(len(data)) or decode(data)

    await stage.give_file("ada", *file)
    await stage.people["ada"].slash(stage.channel, "crows add", file=file)

    assert [told.startswith(f"Could not read {file[0]}.") for told in stage.told("ada")] == [True, True]
    assert core.gestures == [] and max(sizes, default=0) <= 101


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
