"""Floods from a model or a person: ten times the text, or ten times the needs, should take about ten times the time.

python -m benchmarks.floods --only result --on slack

The product and the stand-ins share this process, so the times include those of the stand-ins.
"""

import argparse
import asyncio
import gc
import logging
import re
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from tests.conftest import STAGES
from tests.nest import Nest
from tests.standins.model import Always, deliver, say, text, together, use_tool

Scene = Callable[[Nest, int], Awaitable[object]]

UNITS = {
    "blank lines": "\n",
    "spaces": " ",
    "lines of spaces": "  \n",
    "one word": "a",
    "figures": "1,",
    "backticks": "`",
    "fences": "```\n",
    "brackets": "[",
    "half links": "[a](",
    "angles": "<",
    "stars": "*a ",
    "quotes": "> ",
    "list markers": "- a\n",
    "nested markers": "- ",
    "table rows": "| 1 | Jo |\n|---|---|\n",
    "names and dates": "Sam Lee, 3 May at 9:30. ",
    "mentions": "@Rook #1 ",
}
CHECKS = [
    {"kind": "facts", "quote": "write the notes"},
    {"kind": "words", "compare": "at least", "number": 2, "quote": "2 words"},
]


def flood(unit: str, size: int) -> str:
    return f"Start\n{unit * (size // len(unit))}end"


async def as_result(unit: str, nest: Nest, size: int) -> None:
    nest.model.sortings = {1: {"owner": "Quill", "checks": CHECKS}}
    nest.model.queue("Quill", Always(deliver(flood(unit, size))))
    await nest.give("write the notes, in 2 words or more")


async def as_reply(unit: str, nest: Nest, size: int) -> None:
    nest.model.queue("Rook", Always(say(flood(unit, size))))
    await nest.say("@Rook what do you think?")


async def as_message(unit: str, nest: Nest, size: int) -> None:
    await nest.say(f"@Rook {flood(unit, size)}")


async def as_list(unit: str, nest: Nest, size: int) -> None:
    await nest.give(f"- write {flood(unit, size)}")


async def answer(nest: Nest, size: int) -> None:
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", Always(text("word " * (size // 5))))
    await nest.give("write the notes, in 2 words or more")


async def calls(nest: Nest, size: int) -> None:
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", together(*(use_tool("read_file", path=f"{number}.txt") for number in range(size))))
    await nest.give("write the notes, in 2 words or more")


async def needs(nest: Nest, size: int) -> None:
    items = round((2 * size) ** 0.5)
    nest.model.sortings = {number: {"needs": list(range(1, number))} for number in range(1, items + 1)}
    await nest.give("\n".join(f"- write part {number}" for number in range(items)), wait=False)
    await nest.app.loop.until(lambda: not nest.app.busy)  # which may outlast a test's patience
    assert nest.item(items).state == "done"


SCENES: dict[str, tuple[Scene, int]] = {
    f"{way} of {name}": (partial(scene, unit), size)
    for way, scene, size in (
        ("result", as_result, 200_000),
        ("reply", as_reply, 40_000),
        ("message", as_message, 4000),
        ("list", as_list, 4000),
    )
    for name, unit in UNITS.items()
} | {"answer": (answer, 10_000_000), "tool calls": (calls, 5000), "needs": (needs, 125_000)}


async def measure(platform: str, scene: Scene, size: int) -> tuple[float, float]:
    """The processor time of a scene, and the most of it that one turn of the loop took."""
    longest = 0.0

    async def watch() -> None:
        nonlocal longest
        while True:
            before = time.thread_time()
            await asyncio.sleep(0.001)
            longest = max(longest, time.thread_time() - before)

    with tempfile.TemporaryDirectory() as home:
        nest = Nest(Path(home), STAGES[platform]())
        await nest.open()
        await nest.restart(work={"confirm_above": 500}, spend={"daily_tokens": 10**9})
        gc.collect()
        watching, began = asyncio.create_task(watch()), time.process_time()
        await scene(nest, size)
        seconds = time.process_time() - began
        watching.cancel()
        await nest.close()
    return seconds, longest


async def main(only: str, on: list[str], scale: float) -> None:
    print("| Flood | On | Size | A tenth of it, seconds | Whole, seconds | Longest hold of the loop, seconds |")
    print("|---|---|---|---|---|---|")
    for platform in on:
        await measure(platform, partial(as_result, "On 3 May. "), 100)  # which loads what is loaded once
        for name, (scene, size) in SCENES.items():
            if re.search(only, name) and (scene is not needs or platform == "terminal"):  # no message holds that list
                size = int(size * scale)
                (tenth, _), (whole, held) = [await measure(platform, scene, one) for one in (size // 10, size)]
                print(f"| {name} | {platform} | {size:,} | {tenth:.2f} | {whole:.2f} | {held:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.floods", description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="a pattern for the names of the floods")
    parser.add_argument("--on", nargs="+", choices=list(STAGES), default=list(STAGES))
    parser.add_argument("--scale", type=float, default=1, help="what every size is multiplied by")
    logging.disable(logging.WARNING)
    asyncio.run(main(**vars(parser.parse_args())))
