"""`crows run` under load, through the Slack stand-in: 200 nests, and 100 events a second for 30 seconds.

Among them are PDFs and workbooks to read, and questions that the model answers by running Python.
"""

import asyncio
import gc
import random
import re
import sqlite3
import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.documents import rows
from benchmarks.running import THIS_CHECKOUT, Run, serving
from tests.documents import samples
from tests.standins.model import Call, ModelServer, say, use_tool
from tests.standins.slack import Slack
from tests.standins.slack.sockets import Envelope
from tests.standins.slack.workspace import BOT_USER

NESTS, PEOPLE, RATE = 200, 50, 100
MIX = {"chatter": 2214, "status": 360, "mention": 300, "list": 90, "code": 20, "pdf": 8, "workbook": 8}
PAGES, ROWS, SQUARES = 100, 10_000, 1_000_000
TARGET_MS = 100


@dataclass(frozen=True)
class Event:
    kind: str
    text: str
    file: tuple[str, bytes] | None = None
    figure: int | None = None
    """What its answer has to give, which only reading its file or running its code can tell."""


def prepare(kind: str, number: int) -> Event:
    rook = f"<@{BOT_USER}> rook,"
    if kind == "pdf":
        clauses = [f"Clause {page}. The tenant keeps the rooms in good repair. " * 60 for page in range(1, PAGES)]
        lease = samples.pdf([f"The rent is {70_000 + number}.", *clauses])
        return Event(kind, f"{rook} what is the rent?", (f"lease-{number}.pdf", lease), 70_000 + number)
    if kind == "workbook":
        sales = rows(ROWS + number)
        file, total = (f"sales-{number}.xlsx", samples.xlsx(Sales=sales)), sum(row[5] for row in sales[1:])
        return Event(kind, f"{rook} total the counts in {file[0]}", file, total)
    if kind == "code":
        below = SQUARES + number
        return Event(kind, f"{rook} add up the squares below {below}", None, sum(n * n % 97 for n in range(below)))
    texts = {"status": "status", "list": f"write note {number}; plan day {number}", "mention": f"{rook} how, {number}?"}
    return Event(kind, texts.get(kind, f"just chatting, {number}"))


class Working(ModelServer):
    """It runs code where a question calls for that, and gives no figure that its prompt does not hold."""

    def _make_up(self, call: Call) -> object:
        if "run_python" not in call.forms or "say" not in call.forms:
            return super()._make_up(call)
        if call.tool_results:
            return say(f"The figure is {[*call.tool_results.values()][-1].strip()}.")
        if asked := re.search(r"add up the squares below (\d+)", call.prompt):
            return use_tool("run_python", code=f"print(sum(n * n % 97 for n in range({asked[1]})))")
        if asked := re.search(r"total the counts in (\S+xlsx)", call.prompt):
            path = re.search(rf"attached/\d+-{asked[1]}", call.prompt)[0]
            return use_tool("run_python", code=f"print(int(sum(row['Count'] for row in read_table({path!r}))))")
        if found := re.search(r"The rent is (\d+)", call.prompt):
            return say(f"The figure is {found[1]}.")
        return super()._make_up(call)


def send(slack: Slack, event: Event, person: str, channel: str) -> Envelope:
    if event.kind in ("status", "list"):
        return slack.command(person, channel, event.text)
    attached = {"subtype": "file_share", "files": [slack.upload(*event.file)]} if event.file else {}
    return slack.write(person, channel, event.text, **attached)[1][0]


async def acknowledged(envelope: Envelope) -> float:
    began = time.perf_counter()
    await envelope.ack.wait()
    return (time.perf_counter() - began) * 1000


def has_live_child(process: psutil.Process) -> bool:
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            if child.status() != psutil.STATUS_ZOMBIE:
                return True
    return False


async def drive(slack: Slack, run: Run, events: Sequence[Event]) -> list[float]:
    """The milliseconds until each acknowledgement."""
    dice, process = random.Random(1), psutil.Process(run.process.pid)
    people = [slack.workspace.add_user(f"U{number:04}", f"person{number}") for number in range(PEOPLE)]
    channels = [slack.workspace.add_channel(f"C{number:04}", f"room-{number}") for number in range(NESTS)]
    for number, channel in enumerate(channels):
        await slack.command(people[number % PEOPLE], channel, "help").acked()
    began, waits, had_child = time.perf_counter(), [], []
    theirs, ours = sum(process.cpu_times()[:2]), time.process_time()
    for number, event in enumerate(events):
        await asyncio.sleep(began + number / RATE - time.perf_counter())
        waits.append(asyncio.create_task(acknowledged(send(slack, event, dice.choice(people), dice.choice(channels)))))
        if number % 20 == 0:
            had_child.append(asyncio.create_task(asyncio.to_thread(has_live_child, process)))
    seconds = time.perf_counter() - began
    theirs, ours = (sum(process.cpu_times()[:2]) - theirs) / seconds, (time.process_time() - ours) / seconds
    with_child = statistics.mean(await asyncio.gather(*had_child))
    print(f"crows used {theirs:.0%} of a core, and the stand-ins {ours:.0%}.", end=" ")
    print(f"A child was reading a document or running code for {with_child:.0%} of the time.\n")
    return await asyncio.gather(*waits)


async def until_idle(database: Path) -> None:
    busy = "select 1 from jobs where state in ('queued', 'begun') union select 1 from posts where state = 'waiting'"
    with closing(sqlite3.connect(database)) as db:
        while db.execute(busy).fetchall():
            await asyncio.sleep(0.5)


def count_answers(slack: Slack, events: Sequence[Event]) -> Counter[str]:
    posts = [message for message in slack.workspace.messages if message.bot]
    private = [str(one.blocks) for one in slack.workspace.ephemerals]
    figures = {int(found[1]) for post in posts if (found := re.search(r"The figure is (\d+)", post.text))}
    return Counter(event.kind for event in events if event.figure in figures) + Counter(
        status=sum("**Lists**" in one or "No lists here" in one for one in private),
        mention=sum(
            post.username == "Rook" and "Start small" in post.text and "exchanges" not in str(post.blocks)
            for post in posts
        ),
        list=sum("Report on" in post.text for post in posts),
    )


def percentile_99(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[98]


async def main(crows: Sequence[str] = THIS_CHECKOUT) -> bool:
    kinds = [*Counter(MIX).elements()]
    random.Random(1).shuffle(kinds)
    events, slack = [prepare(kind, number) for number, kind in enumerate(kinds)], Slack()
    gc.freeze()  # a pause here would count against crows
    async with serving(slack, Working(0.2), crows) as run, asyncio.timeout(600):
        times = await drive(slack, run, events)
        began = time.perf_counter()
        await until_idle(run.home / "crows.db")
        print(f"The last answer came {time.perf_counter() - began:.0f} s after the last acknowledgement.\n")
        for _ in range(20):  # private answers are in no table
            await asyncio.sleep(0.5 * (count_answers(slack, events)["status"] < MIX["status"]))

    plain = [ms for ms, event in zip(times, events, strict=True) if not event.file]
    carrying = [ms for ms, event in zip(times, events, strict=True) if event.file]
    print("| Acknowledged | Events | Median, ms | 99th percentile, ms | Slowest, ms |\n|---|---|---|---|---|")
    commands = [ms for ms, event in zip(times, events, strict=True) if event.kind in ("status", "list")]
    groups = {"All": times, "Without a file": plain, "Of those, slash commands": commands}
    for name, some in (groups | {"With a file, once it is read": carrying}).items():
        print(
            f"| {name} | {len(some):,} | {statistics.median(some):.0f} | {percentile_99(some):.0f} | {max(some):.0f} |"
        )
    answered, asked = count_answers(slack, events), [kind for kind in MIX if kind != "chatter"]
    print("\nAnswered rightly: " + ", ".join(f"{answered[kind]} of {MIX[kind]} ({kind})" for kind in asked) + ".")
    return percentile_99(times) < TARGET_MS and all(answered[kind] == MIX[kind] for kind in asked)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
