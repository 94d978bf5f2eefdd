"""Events of conversation, the audit, memory and changes to the flock."""

from typing import Literal

from pydantic import JsonValue

from crows.events.event import Fact, Input, Value
from crows.events.loop import Outcome
from crows.events.moves import TalkMove
from crows.events.text import Text
from crows.migrations.modules import forward_moved_names

Expectation = Literal["promise", "round", "order", "owner", "source", "correction", "role", "answer"]


class Heartbeat(Input, type="heartbeat"):
    """Some thread is quiet, and has something owed or not yet judged."""

    threads: tuple[int, ...]


class Draft(Value):
    """Something that a crow might say, and the judge's word on it."""

    text: Text
    fault: str = ""
    score: float


class Answered(Outcome, type="answered"):
    """A crow took a turn in a conversation."""

    move: TalkMove
    drafts: tuple[Draft, ...] = ()
    recalled: tuple[int, ...] = ()


class Distilled(Outcome, type="distilled"):
    """A correction or praise was put as a lesson. With no text, it held for that one result only."""

    lesson: Text


class Measured(Fact, type="measured"):
    """The delay after a result is over, and this is the feedback that it got."""

    landing: int
    signal: str


class MemoryChanged(Fact, type="memory_changed"):
    """A memory was kept, shared, unshared or forgotten."""

    memory: int
    change: str


class Suspicion(Value):
    kind: Expectation
    crow: str
    line: int
    probability: float
    role: Text = ""


class Judged(Outcome, type="judged"):
    """The classifier answered for a thread's new messages."""

    suspicions: tuple[Suspicion, ...]


class FlockSaved(Outcome, type="flock_saved"):
    """A crow's file was written or restored. These are now the harnesses in force."""

    harnesses: tuple[dict[str, JsonValue], ...]


class DebtOpened(Fact, type="debt_opened"):
    """An expectation of a crow is waiting to be met."""

    debt: int
    kind: Expectation
    crow: str


class DebtClosed(Fact, type="debt_closed"):
    """An expectation was kept, turned out not to hold, or stalled."""

    debt: int
    state: str


class DebtOverdue(Fact, type="debt_overdue"):
    """A thread went quiet with something owed. A nudge follows, unless the nudges are used up."""

    debt: int
    exhausted: bool


class Chosen(Fact, type="chosen"):
    """A person picked A or B."""

    choice: int


forward_moved_names(__name__)
