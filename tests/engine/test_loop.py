import asyncio
import sqlite3

import pytest

from crows.app import REGISTRY, App
from crows.engine.replay import replay
from crows.errors import CrowsError
from crows.events.loop import JobFailed
from crows.events.people import Commanded
from crows.events.work import ListSorted, Reviewed
from crows.port import Note, TryLater, Undeliverable
from tests.nest import PATIENCE
from tests.standins.model import Held, deliver, say


def break_rule(monkeypatch, nest, event):
    def broken(tx, event):
        raise RuntimeError("a bug")

    nest.expects_errors = True
    monkeypatch.setitem(REGISTRY.rules, event, [*REGISTRY.rules[event], broken])


async def test_a_second_loop_on_the_same_database_is_refused(nest):
    with pytest.raises(CrowsError, match="Another crows process"):
        App(nest.home, nest.environ, nest.clock)


@pytest.mark.parametrize("event", [Reviewed, ListSorted])
async def test_a_rule_that_raises_is_rolled_back_and_its_item_fails_with_retry(nest, monkeypatch, event):
    break_rule(monkeypatch, nest, event)

    await nest.give("write the invite")

    assert nest.states == ["failed"] and nest.posts("read by") == []
    assert nest.app.db.value("select count(*) from events where type = 'input_set_aside'") == 1
    monkeypatch.undo()
    await nest.press(nest.board, "Retry failed")
    assert nest.states == ["done"]


async def test_a_person_is_told_when_their_input_broke_a_rule(nest, monkeypatch):
    break_rule(monkeypatch, nest, Commanded)

    await nest.give("write the invite")

    assert "not done" in nest.told() and nest.transcript == []
    assert nest.app.db.rows("select 1 from texts where body like '%write the invite%'")


async def test_text_is_stored_once_and_the_log_only_refers_to_it(nest):
    nest.model.queue("Quill", deliver("MARKER RESULT"))
    await nest.give("MARKER TITLE")

    dump = list(sqlite3.connect(nest.home / "crows.db").iterdump())

    assert [line for line in dump if "MARKER" in line and not line.startswith('INSERT INTO "texts"')] == []
    assert sum(",'MARKER RESULT'," in line for line in dump) == 1


async def test_a_database_from_a_newer_release_is_refused_untouched(nest):
    await nest.kill()
    with sqlite3.connect(nest.home / "crows.db") as db:
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('crows', 'm999', '')")

    with pytest.raises(CrowsError, match="newer crows"):
        await nest.start()


@pytest.mark.parametrize("accepted", [True, False])
async def test_each_piece_of_a_post_arrives_once_whichever_way_a_send_failed(chat_nest, accepted):
    lines = [f"Line {n} of a long answer." for n in range(1200)]
    chat_nest.model.queue("Rook", say("\n".join(lines)))  # a long result would go as a file
    send, failed = chat_nest.adapter.send, set()

    async def fail_each_once(post):
        if post.key in failed or not isinstance(post.view, Note):
            return await send(post)
        failed.add(post.key)
        if accepted:
            await send(post)
        raise TryLater("the connection dropped")

    chat_nest.adapter.send = fail_each_once

    await chat_nest.give("write the invite")
    await chat_nest.say("@Rook tell me all of it")

    shown = "\n".join(seen.text for seen in chat_nest.transcript)
    assert len(failed) > 5 and all(shown.count(line) == 1 for line in lines) and shown.count("Report on") == 1


async def test_a_post_that_was_sent_as_the_process_died_is_not_sent_again(chat_nest):
    send = chat_nest.adapter.send

    async def never_return(post):
        await send(post)
        chat_nest.app.loop.wake()
        await chat_nest.app.loop.until(lambda: False)

    chat_nest.adapter.send = never_return
    await chat_nest.give("write the invite", wait=False)
    await chat_nest.until(lambda: chat_nest.transcript)

    await chat_nest.restart()

    assert "1 done" in chat_nest.post("List L1").text


async def test_a_board_of_hundreds_is_one_message_that_shows_what_needs_the_person(chat_nest):
    await chat_nest.restart(work={"confirm_above": 500})
    chat_nest.model.sortings = {n: {"kind": "yours", "note": "No hands."} for n in range(1, 300)}
    chat_nest.model.sortings[300] = {"kind": "ask", "note": "Which one?"}

    await chat_nest.give("\n".join(f"- box {n}" for n in range(1, 301)))

    assert "box 300" in chat_nest.post("List L1").text and "more" in chat_nest.board.text


@pytest.mark.parametrize("refusals", [1, 2])
async def test_a_result_that_was_refused_goes_to_the_channel_now_or_when_somebody_next_speaks(nest, refusals):
    send, refused = nest.adapter.send, []

    async def refuse_the_result(post):
        if post.speaker.name == "Quill" and len(refused) < refusals:
            refused.append(post)
            raise Undeliverable("the thread is locked")
        return await send(post)

    nest.adapter.send = refuse_the_result
    await nest.give("write the invite")
    assert len(nest.posts(by="Quill")) == 2 - refusals

    await nest.command("status")

    assert nest.post("read by Sable").thread is None


@pytest.mark.parametrize("cause", ["a review that cannot be taken in", "a triage that fails"])
async def test_an_item_rests_even_where_a_rule_for_failed_jobs_raises(nest, monkeypatch, cause):
    break_rule(monkeypatch, nest, JobFailed)
    if "review" in cause:
        break_rule(monkeypatch, nest, Reviewed)
    else:
        nest.model.objection = lambda body: "No."

    await nest.give("write the invite")

    assert nest.states == ["failed"]


def statements_of(nest):
    nest.app.loop.tx.connection.set_trace_callback((seen := []).append)
    return seen


async def test_chatter_waits_for_no_disk(chat_nest):
    await chat_nest.command("help")
    seen = statements_of(chat_nest)

    await chat_nest.say("lunch, anyone?")

    writes = [at for at, sql in enumerate(seen) if "into private" in sql]
    assert "commit" not in seen and writes
    assert all(seen[at - 1].endswith("= normal") and seen[at + 1].endswith("= full") for at in writes)


async def test_on_a_slow_disk_outcomes_share_commits_while_people_talk_and_the_list_ends_the_same(nest):
    def commit_slowly(sql):
        nest.clock.time += 0.002 * (sql == "commit")
        commits.extend([sql] * (sql == "commit"))

    commits, todo = [], "\n".join(f"- write note {number}" for number in range(5))
    seen = statements_of(nest)
    await nest.give(todo)
    nest.app.loop.tx.connection.set_trace_callback(commit_slowly)

    await nest.give(todo.replace("note", "memo"))

    assert nest.states == ["done"] * 5 and len(nest.posts("Report on")) == 2
    assert len(commits) < seen.count("commit")
    assert replay(nest.app.db, REGISTRY).difference is None


async def test_while_gestures_lag_one_job_runs_at_a_time_and_the_rest_start_when_the_rush_is_over(nest):
    nest.model.sortings = {number: {"owner": "Quill"} for number in (1, 2, 3)}
    nest.model.queue("Quill", *(drafts := [Held(deliver("Here it is.")) for _ in range(3)]))
    for _ in range(20):
        nest.app.loop.rush.note_round(1, nest.clock.now())

    await nest.give("- write a note\n- write a memo\n- write a card", wait=False)
    await drafts[0].reached.wait()
    await nest.until(lambda: not nest.posting)
    assert len(nest.model.calls_by("Quill")) == 1

    nest.clock.time += 1
    await nest.app.sweep()
    await asyncio.wait_for(drafts[2].reached.wait(), PATIENCE)
    for draft in drafts:
        draft.released.set()
    await nest.settle()
    assert nest.states == ["done"] * 3
