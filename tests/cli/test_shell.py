import asyncio
import json
import os
import pty
import signal
import socket
import subprocess
import sys
from importlib.metadata import version

import pytest

from crows.app import REGISTRY
from crows.clock import Clock
from crows.engine.loop import Loop
from crows.engine.rows import PostRow
from crows.engine.store import FileStore
from crows.events.files import StoredFile
from crows.port import Note
from tests.stages.slack import SlackStage
from tests.standins.core import toml
from tests.standins.model import Held, deliver, send_mail
from tests.standins.smtp import MailServer

LIST = "- write the invite\n- plan the week\n"


async def test_give_prints_the_documented_json_and_its_progress_elsewhere(crows):
    crows.model.sortings = {1: {"owner": "Quill"}, 2: {"kind": "yours", "note": "No calendar."}}
    crows.model.queue("Quill", deliver("Do come."))

    run = await crows("give", "-", "--json", stdin=LIST)

    [todo] = run.lists
    assert (run.code, todo["list"], set(todo["usage"]), todo["usage"]["calls"]) == (
        0,
        1,
        {"calls", "input_tokens", "output_tokens"},
        3,
    )
    assert todo["items"][0] == {
        "number": 1,
        "title": "write the invite",
        "state": "done",
        "owner": "Quill",
        "reviewer": "Sable",
        "result": "Do come.",
        "reason": None,
        "files": [],
        "checks": [],
    }
    assert (todo["items"][1]["state"], todo["items"][1]["reason"]) == ("yours", "No calendar.")
    assert "Report on" in run.err


async def test_a_list_runs_beside_an_unreadable_attachment_and_its_undelivered_files_go_to_the_named_folder(crows):
    (crows.home / "crows.toml").write_text("[limits]\ndocument_bytes = 100")
    (crows.home / "notes.txt").write_text("It is at the pier.")
    (crows.home / "scan.pdf").write_bytes(b"x" * 101)
    todo = "- write the invite from notes.txt\n- plan the week\n"

    run = await crows("give", "-", "--json", "--attach", "notes.txt", "--attach", "scan.pdf", stdin=todo)

    assert run.states == ["done", "done"] and any("at the pier" in call.prompt for call in crows.model.calls)
    assert ["scan.pdf" in line for line in run.err.splitlines() if "limits.document_bytes" in line] == [True]
    assert not (crows.home / "crows-files").exists()

    loop = Loop(crows.home / "crows.db", REGISTRY, Clock())
    for data in (b"first", b"revised"):  # as a kill just before they were saved leaves them
        file = StoredFile(path="invite.md", digest=FileStore(crows.home).put(data), size=len(data))
        loop.tx.post(PostRow(nest=1, speaker="Quill", list=1, item=1, note=Note(text="refused"), file=file))
    loop.close()
    resumed = await crows("resume", "--json", "--out", "made/today")

    newest = crows.home / "made/today/invite-2.md"
    assert [item["files"] for item in resumed.lists[0]["items"]] == [[str(newest)], []]
    assert newest.read_text() == "revised" and f"Quill: Saved {newest}" in resumed.err


async def test_give_shows_each_result_once_where_both_its_streams_go_to_one_place(crows):
    (crows.home / "list.txt").write_text("write the invite")
    crows.model.queue("Quill", deliver("Do come."))

    with (crows.home / "all.txt").open("w") as both:
        process = await crows.start("give", "list.txt", stdio=both)
        assert await asyncio.wait_for(process.wait(), 30) == 0

    shown = (crows.home / "all.txt").read_text()
    assert shown.count("Do come.") == 1 and "Do come.\n\n  ✅ read by Sable" in shown
    assert "List L1" in shown and "Asked by" not in shown and shown.endswith("run `crows chat`.\n")


async def test_a_text_whose_tasks_could_not_be_picked_is_a_failure_and_is_resumed(crows):
    (crows.home / "crows.toml").write_text("[model]\nretries = 0")
    crows.model.key = crows.environ["OPENAI_API_KEY"] = "sk-right"
    minutes = "We met on Monday, and talked about the launch for an hour.\nAda said that she would write the invite.\n"

    run = await crows("give", "-", "--yes", "--json", stdin=minutes * 2, OPENAI_API_KEY="sk-wrong")
    assert (run.code, run.states) == (2, []) and "crows resume" in run.err

    resumed = await crows("resume", "--json")
    assert resumed.code == 0 and {*resumed.states} == {"done"}


async def test_a_repeat_needs_yes_where_nobody_can_be_asked(crows):
    first = await crows("give", "-", stdin=LIST)
    assert "## #1 write the invite (done)" in first.out

    again = await crows("give", "-", stdin=LIST)
    assert (again.code, len(again.err.splitlines())) == (2, 1) and "--yes" in again.err

    assert (await crows("give", "-", "--yes", "--json", stdin=LIST)).states == ["done", "done"]


@pytest.mark.parametrize(
    ("arguments", "settings", "environ", "cause"),
    [
        (["give", "-"], "", {}, "empty"),
        (["give", "no-such-file.md"], "", {}, "no-such-file.md"),
        (["give", "crows.toml", "--attach", "gone.pdf"], "owners = []", {}, "--attach gone.pdf"),
        (["resume"], "", {"CROWS_CONCURRENCY": "lots"}, "CROWS_CONCURRENCY"),
        (["chat"], "[spend]\ndaily_token = 5", {}, "daily_tokens?"),
        (["run"], "", {}, "SLACK_BOT_TOKEN"),
    ],
)
async def test_bad_input_gets_one_clear_line(crows, arguments, settings, environ, cause):
    (crows.home / "crows.toml").write_text(settings)

    run = await crows(*arguments, **environ)

    assert (run.code, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert cause in run.err


@pytest.mark.parametrize("fault", ["OPENAI_API_KEY", "OPENAI_BASE_URL"])
async def test_a_wrong_key_or_an_unreachable_endpoint_is_one_line_and_the_list_is_kept(crows, fault):
    (crows.home / "crows.toml").write_text("[model]\nretries = 0")
    crows.model.key = crows.environ["OPENAI_API_KEY"] = "sk-right"
    crows.model.sortings = {1: {"needs": [2]}}
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        wrong = {"OPENAI_API_KEY": "sk-wrong", "OPENAI_BASE_URL": f"http://127.0.0.1:{nobody_listens.getsockname()[1]}"}

        run = await crows("give", "-", stdin=LIST, **{fault: wrong[fault]})

    assert (run.code, run.err.count(fault), "sk-wrong" in run.err) == (2, 1, False)
    assert (await crows("resume", "--json")).states == ["done", "done"]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
async def test_a_second_process_is_refused_and_a_killed_list_is_resumed(crows, ending):
    crows.model.queue("Quill", slow := Held(None))
    first = await crows.start("give", "-")
    first.stdin.write(LIST.encode())
    first.stdin.close()
    await slow.reached.wait()

    second = await crows("chat")
    assert (second.code, len(second.err.splitlines())) == (2, 1) and "Another crows process" in second.err

    first.send_signal(ending)
    assert b"Traceback" not in (await asyncio.wait_for(first.communicate(), 30))[1]
    assert (await crows("give", "-", "--json", stdin="something else")).states == ["done"]
    resumed = await crows("resume", "--json")
    assert (resumed.code, resumed.lists[0]["list"], resumed.states) == (0, 1, ["done", "done"])


@pytest.fixture
async def smtp(crows):
    server = await MailServer().start()
    (crows.home / "crows.toml").write_text(toml({"smtp": server.settings}))
    crows.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    crows.model.queue("Quill", send_mail("sam@example.com"))
    yield server
    await server.close()


async def test_with_no_terminal_an_approval_blocks_even_with_yes_and_chat_can_finish_it(crows, smtp):
    run = await crows("give", "-", "--yes", "--json", stdin="email Sam")
    assert (run.code, run.states, smtp.mails) == (0, ["blocked"], [])
    assert "sam@example.com" in run.lists[0]["items"][0]["result"]

    chat = await crows("chat", stdin="retry 1\napprove A2\n")

    assert smtp.recipients == ["sam@example.com"] and "Sent to sam@example.com" in chat.out


async def test_on_a_terminal_there_is_a_live_board_in_colour_and_an_approval_is_a_prompt(crows, smtp):
    (crows.home / "list.txt").write_text("email Sam")
    ours, theirs = pty.openpty()
    screen, changed = bytearray(), asyncio.Event()
    asyncio.get_running_loop().add_reader(ours, lambda: (screen.extend(os.read(ours, 65536)), changed.set()))

    async def shows(words):
        async with asyncio.timeout(30):  # in all, since the spinner never stops changing the screen
            while words not in screen:
                changed.clear()
                await changed.wait()

    process = await crows.start("give", str(crows.home / "list.txt"), stdio=theirs, TERM="xterm", COLORTERM="truecolor")
    await shows(b"Approve?")
    await shows("✋".encode())  # the live area is redrawn cell by cell, which can break its words up
    os.write(ours, b"y\r")
    await shows(b"Report on")
    code = await asyncio.wait_for(process.wait(), 30)
    asyncio.get_running_loop().remove_reader(ours)
    os.close(ours)
    os.close(theirs)

    assert (code, smtp.recipients) == (0, ["sam@example.com"])
    assert b"38;2;224;86;155" in screen  # Quill's colour


async def test_run_serves_slack_until_it_is_told_to_end(crows):
    stage = SlackStage()
    await stage.open()
    (crows.home / "crows.toml").write_text(toml({"slack": stage.settings}))
    crows.model.queue("Quill", working := Held(None))
    process = await crows.start("run")
    await asyncio.wait_for(stage.slack.sockets.greeted.wait(), 30)

    await stage.give("ada", "write the invite")
    await asyncio.wait_for(working.reached.wait(), 30)
    process.terminate()
    _, log = await process.communicate()
    await stage.close()

    assert (process.returncode, b"Traceback" in log) == (0, False)
    assert "write the invite" in stage.transcript()[0].text


async def test_parse_shows_how_a_list_is_read_without_a_model(crows):
    run = await crows("parse", "-", "--json", stdin="- [ ] pack\n  - socks\n- [x] book")

    assert json.loads(run.out) == {"items": [{"title": "pack", "notes": "- socks"}], "skipped": 1, "sure": True}
    assert crows.model.calls == []


def test_help_loads_no_chat_sdk_and_no_model_runtime():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "crows", "--help"], capture_output=True, text=True
    )

    assert "give" in imports.stdout and "..." not in imports.stdout.partition("Commands:")[2]
    assert not any(heavy in imports.stderr for heavy in ("slack", "discord", "xllamacpp", "pydantic", "httpx"))
    assert not any(sdk in imports.stderr for sdk in ("openai", "anthropic", "genai"))


async def test_the_version_is_that_of_the_installed_package(crows):
    run = await crows("--version")

    assert (run.code, run.out) == (0, f"crows {version('crows')}\n")


async def test_audit_prints_a_line_for_each_snippet_and_ignores_its_label(crows):
    crows.model.classify = lambda question, state: "yes" if state.endswith("Soon.") else "no"
    snippets = [
        {"id": name, "crow": "Rook", "messages": [{"author": "Rook", "text": words}], "open": words != "Soon."}
        for name, words in (("a", "Soon."), ("b", "Here."))
    ]

    run = await crows("audit", "-", "--json", stdin="\n\n".join(map(json.dumps, snippets)))
    bad = await crows("audit", "-", stdin='{"id": "a", "crow": "Rook"}')

    assert run.lists == [{"id": "a", "open": True, "probability": 0.947}, {"id": "b", "open": False, "probability": 0}]
    assert (bad.code, bad.err) == (2, "crows: -, line 1: messages is missing\n")


async def test_our_own_key_in_a_list_reaches_neither_a_prompt_nor_the_log(crows):
    crows.environ["OPENAI_API_KEY"] = key = "our-very-own-key-12345"

    run = await crows("give", "-", "--json", stdin=f"- write a note about {key}")

    assert run.states == ["done"] and all(key not in call.prompt for call in crows.model.calls)
    assert all(key.encode() not in file.read_bytes() for file in crows.home.glob("crows.db*"))
