"""How fast and how well the roost recalls, with the real embedding model and with FTS5 alone.

Each line of data/reworded.tsv is a task and a rewording of it, model-labelled. The task gets a lesson, and the
rewording has to find it.
"""

import asyncio
import itertools
import random
import statistics
import time
from pathlib import Path

import numpy as np

from crows.agent.roost.memory import Memory, keep
from crows.agent.roost.recall import Roost
from crows.domain.flock.harness import Context
from crows.engine.db import scratch_database
from crows.engine.feature import Registry
from crows.engine.tx import Tx
from crows.models.embeddings import WIDTH, MiniLm

PAIRS = [line.split("\t") for line in (Path(__file__).parent / "data/reworded.tsv").read_text("utf-8").splitlines()]
VERBS = ["Write", "Plan", "Summarise", "Check", "Shorten", "Outline", "Update", "Explain"]
THINGS = ["notice", "guide", "schedule", "memo", "poster", "survey", "report", "handout", "flyer", "message"]
TOPICS = ["parking", "recycling", "the choir", "fire drills", "laptops", "the library", "tax", "bees", "bikes", "chess"]
SAYINGS = ["too formal", "shorter please", "use a table", "add the date", "warmer", "no jargon"]
DISTRACTORS = [f"{verb} the {thing} about {topic}" for verb, thing, topic in itertools.product(VERBS, THINGS, TOPICS)]


def build(tasks: list[str]) -> Tx:
    tx, dice = Tx(scratch_database().conn, Registry()), random.Random(1)
    for task in tasks:
        text = f'On "{task}", ada asked for a change: "{dice.choice(SAYINGS)}"'
        keep(tx, Memory(nest=1, kind="lesson", text=text, about=task, source="ada"))
    tx.connection.commit()
    return tx


async def measure_quality() -> None:
    tx = build([task for task, _ in PAIRS] + DISTRACTORS)
    for name, embedder in (("Embeddings and FTS5", MiniLm()), ("FTS5 alone", None)):
        roost = Roost(tx, tx, embedder)
        found = [[one.about for one in await roost.nearest(1, "lesson", query, 5)] for _, query in PAIRS]
        right = sum(task in five for (task, _), five in zip(PAIRS, found, strict=True))
        print(f"{name}: recall@5 {right} of {len(PAIRS)} ({right / len(PAIRS):.0%}), among {len(PAIRS + DISTRACTORS)}")


async def measure_speed(size: int = 100_000) -> None:
    """All in one nest, with so few different words that each is in a tenth of them. The stored vectors are random."""
    dice = random.Random(2)
    tx = build([f"{dice.choice(DISTRACTORS)} {number}" for number in range(size)])
    vectors = np.random.default_rng(3).normal(0, WIDTH**-0.5, (size, WIDTH)).astype(np.float16)
    tx.connection.executemany("insert into vectors values (?, ?)", enumerate(map(bytes, vectors), 1))
    tx.connection.commit()
    roost, times = Roost(tx, tx, MiniLm()), []
    for query in [*(query for _, query in PAIRS), *dice.sample(DISTRACTORS, 60)]:
        began = time.perf_counter()
        await roost.recall(1, query, Context())
        times.append((time.perf_counter() - began) * 1000)
    first, *rest = times
    print(
        f"{size:,} memories: median {statistics.median(rest):.0f} ms, slowest {max(rest):.0f} ms, first {first:.0f} ms"
    )


if __name__ == "__main__":
    asyncio.run(measure_quality())
    asyncio.run(measure_speed())
