"""What a step costs with a thousand events in the log, and with a million.

The history is real lists in one nest, copied with new numbers, so that every table grows with the log.
"""

import asyncio
import io
import sqlite3
import tempfile
import time
import uuid
from contextlib import closing, redirect_stderr
from pathlib import Path

from adapters.terminal import TerminalAdapter
from crows.app import App
from crows.clock import Clock
from crows.port import Commanded, Said
from tests.standins.model import ModelServer

TABLES = (
    "texts",
    "events",
    "touches",
    "lists",
    "items",
    "threads",
    "lines",
    "debts",
    "posts",
    "jobs",
    "landings",
    "spend",
)
NUMBERS = (
    "id",
    "seq",
    "cause",
    "list",
    "item",
    "thread",
    "post",
    "root",
    "board",
    "turn",
    "line",
    "request",
    "answers",
)


async def work(home: Path, model: ModelServer, lists: int) -> tuple[int, float, float]:
    """The events in the log before, and the process's milliseconds for a step and for a heartbeat."""
    app = App(home, {"OPENAI_BASE_URL": model.url, "CROWS_MODEL": "stand-in", "CROWS_DAILY_TOKENS": "9" * 12}, Clock())
    await app.start(None)
    with redirect_stderr(io.StringIO()):
        terminal = TerminalAdapter(app.core("terminal"))
    before, who = app.db.value("select count(*) from events"), {"place": terminal.place, "person": terminal.person}
    last, began = app.db.value("select max(seq) from events"), time.process_time()
    async with app.working({"terminal": terminal}):
        for _ in range(lists):
            key = uuid.uuid4().hex
            await app.loop.submit(Commanded(key=key, text="; ".join(f"note {n} {key}" for n in range(10)), **who))
            await app.loop.until(lambda: not app.busy)
            for text in ("#1 shorter", "@Rook tea or coffee?", "status"):
                await app.loop.submit(Said(key=key + text, message=key + text, text=text, **who))
                await app.loop.until(lambda: not app.busy)
    seconds, steps = (
        time.process_time() - began,
        app.db.value("select count(*) from events where seq > ? and cause is null", last),
    )
    began = time.process_time()
    await app.beat()
    beat = time.process_time() - began
    await app.close()
    return before, seconds / steps * 1000, beat * 1000


def double(db: sqlite3.Connection) -> None:
    shift = max(
        db.execute(f"select max({n}) from {t}").fetchone()[0] for t, n in (("events", "seq"), ("posts", "turn"))
    )
    for table in TABLES:
        columns = [row[1] for row in db.execute(f"pragma table_info({table})")]
        copied = [f'"{name}" + {shift}' if name in NUMBERS else f'"{name}"' for name in columns]
        copied = ["randomblob(16)" if name == '"digest"' else name for name in copied]
        db.execute(f"insert into {table} select {', '.join(copied)} from {table}")


async def main() -> None:
    model = await ModelServer().start()
    print("| Events in the log | CPU ms a step | CPU ms a heartbeat |\n|---|---|---|")
    for size in (1000, 1_000_000):
        with tempfile.TemporaryDirectory() as home:
            await work(Path(home), model, lists=7)
            with closing(sqlite3.connect(Path(home, "crows.db"))) as db, db:
                db.executescript("update lines set judged = 1; update landings set measured = 1, at = 0")
                while db.execute("select count(*) from events").fetchone()[0] < size:
                    double(db)
            print("| {:,} | {:.2f} | {:.2f} |".format(*await work(Path(home), model, lists=15)))
    await model.close()


if __name__ == "__main__":
    asyncio.run(main())
