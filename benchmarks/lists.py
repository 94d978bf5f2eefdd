"""What a list costs: `crows give` as a whole process, against the model stand-in at 200 ms a call."""

import asyncio
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.standins.model import ModelServer

DELAY = 0.2
CONCURRENCY = 8


async def give(model: ModelServer, size: int, settings: str = "") -> tuple[int, float]:
    """Work a list of so many items. Return how many were done, and in how many seconds."""
    await model.start()
    todo = "\n".join(f"- Write a short note about topic number {number}" for number in range(size))
    endpoint = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": model.key or "", "CROWS_MODEL": model.name}
    with tempfile.TemporaryDirectory() as home:
        Path(home, "crows.toml").write_text(settings)
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "crows", "give", "-", "--yes", "--json"),
            env=os.environ | endpoint | {"CROWS_HOME": home},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        out, _ = await process.communicate(todo.encode())
        seconds = time.perf_counter() - began
    await model.close()
    return sum(item["state"] == "done" for item in json.loads(out)["items"]), seconds


async def measure(size: int) -> tuple[str, int]:
    done, seconds = await give(model := ModelServer(DELAY), size)
    assert done == size
    calls = len(model.calls)
    characters = sum(len(call.prompt) + len(json.dumps(call.body.get("tools", ""))) for call in model.calls)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    floor = calls * DELAY / CONCURRENCY
    cells = [size, f"{calls / size:.2f}", f"{characters // size:,}", f"{seconds:.1f}", f"{floor:.1f}"]
    return f"| {' | '.join(map(str, cells))} | {seconds / floor:.2f} | {megabytes:.0f} |", characters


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
