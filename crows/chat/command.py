"""One use of a command."""

from dataclasses import dataclass

from crows.domain.nests.nest import Nest, is_owner
from crows.domain.nests.speech import announce
from crows.domain.nests.threads import thread_for_answer
from crows.engine.tx import Tx
from crows.events.people import Gesture, Person, Said
from crows.events.views import Button


class Miss(Exception):
    """The command cannot be carried out. The message is for the person."""


@dataclass(frozen=True)
class Call:
    tx: Tx
    gesture: Gesture
    nest: Nest
    rest: str
    nearby: int | None
    """The list in whose thread it was said."""

    @property
    def person(self) -> Person:
        return self.gesture.person

    @property
    def thread(self) -> int | None:
        return thread_for_answer(self.tx, self.nest, self.gesture).id if isinstance(self.gesture, Said) else None

    def check_owner(self, deed: str) -> None:
        if not is_owner(self.tx, self.nest.platform, self.person):
            entry = f"{self.nest.platform}:{self.person.id}"
            raise Miss(f'Only an owner can {deed}. To become one, have `"{entry}"` added to `owners` in crows.toml.')

    def announce(self, text: str, *buttons: Button) -> None:
        announce(self.tx, self.nest.id, text, buttons, self.thread)
