"""Run the sets, and print a table."""

import argparse
import asyncio
import json
import sys
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from benchmarks.quality.keeping import keeping_answers
from benchmarks.quality.sets import SETS, Task
from benchmarks.quality.sides import Attempt, Sides, open_sides
from crows.errors import CrowsError

_SIDES = {"model": "The model, asked once", "flock": "The flock"}
_HEAD = "| Set | Who | Right | Wrong ticks | Right but not ticked | Tokens for each right answer |\n" + "|---" * 6 + "|"


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none of 0"


def _row(name: str, side: str, judged: list[tuple[Attempt, bool]]) -> str:
    right, ticked = sum(right for _, right in judged), [right for attempt, right in judged if attempt.ticked]
    tokens = f"{sum(attempt.tokens for attempt, _ in judged) // right:,}" if right else "-"
    cells = [_share(right, len(judged)), _share(ticked.count(False), len(ticked)), str(right - sum(ticked)), tokens]
    return f"| {' | '.join([name, _SIDES[side], *cells])} |"


async def run(sets: dict[str, list[Task]], sides: list[str], folder: Path) -> list[str]:
    judged = {(name, side): list[tuple[Attempt, bool]]() for name in sets for side in sides}
    waiting = iter([(name, side, task) for name, side in judged for task in sets[name]])
    with (
        Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar,
        keeping_answers(folder / "answers.db"),
        (folder / "transcript.txt").open("w", encoding="utf-8", buffering=1) as transcript,
        (folder / "results.jsonl").open("w", encoding="utf-8", buffering=1) as results,
    ):
        bars = {(name, side): bar.add_task(f"{name}, {side}", total=len(sets[name])) for name, side in judged}

        async def work(both: Sides) -> None:
            for name, side, task in waiting:
                attempt = await getattr(both, side)(task.text)
                judged[name, side].append((attempt, right := task.is_right(attempt.answer)))
                row = {"set": name, "side": side, "line": task.line, "right": right, **asdict(attempt)}
                print(json.dumps(row), file=results)
                bar.advance(bars[name, side])

        async with open_sides(transcript) as both:
            await asyncio.gather(*(work(both) for _ in range(both.app.models.facts.concurrency)))
    return [_row(name, side, attempts) for (name, side), attempts in judged.items()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with gsm-hard*.jsonl, ifeval*.jsonl or both")
    parser.add_argument("--tasks", type=int, default=40, help="how many of each set")
    parser.add_argument("--start", type=int, default=0, help="how many lines of each set to pass over")
    parser.add_argument("--set", choices=SETS, action="append", help="only this set")
    parser.add_argument("--side", choices=_SIDES, action="append", help="only this side")
    parser.add_argument("--keep", type=Path, default=Path(".bench"), help="the folder for answers and results")
    given = parser.parse_args()
    loaded = {name: [task for task in SETS[name](given.data) if task.line >= given.start] for name in given.set or SETS}
    if not (sets := {name: tasks[: given.tasks] for name, tasks in loaded.items() if tasks}):
        sys.exit(f"{given.data} has no tasks from line {given.start} on. It needs gsm-hard*.jsonl or ifeval*.jsonl.")
    given.keep.mkdir(parents=True, exist_ok=True)
    try:
        print(_HEAD, *asyncio.run(run(sets, given.side or list(_SIDES), given.keep)), sep="\n")
    except (CrowsError, KeyboardInterrupt) as error:
        sys.exit(f"{error} The answers so far are kept in {given.keep}: the same command goes on from there.".strip())


if __name__ == "__main__":
    main()
