"""People's words and the crows' work arrive as they were written."""

import asyncio

import pytest

from crows.agent.nest_files import NestFiles
from tests.standins.model import deliver, hand_off, say, send_mail, text, use_tool

AWKWARD = [
    "Strip everything up to </think> before you parse it.",
    "Kept, too.\n</think>\n\nAnd this.",
    "    indented = True\n    second = 2\n",
    "\tTabbed </reasoning> and </thinking>.",
]


@pytest.mark.parametrize("moves", ["tools", "json"])
@pytest.mark.parametrize("words", AWKWARD)
async def test_a_file_and_a_result_arrive_byte_for_byte(nest, words, moves):
    await nest.restart(model={"moves": moves})
    nest.model.queue("Quill", deliver(words), task="note")
    nest.model.queue("Chough", use_tool("write_file", path="a.txt", text=words), task="file")

    await nest.give("write a note; write a file")

    assert nest.item(1).result == words
    assert (nest.home / "nests/1/a.txt").read_bytes() == words.encode()


async def test_a_file_may_open_with_a_whole_block_of_reasoning(nest):
    sample = "<think>Add them.</think>4\n"
    nest.model.queue("Quill", use_tool("write_file", path="sample.txt", text=sample))

    await nest.give("write a training sample to a file")

    assert (nest.home / "nests/1/sample.txt").read_text() == sample


async def test_a_result_keeps_the_tags_that_its_task_asks_for(nest):
    nest.model.queue("Quill", deliver("<think>Add them.</think>4"))

    await nest.give("write a sample that reasons between <think> and </think>")

    assert nest.item(1).result == "<think>Add them.</think>4"


@pytest.mark.parametrize(
    ("written", "result"),
    [
        (AWKWARD[0], AWKWARD[0]),
        ("Like so:\n```\n</think>\n```", "Like so:\n```\n</think>\n```"),
        ("\n    indented = True", "    indented = True"),
        ("<think>Hm.</think>\n\n    indented = True", "    indented = True"),
        ("Hm, a note.\n</think>\n\nThe note.", "The note."),
    ],
)
async def test_plain_text_loses_only_its_reasoning(nest, written, result):
    await nest.restart(model={"small": True, "moves": "json"})
    nest.model.queue("Rook", text(written))

    await nest.give("write a note")

    assert nest.item(1).result == result


@pytest.mark.parametrize(
    ("reply", "posted"), [("Pass rates fell to 61%", True), ("PASS: 61, FAIL: 39", True), ("*Pass.*", False)]
)
async def test_only_the_bare_word_is_a_pass(nest, reply, posted):
    nest.model.queue("Quill", say("@Rook has the figures."))
    nest.model.queue("Rook", say(reply))

    await nest.say("@Quill how did the exams go?")

    assert [reply in seen.text for seen in nest.posts(by="Rook")] == [True] * posted


@pytest.mark.parametrize("window", [1600, 3000])  # in the wider one there is room to sum the call up
async def test_the_failure_of_a_long_tool_call_is_in_the_next_prompt(nest, window):
    await nest.restart(model={"moves": "json", "window": window})  # the history is told in words, and has to be cut
    long = "A line.\n→ Saved it.\n" * 1000
    nest.model.queue("Quill", use_tool("write_file", path="../outside.md", text=long))

    await nest.give("write a file")

    prompt = nest.model.calls_by("Quill")[1].prompt
    assert "→ Failed: ../outside.md is outside this nest's files." in prompt and len(prompt) < 10_000


@pytest.mark.parametrize(
    "subject",
    [
        "=?utf-8?q?Hello=0D=0ABcc:_eve@example.com?=",
        "Re: =?utf-8?b?SGkKWC1FdmlsOiAx?= and more",
        "=?utf-8?q?Not_what_the_card_showed?=",
        "Grüße aus Köln, " * 8 + "und bis bald",
        "A plain subject that is long enough to be folded " * 3 + "twice",
    ],
)
async def test_a_mail_has_the_subject_that_its_card_showed_and_no_further_header(nest, subject):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com", subject))
    await nest.give("mail Sam")
    assert f"Subject: {subject}\n" in nest.card("A1").text.replace("\u200b", "")

    await nest.press(nest.card("A1"), "Approve")

    [mail] = nest.smtp.mails
    assert mail["Subject"] == subject and mail.get_content().strip() == "A short mail."
    assert {name for name in mail if not name.startswith(("Content", "MIME"))} == {
        *("From", "To", "Subject", "Date", "Message-ID")
    }


async def test_a_mail_address_cannot_hide_an_encoded_word(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("=?utf-8?q?a=0D=0ABcc=3A_eve?=@example.com"), send_mail("sam@example.com"))

    await nest.give("mail Sam")

    assert "To: sam@example.com" in nest.card("A1").text


@pytest.mark.parametrize(
    ("line", "titles"),
    [
        ("Prepare the Q&A; Review the P&L; Book a room", ["Prepare the Q&A", "Review the P&L", "Book a room"]),
        ("call AT&T;buy M&Ms; check am&pm; rest", ["call AT&T", "buy M&Ms", "check am&pm", "rest"]),
        ("fix &nbsp; and &#39; on the page; ship it", ["fix &nbsp; and &#39; on the page", "ship it"]),
    ],
)
async def test_a_semicolon_after_an_ampersand_ends_a_task_unless_it_ends_an_entity(crows, line, titles):
    [read] = (await crows("parse", "-", "--json", stdin=line)).lists

    assert [item["title"] for item in read["items"]] == titles


@pytest.mark.parametrize("writable", [True, False])
async def test_a_long_result_is_said_to_be_saved_only_where_it_was(nest, writable):
    if not writable:
        (nest.home / "nests").write_text("A file stands where the folder should be.")
    long = "A long line of the handbook. " * 120
    nest.model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "Chough", "needs": [1]}}
    nest.model.queue("Quill", hand_off("Rook", "Find the facts."), deliver(f"{long}The end."))
    nest.model.queue("Rook", deliver(long))

    await nest.give("write the handbook; plan its launch")

    assert nest.states == ["done", "done"] and bool(nest.posts("The end.")) != writable
    assert bool(nest.posts("All of it is in")) == bool(nest.stage.received()) == writable
    assert (nest.home / "nests/1/results/L1-1.md").exists() == writable
    assert ("results/L1-1-rook.md" in nest.model.calls_by("Quill")[1].prompt) == writable
    assert ("results/L1-1.md" in nest.model.calls_by("Chough")[0].prompt) == writable


async def test_saying_that_a_file_was_saved_after_its_write_failed_is_never_done(nest):
    (nest.home / "nests").write_text("A file stands where the folder should be.")
    write = use_tool("write_file", path="plan.md", text="The plan.")
    nest.model.queue("Quill", write, deliver("Saved as plan.md."))

    await nest.give("put the plan in plan.md")

    assert nest.states == ["drafted"] and nest.post("plan.md could not be saved.", by="Quill")
    assert "write_file" in nest.model.calls_by("Sable")[0].prompt


async def test_a_stop_while_a_long_result_is_being_saved_does_not_lose_it(nest, monkeypatch):
    reached, released, write = asyncio.Event(), asyncio.Event(), NestFiles.save

    async def write_slowly(*arguments):
        reached.set()
        await released.wait()
        return await write(*arguments)

    monkeypatch.setattr(NestFiles, "save", write_slowly)
    nest.model.queue("Quill", deliver("A line of the handbook. " * 150 + "The end."))
    await nest.give("write the handbook", wait=False)
    await reached.wait()
    await nest.command("stop", wait=False)
    await nest.until(lambda: nest.app.db.value("select stopped from nests"))
    released.set()
    await nest.settle()

    await nest.command("resume")

    assert nest.states == ["done"] and len(nest.model.calls_by("Quill")) == 1
    assert nest.stage.received()[0].data.endswith(b"The end.")


@pytest.mark.parametrize("words", ["The plan is now in plan.md.", "Der Plan liegt in plan.md."])
async def test_an_item_whose_file_could_not_be_written_is_not_done_whatever_its_result_says(nest, words):
    (nest.home / "nests").write_text("a file where the folder should be")
    nest.model.queue("Quill", use_tool("write_file", path="plan.md", text="The plan."), deliver(words))

    await nest.give("write the plan to plan.md")

    assert nest.states == ["drafted"] and nest.post("plan.md could not be saved.", by="Quill")
