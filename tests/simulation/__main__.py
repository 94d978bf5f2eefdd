"""The command behind `make test-crashes` and `make test-breaks`."""

import argparse
import gc
import logging
import multiprocessing
import sys
from pathlib import Path
from tempfile import mkdtemp

from tests.simulation.breaks import BREAKS, first_failure
from tests.simulation.invariants import MEETINGS
from tests.simulation.kills import BOUNDARIES
from tests.simulation.running import Tally, play, run_seed
from tests.simulation.world import World

_COMMAND = "python -m tests.simulation"


def seed_range(text):
    """`200` is the first 200 seeds, and `200-399` the next."""
    first, dash, last = text.partition("-")
    if not (seeds := range(int(first), int(last) + 1) if dash else range(int(first))):
        raise ValueError
    return seeds


def run_many(seeds, processes):
    total = Tally()
    with multiprocessing.Pool(processes, _prepare) as pool:
        for tally in pool.imap_unordered(run_seed, seeds):
            total += tally
            for seed, failure in tally.failures.items():
                print(f"Seed {seed} failed: {failure}", flush=True)
            if total.seeds % 500 == 0:
                print(f"{total.seeds:,} of {len(seeds):,} seeds, {len(total.failures):,} failed", flush=True)
    print(f"\nSeeds {seeds[0]} to {seeds[-1]}, at {total.cpu_seconds / total.seeds:.2f} s of CPU each")
    counts = {"seeds": total.seeds, "kills": total.kills.total()}
    counts[f"kinds of kill, of {len(BOUNDARIES)}"] = len(total.kills)
    counts |= {name: total.met[name] for name in MEETINGS} | {"failed": len(total.failures)}
    for name, count in counts.items():
        print(f"{count:>9,}  {name}")
    if total.failures:
        print(f"\nFailed: {' '.join(map(str, sorted(total.failures)))}")
        print(f"To see one again: {_COMMAND} --show {min(total.failures)}")
    return bool(total.failures)


def _prepare():
    logging.disable()  # every dropped connection is a warning
    gc.freeze()  # or each full collection walks all that was imported
    gc.set_threshold(50_000)


def run_broken(seeds):
    _prepare()
    missed = 0
    for rule, breaking in BREAKS.items():
        seed, failure = first_failure(breaking, seeds)
        print(rule, f"Seed {seed}: {failure}" if failure else "NOT CAUGHT", sep="\n    ", flush=True)
        missed += not failure
    return bool(missed)


def show(seed):
    logging.disable(logging.WARNING)
    world = World(Path(mkdtemp(prefix="crows-simulation-")), seed)
    try:
        play(world)
    finally:
        for number, one in enumerate(world.chat.messages):
            what = one.file or one.post.view.model_dump(exclude_defaults=True, exclude={"buttons", "parts"})
            print(f"{number}. {one.post.speaker.name}, under {one.post.thread}: {what}")
        print(f"Whims: {world.whims}\nKills (kind, after its commit): {world.killer.made}\nHome: {world.home}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog=_COMMAND, description="The crash simulation.")
    parser.add_argument("seeds", nargs="?", type=seed_range, default="200", help="a number of seeds, or FIRST-LAST")
    parser.add_argument("--processes", type=int, help="one for each core, unless given")
    parser.add_argument("--show", type=int, metavar="SEED", help="run one seed, print its posts and keep its home")
    parser.add_argument("--breaks", action="store_true", help="break each rule in turn, and fail unless a seed does")
    given = parser.parse_args()
    if given.show is not None:
        show(given.show)
    else:
        sys.exit(run_broken(given.seeds) if given.breaks else run_many(given.seeds, given.processes))
