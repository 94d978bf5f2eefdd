"""What a list costs: `crows give` as a whole process, against the model stand-in at 200 ms a call."""

import asyncio
import json
import os
import resource
import sys
import tempfile
import time

from tests.standins.model import ModelServer

DELAY = 0.2
CONCURRENCY = 8


async def measure(size: int) -> str:
    model = await ModelServer(DELAY).start()
    todo = "\n".join(f"- Write a short note about topic number {number}" for number in range(size))
    with tempfile.TemporaryDirectory() as home:
        environ = os.environ | {"CROWS_HOME": home, "OPENAI_BASE_URL": model.url, "CROWS_MODEL": "stand-in"}
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "crows", "give", "-", "--yes", "--json"),
            env=environ,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        out, _ = await process.communicate(todo.encode())
        seconds = time.perf_counter() - began
    await model.close()
    assert [item["state"] for item in json.loads(out)["items"]] == ["done"] * size
    calls = len(model.calls)
    characters = sum(len(call.prompt) + len(json.dumps(call.body.get("tools", ""))) for call in model.calls)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    floor = calls * DELAY / CONCURRENCY
    return f"| {size} | {calls / size:.2f} | {characters // size:,} | {seconds:.1f} | {floor:.1f} | {megabytes:.0f} |"


async def main() -> None:
    print("| Items | Calls an item | Prompt characters an item | Seconds | Floor, seconds | Peak MB |")
    print("|---|---|---|---|---|---|")
    for size in (20, 200):
        print(await measure(size))


if __name__ == "__main__":
    asyncio.run(main())
