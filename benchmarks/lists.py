"""What a list costs: `crows give` as a whole process, against the model stand-in at 200 ms a call."""

import asyncio
import json
import statistics
import subprocess
import sys
import time

from benchmarks.running import give
from tests.standins.model import ModelServer

DELAY = 0.2
CONCURRENCY = 8


async def measure(size: int) -> tuple[str, int]:
    run = await give(model := ModelServer(DELAY), size)
    assert run.done == size
    calls = len(model.calls)
    characters = sum(len(call.prompt) + len(json.dumps(call.body.get("tools", ""))) for call in model.calls)
    floor = calls * DELAY / CONCURRENCY
    cells = [size, f"{calls / size:.2f}", f"{characters // size:,}", f"{run.seconds:.1f}", f"{floor:.1f}"]
    return f"| {' | '.join(map(str, cells))} | {run.seconds / floor:.2f} | {run.megabytes:.0f} |", characters


def seconds_to_run(*command: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(9))


async def main() -> None:
    print(
        "| Items | Calls an item | Prompt characters an item | Seconds | Floor, seconds | Times the floor | Peak MB |"
    )
    print("|---|---|---|---|---|---|---|")
    (small_row, small), (large_row, large) = await measure(20), await measure(200)
    print(f"{small_row}\n{large_row}\n\nTen times the items take {large / small:.1f} times the prompt characters.")
    bare, helped = seconds_to_run(sys.executable, "-c", "pass"), seconds_to_run(sys.executable, "-m", "crows", "--help")
    print(f"`crows --help` takes {helped:.3f} s, and `python -c pass` {bare:.3f} s.")


if __name__ == "__main__":
    asyncio.run(main())
