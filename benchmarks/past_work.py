"""How long `find_work` takes in a nest that has more work than one search reads, and how long it holds up the loop."""

import asyncio
import random
import resource
import tempfile
import time
from pathlib import Path
from zoneinfo import ZoneInfo

from crows.agent.past_work import MOST_ENTRIES
from crows.agent.tools.past_work import search
from crows.domain.items.item import Item, TodoList
from crows.engine.db import open_database
from crows.engine.feature import Registry
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.people import Person

PROSE = "".join(page.read_text("utf-8") for page in sorted((Path(__file__).parents[1] / "docs").glob("*.md")))
JOB = Job(nest=1, list=None, item=None, thread=None, kind="", brief={}, lane="tool", rank=0, once=False)
RESULT_CHARS = 1800


def build(database: Path, results: int) -> None:
    """Lists of five items, whose results are cut from these docs."""
    tx, dice = Tx(open_database(database).conn, Registry()), random.Random(1)
    tx.execute("pragma foreign_keys = off")
    tx.execute("begin")
    for at in range(results // 5):
        fields = {"title": "", "context": "", "digest": "", "skipped": 0, "state": "accepted"}
        todo = tx.add(TodoList(nest=1, requester=Person(id="1", name="ada"), at=at, **fields))
        for number in range(1, 6):
            start = dice.randrange(len(PROSE) - RESULT_CHARS)
            text = PROSE[start : start + RESULT_CHARS]
            tx.add(Item(list=todo.id, nest=1, number=number, title=text[:50], notes="", state="done", result=text))
    tx.execute("commit")
    tx.connection.close()


async def measure(results: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(database := Path(folder, "crows.db"), results)
        began, longest = time.process_time(), 0.0
        query = "the note about how long an approval card stays open"
        searching = asyncio.create_task(asyncio.to_thread(search, database, JOB, query, 12, ZoneInfo("UTC")))
        while not searching.done():
            before = time.perf_counter()
            await asyncio.sleep(0.005)
            longest = max(longest, time.perf_counter() - before)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{results:,} results: {time.process_time() - began:.2f} CPU-seconds, an answer of "
            f"{len(searching.result()):,} characters, the loop held {longest * 1000:.0f} ms at most, peak {peak} MB"
        )


if __name__ == "__main__":
    for size in (MOST_ENTRIES // 10, MOST_ENTRIES, MOST_ENTRIES * 10):
        asyncio.run(measure(size))
