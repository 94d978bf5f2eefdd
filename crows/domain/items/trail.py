"""What has happened on an item that its next turn must know."""

from typing import Literal

from crows.domain.items.item import Item
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.text import Text
from crows.wording import excerpt

StepKind = Literal[
    "person", "question", "feedback", "request", "returned", "tool", "notice", "plan", "answer", "picture", "shortened"
]
ASIDES = ("answer", "picture", "shortened")
"""Steps that no prompt puts into words: a model's own message, a tool's picture, and what a prompt had no room for."""
_ARROW = "\n→ "


class Step(Stored):
    table = "steps"

    item: int
    kind: StepKind
    who: str
    text: Text
    call: str = ""
    """The id of the model's tool call that this answers."""

    @property
    def outcome(self) -> str:
        """What a tool gave."""
        return self.text.partition(_ARROW)[2]

    def excerpt(self, length: int) -> str:
        """Its text in about `length` characters. In a tool's step, the arguments give way to the outcome."""
        call, arrow, outcome = self.text.partition(_ARROW) if self.kind == "tool" else ("", "", self.text)
        call = excerpt(call, max(length // 5, length - len(outcome)))
        return call + arrow + excerpt(outcome, length - min(len(call), length // 5))


def add_step(tx: Tx, item: Item, kind: StepKind, who: str, text: str, call: str = "") -> Step:
    if kind == "person":
        tx.execute("update actions set recent = 0 where item = ? and state = 'ran'", item.id)
    return tx.add(Step(item=item.id, kind=kind, who=who, text=text, call=call))


def add_tool_step(tx: Tx, item: Item, tool: str, shown: str, ok: bool, output: str, call: str = "") -> None:
    text = shown.replace(_ARROW, "\n → ") + _ARROW + (output if ok else f"Failed: {output}")
    add_step(tx, item, "tool", tool, text, call)


def trail(db: Db, item: Item, *, asides: bool = False) -> list[Step]:
    return db.all(Step, f"where item = ? and (? or kind not in {ASIDES}) order by id", item.id, asides)


def find_shortened(db: Db, item: Item) -> Step | None:
    """The first word, since a person last spoke, that a prompt for this item had to be cut."""
    spoke = "select coalesce(max(id), 0) from steps where item = ?1 and kind = 'person'"
    return db.first(Step, f"where item = ?1 and kind = 'shortened' and id > ({spoke}) order by id", item.id)


def task_text(db: Db, item: Item) -> str:
    """Everything that people wrote about an item."""
    return "\n".join([item.title, item.notes, *(step.text for step in trail(db, item) if step.kind == "person")])
