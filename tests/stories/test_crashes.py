"""Nothing lost, nothing twice, whenever the process, the model, the platform or the disk fails."""

import asyncio
import os
import re
import resource
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from crows.app import REGISTRY
from crows.domain.items.item import ACTIVE
from crows.engine.loop import open_reader
from crows.engine.replay import replay
from crows.port import Note
from tests.nest import start_with_empty_database
from tests.simulation import BOUNDARIES, World, is_result
from tests.standins.model import Held

RUNS = int(os.environ.get("SEEDS", 60))  # `make test-crashes` runs more
BATCHES = max(RUNS // 100, 1)  # each of which has to reach every kind of crash


def check(world, db):
    states = db.column("select state from items order by number")
    assert len(states) == 3 and not set(states) & set(ACTIVE), states
    assert world.most_claims <= 1
    assert world.objections == []
    world.check_outward_actions()
    finished = "select body from items join texts on texts.id = result where state in ('done', 'drafted')"
    world.reviews.check(db.column(finished))

    posts = world.platform.messages
    assert len({post.key for post in posts}) == len(posts)
    results = [post.view for post in posts if is_result(post.view)]
    assert len({view.text for view in results}) == len(results)
    ticked, unticked = ([view.text for view in results if view.footer.startswith(mark)] for mark in "✅📝")
    world.proof.check(ticked, unticked)
    for result in db.column("select body from items join texts on texts.id = result where state = 'done'"):
        assert any(result in text for text in ticked)
    if states[0] == "done":
        assert world.mails
    assert sum(isinstance(post.view, Note) and "Report on" in post.view.text for post in posts) >= 1
    assert (
        db.column(
            "select 1 from posts where state = 'waiting' union select 1 from events where type = 'input_set_aside'"
        )
        == []
    )
    assert replay(db, REGISTRY).difference is None


def seeds(batch, kills):
    """The batch's own. A run may never have the input that it was to die at, so more follow for any crash left out."""
    yield from range(batch * RUNS // BATCHES, (batch + 1) * RUNS // BATCHES)
    spare = range(RUNS, RUNS + 5 * len(BOUNDARIES))
    yield from (seed for seed in spare if BOUNDARIES[seed % len(BOUNDARIES)] not in kills)


@pytest.mark.parametrize("batch", range(BATCHES))
async def test_whatever_fails_every_item_rests_nothing_happens_twice_or_unapproved_and_replay_matches(tmp_path, batch):
    kills, mails, reviewed, proof = Counter(), 0, Counter(), Counter()
    for seed in seeds(batch, kills):
        (home := tmp_path / str(seed)).mkdir()
        start_with_empty_database(home)
        world = World(home, seed)

        await asyncio.wait_for(world.run(), 30)

        db = open_reader(home / "crows.db")
        with closing(db.connection):
            try:
                check(world, db)
            except AssertionError as error:
                error.add_note(f"seed {seed}, killed at {world.killed_at}")
                raise
        kills.update(world.killed_at)
        mails += len(world.mails)
        proof += world.proof.met
        reviewed.update([kind for kind, _ in world.reviews.shown] + ["held back"] * len(world.reviews.held_back))
    assert set(kills) == set(BOUNDARIES) and mails > 10
    assert min(reviewed[kind] for kind in ("result", "card", "held back")) > 10  # or the check of reviews saw nothing
    assert min(proof[kind] for kind in ("ticked", "mended", "failed", "unproven")) > 5, proof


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
