"""Events of conversation, the audit, memory and changes to the flock."""

from typing import Literal

from pydantic import JsonValue

from crows.events.event import Fact, Input, Value
from crows.events.loop import Outcome
from crows.events.moves import TalkMove
from crows.events.people import Attachment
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
    then: tuple[TalkMove, ...] = ()
    """The further moves of the same answer."""
    answer: Text = ""
    """The model's message as JSON, where it called a tool and later turns send it back."""
    shortened: Text = ""
    unseen: tuple[int, ...] = ()
    """The attachments whose pictures the model could not see."""
    caution: Text = ""
    """What code has to say of it, such as that a figure was not computed."""


class ReadMessage(Value):
    message: str
    speaker: Text
    text: Text
    at: float
    line: int


class ThreadRead(Outcome, type="thread_read"):
    """Before its turn, a crow read what it had not seen of the thread that it was called into."""

    messages: tuple[ReadMessage, ...]
    files: tuple[Attachment, ...]
    gap: Text = ""
    """What could not be read, and why."""


class TalkSummedUp(Outcome, type="talk_summed_up"):
    """A thread, or the steps of one answer in it, no longer fitted the window, and all up to `last` was summed up."""

    text: Text
    last: int
    of_thread: bool


class CallReviewed(Outcome, type="call_reviewed"):
    """A reviewer judged an outward call in a conversation, before its card. With no feedback, it passed."""

    crow: str
    feedback: Text = ""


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
