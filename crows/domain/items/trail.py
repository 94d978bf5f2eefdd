"""What has happened on an item, or in a talk, that its next turn must know."""

from collections.abc import Iterable
from typing import Literal

from crows.domain.items.item import Item
from crows.domain.nests.talks import Talk
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.text import Text
from crows.wording import excerpt

StepKind = Literal[
    "person",
    "question",
    "feedback",
    "request",
    "returned",
    "tool",
    "notice",  # something was refused, or the turns are running out
    "news",  # something changed while the item rested, and its work can go on
    "plan",
    "answer",
    "picture",
    "shortened",
    "summary",
    "checked",
]
ASIDES = ("answer", "picture", "shortened", "checked")
"""Steps that its crow is not told in words: its own message, a tool's picture, what a prompt had no room for, and what
the reviewer's tools gave."""
_ARROW = "\n→ "

Owner = Item | Talk
"""What has steps and tool calls."""


class Step(Stored):
    table = "steps"

    item: int | None = None
    talk: int | None = None
    kind: StepKind
    who: str
    text: Text
    call: str = ""
    """The id of the model's tool call that this answers."""
    summed: bool = False
    """Whether a summary stands in its place in prompts."""

    @property
    def outcome(self) -> str:
        """What a tool gave."""
        return self.text.partition(_ARROW)[2]

    def parts(self, length: int | None = None) -> tuple[str, str]:
        """A tool's arguments and its outcome, for a prompt to cut apart, so that a long call cannot hide its failure.

        Together they have about `length` characters, of which the outcome has first claim.
        """
        call, arrow, outcome = self.text.partition(_ARROW) if self.kind == "tool" else ("", "", self.text)
        if length is None:
            return call, arrow + outcome
        call = excerpt(call, max(length // 5, length - len(outcome)))
        return call, arrow + excerpt(outcome, length - min(len(call), length // 5))


def column_of(owner: Owner) -> str:
    return "item" if isinstance(owner, Item) else "talk"


def add_step(tx: Tx, owner: Owner, kind: StepKind, who: str, text: str, call: str = "") -> Step:
    if kind == "person":
        tx.execute(
            f"update actions set recent = 0 where {column_of(owner)} = ? and (state = 'ran' or checking)", owner.id
        )
    return tx.add(Step(kind=kind, who=who, text=text, call=call, **{column_of(owner): owner.id}))


def add_tool_step(tx: Tx, owner: Owner, tool: str, shown: str, ok: bool, output: str, call: str = "") -> None:
    text = shown.replace(_ARROW, "\n → ") + _ARROW + (output if ok else f"Failed: {output}")
    add_step(tx, owner, "tool", tool, text, call)


def add_summary(tx: Tx, owner: Owner, text: str, last: int) -> None:
    """Put a summary in the place of the steps up to `last`, and of any summary before. What people said stays."""
    older = "kind = 'summary' or (id <= ? and kind not in ('person', 'question', 'request'))"
    tx.execute(f"update steps set summed = 1 where {column_of(owner)} = ? and ({older})", owner.id, last)
    add_step(tx, owner, "summary", "", text)


def trail(db: Db, owner: Owner, *, asides: bool = False) -> list[Step]:
    """The steps that a prompt holds, with any summary first."""
    clause = f"where {column_of(owner)} = ? and not summed and (? or kind not in {ASIDES})"
    return db.all(Step, f"{clause} order by kind != 'summary', id", owner.id, asides)


def summary_in(steps: Iterable[Step]) -> str:
    return next((step.text for step in steps if step.kind == "summary"), "")


def summed_steps(db: Db, owner: Owner) -> list[Step]:
    told = f"kind not in {(*ASIDES, 'summary')}"
    return db.all(Step, f"where {column_of(owner)} = ? and summed and {told} order by id", owner.id)


def find_shortened(db: Db, item: Item) -> Step | None:
    """The first note, since a person last spoke, that a prompt for this item had to be cut."""
    spoke = "select coalesce(max(id), 0) from steps where item = ?1 and kind = 'person'"
    return db.first(Step, f"where item = ?1 and kind = 'shortened' and id > ({spoke}) order by id", item.id)


def task_text(db: Db, item: Item) -> str:
    """Everything that people wrote about an item."""
    return "\n".join([item.title, item.notes, *(step.text for step in trail(db, item) if step.kind == "person")])
