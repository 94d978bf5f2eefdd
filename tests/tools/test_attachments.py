from tests.standins.model import Move, use_tool

REPORT = b"Sales rose by a third.\nCosts fell."


async def test_a_file_that_the_words_refer_to_is_material_and_not_the_list(chat_nest):
    nest = chat_nest
    nest.model.queue("Pica", Move("take_list", {"tasks": "summarise this"}))
    nest.model.queue("Quill", use_tool("read_file", path="attached/2-report.txt"))

    await nest.stage.give_file("ada", "report.txt", REPORT, "@crows summarise this")
    await nest.settle()

    first, second = nest.model.calls_by("Quill", "summarise this")
    assert "attached/2-report.txt" in first.prompt and "Sales rose" in second.prompt and nest.states == ["done"]


async def test_a_file_dropped_in_a_lists_thread_is_there_for_its_crows_whatever_its_name(nest):
    await nest.give("write the invite; plan the week")
    file = nest.stage.slack.upload("../../crows.toml", REPORT)

    await nest.stage.say("bo", "for reference", nest.board.id, subtype="file_share", files=[file])
    await nest.reply("#1 use the figures")
    await nest.reply("@Rook what do you make of it?")

    assert "attached/1-crows.toml" in nest.model.calls_by("Quill")[-1].prompt
    assert "Sales rose" in nest.model.calls_by("Rook")[-1].prompt
    assert [file.read_bytes() for file in (nest.home / "files").iterdir()] == [REPORT]
