"""Recall before a draft: the standing facts, and the lessons nearest to the task, by meaning and by words."""

from typing import TYPE_CHECKING

from crows.agent.roost.memory import Memory, memories_numbered, newest, search
from crows.domain.flock.harness import Context
from crows.engine.tx import Db, Tx
from crows.models.embeddings import Embedder

if TYPE_CHECKING:
    from crows.agent.roost.vectors import Vectors

_CONSIDERED = 40
_RELATED = 0.3
"""The least likeness at which a lesson is recalled. Under it, a lesson is about something else."""
_FOR_WORDS = 0.1
"""What the best match by words gains. Names and codes mean little to an embedding."""


class Roost:
    def __init__(self, db: Db, writer: Tx, embedder: Embedder | None) -> None:
        self._db = db
        self._writer = writer
        self._embedder = embedder
        self._vectors: Vectors | None = None

    async def recall(self, nest: int, task: str, budget: Context) -> list[Memory]:
        facts, lessons = await self.facts(nest, task, budget), await self.nearest(nest, "lesson", task, budget.lessons)
        # Asked again, since one may have been forgotten while the model ran.
        return memories_numbered(self._db, nest, [one.id for one in (*lessons, *facts)])

    async def facts(self, nest: int, task: str, budget: Context) -> list[Memory]:
        """The facts for a task: all while they fit, since one such as "we use British spelling" resembles no task."""
        facts = newest(self._db, nest, "fact", budget.facts + 1)
        if len(facts) > budget.facts:
            near = await self.nearest(nest, "fact", task, budget.facts // 2)
            facts = [*near, *(fact for fact in facts if fact not in near)]
        return sorted(facts[: budget.facts], key=lambda fact: fact.id)  # of two, the later is read last

    async def nearest(self, nest: int, kind: str, text: str, most: int) -> list[Memory]:
        if not most or not newest(self._db, nest, kind, 1):
            return []  # and no model is loaded
        ranked = by_words = search(self._db, nest, text, _CONSIDERED, kind)
        if self._vectors is None and self._embedder is not None:
            from crows.agent.roost.vectors import Vectors

            self._vectors = Vectors(self._db, self._writer, self._embedder)
        if self._vectors and (scores := await self._vectors.likeness(nest, kind, text, _CONSIDERED, by_words)):
            for place, number in enumerate(by_words, 1):
                scores[number] = scores.get(number, 0) + _FOR_WORDS / place
            ranked = sorted((n for n in scores if scores[n] >= _RELATED), key=lambda number: -scores[number])
        return memories_numbered(self._db, nest, ranked)[:most]
