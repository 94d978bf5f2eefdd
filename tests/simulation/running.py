"""Run seeds, and add up what they met and how they failed."""

import asyncio
import os
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.simulation.chance import LoopWithoutThreads
from tests.simulation.invariants import INVARIANTS
from tests.simulation.world import World

# A kill is made inside the process, so nothing depends on what reached a disk, and a sync would only cost time.
_IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
_PATIENCE = 60


@dataclass
class Tally:
    seeds: int = 0
    cpu_seconds: float = 0
    kills: Counter = field(default_factory=Counter)
    met: Counter = field(default_factory=Counter)
    failures: dict = field(default_factory=dict)
    """What went wrong, by seed."""

    def __iadd__(self, other):
        self.seeds += other.seeds
        self.cpu_seconds += other.cpu_seconds
        self.kills += other.kills
        self.met += other.met
        self.failures |= other.failures
        return self


def play(world):
    """Run a world to its end, and give what it met. Raises where an invariant fails."""
    with asyncio.Runner(loop_factory=LoopWithoutThreads) as runner:
        runner.run(asyncio.wait_for(world.run(), _PATIENCE))
    met = Counter(world.ada.met)
    for check in INVARIANTS:
        check(world, met)
    return met


def run_seed(seed):
    began, tally = time.process_time(), Tally(seeds=1)
    with TemporaryDirectory(prefix="crows-simulation-", dir=_IN_MEMORY) as home:
        world = World(Path(home), seed)
        try:
            tally.met = play(world)
        except Exception as error:
            tally.failures[seed] = str(error) if isinstance(error, AssertionError) else repr(error)
    tally.kills, tally.cpu_seconds = Counter(world.killer.made), time.process_time() - began
    return tally
