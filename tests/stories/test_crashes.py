"""Nothing lost, nothing twice, whenever the process, the model, the platform or the disk fails."""

import asyncio
import re
import resource
import signal
import sqlite3
from contextlib import closing
from itertools import chain

import pytest

from crows.port import Card, TryLater
from tests.simulation.invariants import MEETINGS
from tests.simulation.kills import BOUNDARIES
from tests.simulation.running import Tally, run_seed
from tests.standins.model import Held, deliver, send_mail, use_tool


def test_whatever_fails_every_item_rests_nothing_happens_twice_or_unapproved_and_replay_matches():
    """Each seed aims at one kind of kill, and meets others. Only as many run as it takes to meet everything."""
    total, seeds = Tally(), range(30 * len(BOUNDARIES))
    for_kills = (seed for seed in seeds if BOUNDARIES[seed % len(BOUNDARIES)] not in total.kills)
    for_the_rest = (seed for seed in range(len(seeds), len(seeds) + 200) if set(MEETINGS) - set(total.met))
    for seed in chain(for_kills, for_the_rest):
        total += run_seed(seed)
        assert total.failures == {}, f"To see it: python -m tests.simulation --show {seed}"

    assert set(total.kills) == set(BOUNDARIES)
    assert set(total.met) == set(MEETINGS)


@pytest.mark.parametrize("arrived", [True, False])
async def test_a_card_that_is_withdrawn_while_its_fate_is_unknown_is_closed_or_never_sent(chat_nest, arrived):
    nest = chat_nest
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", held := Held(send_mail("sam@example.com")))
    await nest.grant_mail()
    await nest.give("email Sam", wait=False)
    await held.reached.wait()
    await nest.until(lambda: not nest.posting)
    paused, go_on = asyncio.Event(), asyncio.Event()
    send = nest.app._adapters[nest.stage.platform].send

    async def lose_the_answer(post):
        if not isinstance(post.view, Card):
            return await send(post)
        if arrived:
            await send(post)
        paused.set()
        await go_on.wait()
        raise TryLater("the connection broke")

    nest.app._adapters[nest.stage.platform].send = lose_the_answer
    held.released.set()
    await paused.wait()

    await nest.command("done 1", wait=False)
    await nest.until(lambda: nest.item(1).state == "done")
    go_on.set()
    await nest.settle()

    cards = nest.posts("Quill wants to send a mail")
    assert [("Withdrawn" in card.text, list(card.buttons)) for card in cards] == [(True, [])] * arrived


async def test_the_report_lists_no_file_that_the_platform_refused(chat_nest):
    chat_nest.stage.forbid_uploads()
    chat_nest.model.sortings = {1: {"owner": "Quill"}}
    chat_nest.model.queue("Quill", use_tool("write_file", path="rota.md", text="Monday: bins"), deliver("Here it is."))

    await chat_nest.give("write the rota")

    assert chat_nest.post("I could not hand over rota.md") and "rota.md" not in chat_nest.report.text


async def test_after_kill_9_resume_finishes_the_list_and_repeats_no_finished_work(crows):
    crows.model.queue("Sable", slow := Held(None), task="note 5")
    process = await crows.start("give", "-", CROWS_CONCURRENCY="1")
    process.stdin.write("\n".join(f"- note {n}" for n in range(1, 7)).encode())
    process.stdin.close()
    await asyncio.wait_for(slow.reached.wait(), 30)

    process.send_signal(signal.SIGKILL)
    await process.wait()
    resumed = await crows("resume", "--json")

    assert resumed.states == ["done"] * 6
    assert sum("deliver" in call.forms for call in crows.model.calls) == 6
    assert (await crows("replay")).code == 0


async def test_a_full_disk_gives_one_clear_line_and_a_database_that_still_opens(crows):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    process = await crows.start("give", "-", "--yes", preexec_fn=little_room)
    _, err = await process.communicate("\n".join(f"- note {n}" for n in range(25)).encode())

    assert process.returncode == 2 and b"Traceback" not in err
    assert re.search(rb"crows: Cannot write to .*crows.db.* The disk may be full", err.splitlines()[-1])
    with closing(sqlite3.connect(crows.home / "crows.db")) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
    assert (await crows("resume", "--json")).states == ["done"] * 25
