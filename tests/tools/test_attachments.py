import pytest

from crows.events.people import Attachment
from crows.lists.handing import separate
from tests.standins.model import use_tool

REPORT = b"Sales rose by a third.\nCosts fell."


async def test_a_file_that_the_words_refer_to_is_material_and_not_the_list(chat_nest):
    nest = chat_nest
    nest.model.queue("Quill", use_tool("read_file", path="attached/1-report.txt"))

    await nest.stage.give_file("ada", "report.txt", REPORT, "@crows summarise this")
    await nest.settle()

    first, second = nest.model.calls_by("Quill", "summarise this")
    assert "attached/1-report.txt" in first.prompt and "Sales rose" in second.prompt and nest.states == ["done"]


async def test_a_file_dropped_in_a_lists_thread_is_there_for_its_crows_whatever_its_name(nest):
    await nest.give("write the invite; plan the week")
    file = nest.stage.slack.upload("../../crows.toml", REPORT)

    await nest.stage.say("bo", "for reference", nest.board.id, subtype="file_share", files=[file])
    await nest.reply("#1 use the figures")
    await nest.reply("@Rook what do you make of it?")

    assert "attached/1-crows.toml" in nest.model.calls_by("Quill")[-1].prompt
    assert "Sales rose" in nest.model.calls_by("Rook")[-1].prompt
    assert [file.read_bytes() for file in (nest.home / "files").iterdir()] == [REPORT]


@pytest.mark.parametrize(
    ("words", "typed_as_list", "text"),
    [
        ("", False, "FILE"),
        ("here you go", False, "FILE"),
        ("can you work through a.txt please?", False, "FILE"),
        *[
            (words, False, words)
            for words in ("make a poster from the attached", "what does a.txt say?", "summarise it and list the risks")
        ],
        ("please review my list, attached", False, "FILE"),
        ("- call Sam\n- buy milk", False, "- call Sam\n- buy milk\n\nFILE"),
        ("- shorten a.txt\n- buy milk", False, "- shorten a.txt\n- buy milk"),
        ("make a poster from the attached", True, "make a poster from the attached"),
    ],
)
def test_which_part_is_the_list(words, typed_as_list, text):
    files = [Attachment(name="a.txt", text="FILE")]

    assert separate(words, "", files, typed_as_list=typed_as_list) == (text, [] if "FILE" in text else files)
