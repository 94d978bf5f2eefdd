"""The processor time that a list takes, beside that of another installation of crows.

python -m benchmarks.cpu ../earlier/.venv/bin/crows
"""

import argparse
import asyncio
import os
import shlex
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from benchmarks.lists import DELAY
from benchmarks.running import OWNER, THIS_CHECKOUT, Run, give, plain_list, serving
from tests.standins.model import ModelServer
from tests.standins.slack import Slack

SHORT, LONG = 20, 200


async def in_terminal(crows: Sequence[str], size: int) -> Run:
    return await give(ModelServer(DELAY), size, crows=crows)


async def on_slack(crows: Sequence[str], size: int) -> Run:
    slack = Slack()
    person, channel = slack.workspace.add_user(OWNER, "ada"), slack.workspace.add_channel("C0000", "general")
    async with serving(slack, ModelServer(DELAY), crows) as run, asyncio.timeout(300):
        await slack.command(person, channel, plain_list(size)).acked()
        posts, confirmed = slack.workspace.messages, False
        while not any("Report on" in post.text for post in posts):
            await asyncio.sleep(0.2)
            if not confirmed and any("Go ahead?" in str(post.blocks) for post in posts):
                confirmed = bool(slack.command(person, channel, "start L1"))
        run.done = sum("Here is a first version" in f"{post.text}{post.blocks}" for post in posts)
    return run


async def compare(sides: dict[str, Sequence[str]], slack: bool, repeats: int) -> None:
    work, runs = on_slack if slack else in_terminal, defaultdict[tuple[str, int], list[Run]](list)
    for crows in sides.values():
        await work(crows, 2)  # which compiles its modules
    for _, size, name in product(range(repeats), (SHORT, LONG), sides):  # in turns, so that a busy spell hits both
        runs[name, size].append(run := await work(sides[name], size))
        assert run.done == size, f"{name} finished {run.done} of {size} items"

    print(f"| crows | Seconds for {SHORT} | Seconds for {LONG} | ms an item | ms for each further item | Peak MB |")
    print("|---|---|---|---|---|---|")
    figures = []
    for name in sides:
        short, long = ([run.cpu_seconds for run in runs[name, size]] for size in (SHORT, LONG))
        each = statistics.median(long) / LONG * 1000
        further = (statistics.median(long) - statistics.median(short)) / (LONG - SHORT) * 1000
        spreads = " | ".join(
            f"{statistics.median(one):.2f} ({min(one):.2f} to {max(one):.2f})" for one in (short, long)
        )
        print(f"| {name} | {spreads} | {each:.1f} | {further:.1f} | {max(r.megabytes for r in runs[name, LONG]):.0f} |")
        figures.append((each, further))
    each, further = (ours / theirs for ours, theirs in zip(*figures, strict=True))
    print(f"\nThis checkout takes {each:.2f} of the other's time an item, and {further:.2f} for each further item.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cpu", description=__doc__.splitlines()[0])
    parser.add_argument("other", help='its command: "there/bin/crows" or "there/bin/python -m crows"')
    parser.add_argument("--slack", action="store_true", help="use `crows run` on the Slack stand-in, not `crows give`")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    program, *arguments = shlex.split(given.other)
    with tempfile.TemporaryDirectory() as compiled:
        # pip compiles what it installs, and a checkout may not be compiled at all.
        os.environ |= {"PYTHONPYCACHEPREFIX": compiled, "PYTHONDONTWRITEBYTECODE": ""}
        sides = {"This checkout": THIS_CHECKOUT, "The other": (os.path.abspath(program), *arguments)}
        asyncio.run(compare(sides, given.slack, given.repeats))
