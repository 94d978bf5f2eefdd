"""The job that reads a handover, one model call at a time, and what each call can bring."""

from typing import Literal, Self

from crows.engine.rows import Brief
from crows.events.event import Value
from crows.events.files import StoredPicture
from crows.events.loop import Outcome
from crows.events.people import Attachment
from crows.events.text import Text
from crows.wording import join, shorten

PART = 16_000
"""The most characters that one call reads. With more, a model overlooks tasks, or has no room to write them all."""
PDF = "application/pdf"
Meaning = Literal["task", "list", "some", "both"]
"""The words are the task; the rest is or holds the list; only some of that is wanted; or both give tasks."""


class Source(Value):
    """A text to pick from, or a picture that has first to be written out."""

    name: Text
    text: Text = ""
    picture: StoredPicture | None = None
    """For a scanned page that is still to be drawn, this is the whole PDF."""


class Pick(Value):
    title: Text
    quote: Text
    """The source's own words."""
    owner: Text = ""
    due: Text = ""
    same_as: int = 0
    """The number of the earlier pick that this one repeats."""


class Picking(Brief, kind="Picking"):
    """The state of the reading. It holds all progress so far, so a list's newest job can always be queued again."""

    words: Text
    """What the person wrote."""
    files: tuple[Attachment, ...] = ()
    """The files that may hold the tasks."""
    confirmed: bool = False
    unattended: bool = False
    undecided: bool = False
    """Whether it is still open what the words mean."""
    thread: int | None = None
    message: str | None = None

    sources: tuple[Source, ...] = ()
    """What is left to read. The first has been read up to `at`."""
    at: int = 0
    size: int = PART
    found: tuple[Pick, ...] = ()
    settled: int = 0
    """How many were found, and turned out further on to be done."""
    unfounded: int = 0
    """How many were dropped, since their words are not in the source."""
    transcribed: bool = False
    faults: tuple[Text, ...] = ()
    """What could not be read, and why."""

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    @property
    def name(self) -> str:
        return join([shorten(file.name, 50) for file in self.files if file.digest]) or "that text"


class HandoverUnderstood(Outcome, type="handover_understood"):
    """A model said what a person meant by the words that they handed over."""

    meaning: Meaning


class PictureRead(Outcome, type="picture_read"):
    """A model wrote out the text in a picture, or could not."""

    text: Text = ""
    fault: Text = ""


class TasksPicked(Outcome, type="tasks_picked"):
    """A model picked the open tasks out of one part of a source. Each has been found in that source."""

    read_to: int
    size: int
    """How long the next part may be."""
    picks: tuple[Pick, ...] = ()
    settled: tuple[int, ...] = ()
    """The numbers of earlier picks that this part shows to be done or called off."""
    unfounded: int = 0
