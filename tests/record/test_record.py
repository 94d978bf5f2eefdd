"""The log, replay, export and forget."""

import asyncio
import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from crows.app import REGISTRY
from crows.engine import checkpoint
from crows.engine.db import Stored
from crows.engine.inbox import leave_request
from crows.engine.replay import replay
from crows.engine.rows import Job
from tests.standins.model import Held, Move, deliver, say, send_mail, use_tool, verdict
from tests.stories.test_room import change


def stored(home, word):
    return [
        file.name for file in home.rglob("*") if file.is_file() and word.lower().encode() in file.read_bytes().lower()
    ]


async def forget(nest, number, then=str):
    await ask(nest, {"forget": number}, then)


async def ask(nest, request, then=str):
    asking = asyncio.create_task(leave_request(nest.home / "crows.db", REGISTRY, request))
    await asyncio.sleep(0)
    await nest.app.sweep()
    await asking
    then()
    await nest.settle()


async def test_the_log_export_replay_and_forget_from_a_shell(crows):
    crows.model.queue("Quill", deliver("=HYPERLINK(1);=2"), task="quince")
    await crows("give", "-", stdin="- @quince jam\n  - für später")
    await crows("give", "-", stdin="plan the week")
    log, full, table, whole, replayed = await asyncio.gather(
        *(crows("log", "L1", "--json"), crows("log", "--full"), crows("export", "1", "-f", "csv")),
        *(crows("export", "--json"), crows("replay")),
    )

    events = {event["type"]: event for event in log.lists}
    assert "Task: @quince jam" in events["model_called"]["prompt"] and events["reviewed"]["verdict"] == "ready"
    assert {"seq", "at"} <= set(events["item_changed"]) and "plan the week" not in log.out
    assert "Task: plan the week\n" in full.out
    [row] = csv.DictReader(io.StringIO(table.out))
    assert (row["title"], row["notes"], row["result"]) == ("'@quince jam", "'- für später", "'=HYPERLINK(1);'=2")
    assert json.loads(whole.out)["items"][0]["title"] == "plan the week" and replayed.code == 0

    assert (await crows("forget", "L1")).code == 0

    assert stored(crows.home, "quince") == [] and stored(crows.home, "plan the week") == ["crows.db"]
    wrong = [("export", "L1"), ("log", "L9"), ("forget", "all"), ("export", "-f", "pdf")]
    for run in await asyncio.gather(*(crows(*arguments) for arguments in wrong)):
        assert run.code == 2 and run.err.count("\n") == 1


async def test_replay_shows_the_first_difference_and_an_upgrade_starts_it_afresh(nest, crows, monkeypatch):
    await nest.give("write the invite")
    with closing(sqlite3.connect(nest.home / "crows.db")) as db, db:
        db.execute("update events set data = replace(data, 'reviewing', 'done') where type = 'item_changed'")

    run = await crows("replay")

    assert run.code == 1 and '"state": "done"' in run.out and '"state": "reviewing"' in run.out
    monkeypatch.setattr(checkpoint, "this_build", lambda: "the next release")
    await nest.restart()
    await nest.reply("#1 shorter")
    replayed = replay(nest.app.db, REGISTRY)
    assert replayed.difference is None and replayed.since and replayed.events > 10


@pytest.mark.parametrize("kind", ["csv", "json", "markdown"])
async def test_export_in_a_chat_is_a_file(chat_nest, kind):
    await chat_nest.give("write the Café invite")

    await chat_nest.command(f"export L1 {kind}")

    [(name, data)] = chat_nest.stage.uploads().items()
    assert (
        name == f"L1.{kind.replace('markdown', 'md')}" and "Café invite" in data.decode() and b"first version" in data
    )


async def test_where_no_file_can_be_attached_an_export_is_text(any_nest):
    await any_nest.give("write the invite")
    getattr(any_nest.stage, "forbid_uploads", str)()
    await any_nest.restart()

    await any_nest.command("export csv")

    assert any_nest.post("number,title,notes", by="Pica")


async def test_forget_erases_a_lists_text_files_and_memories_beside_a_running_process(nest):
    await nest.grant_mail()
    await nest.command("nest banter lively")
    tasks = "- write the QUINCE invite\n- mail Sam about the QUINCE\n- a task on both lists"
    nest.model.queue("Pica", Move("take_list", {"tasks": tasks}))
    nest.model.sortings = {n: {"owner": "Quill"} for n in (1, 2, 3)}
    drafts = use_tool("write_file", path="a.md", text="QUINCE"), deliver("A QUINCE draft."), deliver("QUINCE " * 600)
    nest.model.queue("Quill", *drafts, task="invite")
    nest.model.queue("Quill", send_mail("sam@example.com", body="QUINCE"), task="mail")
    nest.model.queue("Sable", verdict("needs_changes", "More QUINCE."), task="invite")
    await nest.say("@Pica something about a QUINCE, please")
    first = nest.board
    file = nest.stage.slack.upload("QUINCE.txt", b"QUINCE")
    await nest.stage.say("bo", "a QUINCE aside", first.id, subtype="file_share", files=[file])
    await nest.reply("#1 a riper QUINCE")
    await nest.reply("@Rook is it a fruit?")
    await nest.wait(minutes=30)
    await nest.say("@crows status")
    await nest.say("@Pica what became of my list?")
    await nest.give("- a task on both lists\n- write the picnic invite")
    assert "riper QUINCE" in nest.model.calls_by("Quill", "picnic")[0].prompt
    nest.model.queue("Quill", slow := Held(deliver("A late QUINCE.")))
    await nest.say("#1 once more", thread=first.id, wait=False)
    await slow.reached.wait()

    await forget(nest, 1)

    await nest.wait(minutes=60)
    assert stored(nest.home, "quince") == [] and nest.posts("A late") == []
    assert nest.item(1, todo=2).title == "a task on both lists" and "first version" in nest.item(2, todo=2).result
    await nest.say("#1 again", thread=first.id)
    assert nest.post("L1 was forgotten")
    await nest.give("write another invite")
    assert nest.states == ["done"] and replay(nest.app.db, REGISTRY).difference is None
    await forget(nest, 2)
    assert stored(nest.home, "both lists") == []


async def test_forget_takes_short_titles_and_leaves_what_is_not_the_lists(nest):
    title = "pruning fruit trees"
    await nest.give(f"- {title}\n- HIV test")
    await nest.reply("#1 shorter")
    await nest.wait(minutes=30)
    await nest.say("@crows how is my list going?")
    nest.model.queue("Corvin", change("hatch", "Moss", job=title))
    await nest.say("@Corvin hatch a gardener")
    nest.model.queue("Rook", say('The opposite of longer is: "shorter".'), say("Yes."), slow := Held(None))
    await nest.stage.say_directly("bo", "@Rook what is the opposite of longer?")
    await nest.settle()
    await nest.command(f"debate is {title} worth it?", wait=False)
    await slow.reached.wait()

    await forget(nest, 1, then=slow.released.set)

    await nest.press(nest.card("A1"), "Approve")
    await nest.stage.say_directly("bo", "@Rook say again?")
    await nest.settle()
    assert stored(nest.home, "HIV test") == [] and title in (nest.home / "flock/moss.yaml").read_text()
    assert "opposite of longer is" in nest.model.calls_by("Rook")[-1].prompt and nest.post("Still disputed")


def test_forget_knows_every_kind_of_row_that_holds_text():
    with_text = {row for row in Stored.__subclasses__() if "_store" in repr(row.model_fields)}

    assert with_text and with_text - {Job} <= set(REGISTRY.erasable)
