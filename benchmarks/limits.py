"""How a list fares under a provider's limits: `crows give` as a whole process, in real time, against stand-ins."""

import asyncio
import time

from benchmarks.running import give
from tests.standins.model import Fault, ModelServer
from tests.standins.providers.mistral import Mistral
from tests.standins.providers.ollama import Ollama


class ShutForAMinute(ModelServer):
    """After its tenth call it answers 429 for a minute, and names no wait."""

    def __init__(self, delay: float) -> None:
        super().__init__(delay)
        self.refused: list[Fault] = []
        self._opens = 0.0

    async def _run(self, call: object) -> object:
        if len(self.calls) == 10 and not self._opens:
            self._opens = time.monotonic() + 60
        if time.monotonic() >= self._opens:
            return await super()._run(call)
        self.refused.append(Fault(429, "Too many requests"))
        return self._fail(self.refused[-1])


async def measure(limit: str, model: ModelServer, size: int, settings: str = "") -> str:
    run = await give(model, size, settings)
    return f"| {limit} | {run.done} of {size} | {len(model.calls)} | {len(model.refused)} | {run.seconds:.0f} |"


async def main() -> None:
    rows = await asyncio.gather(
        measure("429s for a minute, with no wait named", ShutForAMinute(0.2), 100),
        measure("One request a second", Mistral(0.2), 40),
        measure("One call at a time, 1 s each, with a time-out of 3 s", Ollama(1), 40, "[model]\ntimeout_seconds = 3"),
    )
    print("| Limit | Done | Calls answered | Refused | Seconds |\n|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
