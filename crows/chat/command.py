"""What a command is, and what it is handed when a person uses it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from crows.domain.nests.nest import Nest, is_owner
from crows.domain.nests.speech import announce
from crows.domain.nests.threads import thread_for_answer
from crows.engine.feature import Registry
from crows.engine.tx import Db, Tx
from crows.events.people import Attachment, Gesture, Person, Said
from crows.events.views import Button
from crows.port import Menu


class CommandError(Exception):
    """The command cannot be carried out. The message is for the person."""


class NotPlain(CommandError):
    """The words fit a command's pattern, but need a model to read them. If typed, they go on as a plain message."""


@dataclass(frozen=True)
class Call:
    """One use of a command. `rest` is what followed its word."""

    tx: Tx
    gesture: Gesture
    nest: Nest
    rest: str
    nearby: int | None
    """The list in whose thread it was said."""
    files: Sequence[Attachment] = ()
    """All that a crow had read when it gave the command for the person."""

    @property
    def person(self) -> Person:
        return self.gesture.person

    @property
    def mentions(self) -> tuple[Person, ...]:
        return getattr(self.gesture, "mentions", ())

    @property
    def thread(self) -> int | None:
        return thread_for_answer(self.tx, self.nest, self.gesture).id if isinstance(self.gesture, Said) else None

    def check_owner(self, deed: str) -> None:
        if not is_owner(self.tx, self.nest.platform, self.person):
            entry = f"{self.nest.platform}:{self.person.id}"
            raise CommandError(
                f'Only an owner can {deed}. To become one, have `"{entry}"` added to `owners` in crows.toml.'
            )

    def announce(self, text: str, *buttons: Button) -> None:
        announce(self.tx, self.nest.id, text, buttons, self.thread)


@dataclass(frozen=True)
class Audience:
    """Whom a message is for. It decides whether a command's word in it is the command, or an ordinary word."""

    to_flock: bool
    to_worker: bool
    among_crows: bool
    on_list: bool
    in_nest: bool


def as_typed(rest: str) -> str:
    return re.sub(r"[ \t]+", " ", rest)


def without_courtesy(rest: str, marks: str = ".!? ") -> str:
    return as_typed(re.sub(r"(?i),? ?please$", "", rest.rstrip(marks)))


@dataclass(frozen=True)
class Spoken:
    """How a crow is told of a command that it may give for a person who has asked in their own words."""

    usage: str
    on_list: bool = True
    """Whether it is of use only where there is a list."""
    facts: Callable[[Db, Nest, Person], Iterable[str]] = lambda db, nest, person: ()
    """What a crow has to know to fill it in."""


@dataclass(frozen=True)
class Command:
    """One thing that a person can type, slash or press. Several may share a word, and then the last that fits runs."""

    word: str
    run: Callable[[Call], str | None]
    """Returns the answer for the person, or raises `CommandError`."""
    takes: str = ""
    """The pattern for all that follows the word. Where that does not fit, the text is no command."""
    help: str = ""
    place: int = 100
    """Where its line stands in the help."""
    extra: bool = False
    """Whether the help only names it, since it does nothing until an owner has set something up."""
    menu: Menu | None = None
    suggest: Callable[[Db, Nest | None], Iterable[str | tuple[str, str]]] = lambda db, nest: ()
    """Ways to finish its argument, each a value, or a label and a value."""
    tidy: Callable[[str], str] = without_courtesy
    is_meant: Callable[[Audience], bool] = lambda to: to.to_flock or to.among_crows
    for_guests: bool = False
    spoken: Spoken | None = None
    """Lets a crow give it for a person. Without it, it has to be typed or pressed, as every answer to a card has."""


def is_to_staff(to: Audience) -> bool:
    """Whether a message is for the staff. For `Command.is_meant`, where the word could open a request to a worker."""
    return to.to_flock and not to.to_worker


def menu(features: Registry) -> dict[str, Menu]:
    return {command.word: command.menu for command in features.declared(Command) if command.menu}
