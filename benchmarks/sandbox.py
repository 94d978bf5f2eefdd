"""How long a run of Python takes, and the longest that it holds up the loop: `python -m benchmarks.sandbox`."""

import asyncio
import statistics
import time

from crows.agent.sandbox.run import run_code
from crows.settings import Python

CASES = {
    "1 + 1": ("1 + 1", 30),
    "100,000 rows as its value": ("{'rows': [{'n': n, 'text': str(n)} for n in range(100_000)]}", 3),
    "100,000 lines printed": ("for n in range(100_000): print(n)", 3),
}


async def measure(code: str) -> tuple[float, float]:
    began, pause = time.perf_counter(), 0.0
    run = asyncio.create_task(run_code(code, Python()))
    while not run.done():
        before = time.perf_counter()
        await asyncio.wait([run], timeout=0.001)
        pause = max(pause, time.perf_counter() - before)
    assert run.result().error is None
    return time.perf_counter() - began, pause


async def main() -> None:
    print(f"the first run: {(await measure('1 + 1'))[0] * 1000:.0f} ms")
    for name, (code, times) in CASES.items():
        took, pauses = zip(*[await measure(code) for _ in range(times)], strict=True)
        print(f"{name}: {statistics.median(took) * 1000:.0f} ms, longest pause {max(pauses) * 1000:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
