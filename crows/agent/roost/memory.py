"""A memory as a row, and finding one by its words. It stays in its nest unless an owner shares it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.room import MemoryChanged
from crows.events.text import Text

VISIBLE = "(memories.nest = ? or shared)"

_SOURCES_SHOWN = 2
_MOST_TERMS = 12
_TOO_MANY = 2000
# Grammar, and the verbs that open most tasks: sharing these says nothing about two tasks.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about all an and any are as at be by can do does for from has have how i if in is it its me my new no not
        of on or our out please s short should so some that the their them then this to too up us was we what when
        which who why will with you your create draft give make prepare write""",
    )
)


@dataclass(frozen=True)
class MemoryKind:
    """A kind of memory. Crows at work recall facts and lessons, and only the feature that keeps another reads that."""

    name: str
    """The kind's stored name. The vectors tell kinds apart by its first letter."""
    title: str
    stays: str = ""
    """Why one can never be shared with other nests."""


class Memory(Stored):
    table = "memories"

    nest: int
    kind: str
    text: Text
    about: Text = ""
    """The task that a lesson was learned on."""
    source: Text
    list: int | None = None
    shared: bool = False

    @property
    def code(self) -> str:
        return f"M{self.id}"

    @property
    def subject(self) -> str:
        """The text that a search finds it by."""
        return f"{self.about}\n{self.text}".strip()


def keep(tx: Tx, memory: Memory) -> Memory:
    tx.execute("insert into memory_words (rowid, body) values (?, ?)", tx.add(memory).id, memory.subject)
    tx.record(MemoryChanged(memory=memory.id, change="kept"))
    return memory


def reword(tx: Tx, memory: Memory, text: str) -> None:
    tx.update(memory, text=text)
    tx.execute("update memory_words set body = ? where rowid = ?", memory.subject, memory.id)


def forget(tx: Tx, memory: Memory) -> None:
    tx.execute("delete from memory_words where rowid = ?", memory.id)
    tx.execute("delete from memories where id = ?", memory.id)
    tx.record(MemoryChanged(memory=memory.id, change="forgotten"))


def newest(db: Db, nest: int, kind: str, most: int) -> list[Memory]:
    own = db.all(Memory, "where nest = ? and kind = ? order by id desc limit ?", nest, kind, most)
    shared = db.all(Memory, "where shared and kind = ? and nest != ? order by id desc limit ?", kind, nest, most)
    return sorted(own + shared, key=lambda memory: -memory.id)[:most]


def memories_numbered(db: Db, nest: int, numbers: Sequence[int]) -> list[Memory]:
    """The memories with these numbers, in that order, less any that are forgotten or not this nest's to see."""
    if not numbers:
        return []
    found = db.all(Memory, f"where id in (select value from json_each(?)) and +{VISIBLE}", json.dumps(numbers), nest)
    return sorted(found, key=lambda memory: numbers.index(memory.id))


def search(db: Db, nest: int, text: str, most: int, kind: str | None = None) -> list[int]:
    terms = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", text.lower())) if word not in _COMMON]
    # Ranking costs time for every match, and a word that thousands of memories share tells little by itself.
    counting = f"select count(*) from (select 1 from memory_words where memory_words match ? limit {_TOO_MANY})"
    counts = {f'"{term}"': db.value(counting, f'"{term}"') for term in terms[:_MOST_TERMS]}
    rare = " OR ".join(term for term, count in counts.items() if 0 < count < _TOO_MANY)
    query = rare or " AND ".join(term for term, count in counts.items() if count)
    if not query:
        return []
    return db.column(
        f"""select memories.id from memory_words cross join memories on memories.id = memory_words.rowid
        where memory_words match ? and {VISIBLE} and kind = coalesce(?, kind) order by bm25(memory_words) limit ?""",
        *(query, nest, kind, most),
    )


def describe_recalled(db: Db, nest: int, numbers: Sequence[int]) -> str:
    """Name the recalled memories for a footer, the first few with their sources. `memory` shows those of the rest."""
    memories = memories_numbered(db, nest, numbers)
    named = [f"{one.code} ({one.source})" if n < _SOURCES_SHOWN else one.code for n, one in enumerate(memories)]
    return f"recalled {', '.join(named)}" if named else ""
