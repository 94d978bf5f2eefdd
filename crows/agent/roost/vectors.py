"""The memories' vectors, in memory. Their table is a cache outside the log, and loses a row with its memory."""

import asyncio

import numpy as np
from numpy.typing import NDArray

from crows.agent.roost.memory import Memory
from crows.engine.tx import Db, Tx
from crows.models.embeddings import WIDTH, Embedder

_BATCH = 200
_ROW = np.dtype([("memory", "i8"), ("nest", "i8"), ("kind", "i1")])


class Vectors:
    def __init__(self, db: Db, writer: Tx, embedder: Embedder) -> None:
        self._db = db
        self._writer = writer
        self._embedder = embedder
        self._turn = asyncio.Lock()
        self._rows = np.empty(0, _ROW)
        self._matrix = np.empty((0, WIDTH), np.float32)
        """The vectors, with spare room beyond `_rows`, so that a new memory does not copy all the others."""

    async def likeness(self, nest: int, kind: str, text: str, most: int, also: list[int]) -> dict[int, float] | None:
        """Score a text against the nearest memories that this nest may see, and those in `also`. None with no model."""
        query = await self._embedder.embed([text])
        async with self._turn:
            if query is None or not await self._catch_up():
                return None
        rows, shared = self._rows, self._db.column("select id from memories where shared and kind = ?", kind)
        seen = np.flatnonzero(
            (rows["kind"] == ord(kind[0])) & ((rows["nest"] == nest) | np.isin(rows["memory"], shared))
        )
        scores = self._matrix[: len(rows)] @ query[0]
        nearest = seen[np.argpartition(-scores[seen], most)[:most]] if len(seen) > most else seen
        wanted = np.union1d(nearest, np.flatnonzero(np.isin(rows["memory"], also)))
        return dict(zip(rows["memory"][wanted].tolist(), scores[wanted].tolist(), strict=True))

    async def _catch_up(self) -> bool:
        last = int(self._rows["memory"][-1]) if len(self._rows) else 0
        unembedded = f"where id > ? and id not in (select memory from vectors) order by id limit {_BATCH}"
        while missing := self._db.all(Memory, unembedded, last):
            if (vectors := await self._embedder.embed([memory.subject for memory in missing])) is None:
                return False
            self._store(missing, vectors)
        sql = (
            "select id, nest, unicode(kind), vector from memories join vectors on memory = id where id > ? order by id"
        )
        if new := self._db.rows(sql, last):
            known, needed = len(self._rows), len(self._rows) + len(new)
            if needed > len(self._matrix):
                self._matrix = np.concatenate([self._matrix[:known], np.empty((len(new) + _BATCH, WIDTH), np.float32)])
            self._matrix[known:needed] = np.frombuffer(b"".join(row[3] for row in new), np.float16).reshape(-1, WIDTH)
            self._rows = np.concatenate([self._rows, np.array([row[:3] for row in new], _ROW)])
        return True

    def _store(self, memories: list[Memory], vectors: NDArray[np.float32]) -> None:
        """Save the vectors of the memories that still exist. Steps never await, so no transaction is open here."""
        rows = [(vector.astype(np.float16).tobytes(), one.id) for one, vector in zip(memories, vectors, strict=True)]
        self._writer.execute("begin immediate")
        with self._writer.connection as connection:
            connection.executemany("insert into vectors select id, ? from memories where id = ?", rows)
