"""What a person has asked of a small model, and what has been done about it so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached
from crows.agent.turn import Turn
from crows.domain.flock.harness import BASICS
from crows.domain.items.trail import Owner, Step, column_of, trail
from crows.engine.tx import Db
from crows.events.moves import UseTool

TOOLS = (*BASICS, "open_skill")
"""The tools that code calls on a small model's behalf."""


@dataclass(frozen=True)
class Request:
    turn: Turn[Any]
    """The usual turn, with a form for every tool that the crow holds."""
    words: str
    files: Sequence[Attached]
    steps: Sequence[Step]
    record: Sequence[Action]
    """Its calls that are over, whether they ran or failed."""
    thread: str = ""
    """What was said there, if it is more than a prompt holds of a conversation."""

    @classmethod
    def of(cls, db: Db, turn: Turn[Any], owner: Owner | None, words: str) -> "Request":
        files = [one.file for one in turn.values["files"]]
        if owner is None:
            return cls(turn, words, files, (), ())
        over = db.all(
            Action,
            f"where {column_of(owner)} = ? and state in ('ran', 'failed') and not checking order by id",
            owner.id,
        )
        return cls(turn, words, files, trail(db, owner), [action for action in over if action.tool in TOOLS])

    def since(self, *kinds: str) -> Sequence[Step]:
        """The steps after the last one of these kinds."""
        return self.steps[max((n for n, step in enumerate(self.steps, 1) if step.kind in kinds), default=0) :]

    def for_this_draft(self, tool: str) -> list[Action]:
        """The calls of a tool since a person or the reviewer last spoke."""
        made = sum(step.kind == "tool" and step.who == tool for step in self.since("person", "feedback"))
        return [action for action in self.record if action.tool == tool][::-1][:made][::-1]

    def can_use(self, tool: str) -> bool:
        """Whether a tool may be called. None may after a notice: a call was refused, or the turns are running out."""
        stopped = any(step.kind == "notice" for step in self.since("person", "news"))
        return not stopped and any(form.name == tool for form in self.turn.moves)

    def call(self, tool: str, **arguments: object) -> UseTool:
        move: UseTool = next(form for form in self.turn.moves if form.name == tool).read(arguments)
        return move
