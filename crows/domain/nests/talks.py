"""A crow's answer in a conversation, once it has called a tool for it."""

from crows.engine.db import Stored
from crows.events.people import Person


class Talk(Stored):
    """One such answer. It has steps and tool calls as an item has, so several can be under way in one thread."""

    table = "talks"
    json_columns = ("requester",)

    nest: int
    thread: int
    list: int | None
    crow: str
    requester: Person | None
    """The person whom it goes back to. With none, no card can be put up."""
    job: int
    """The job of its first turn."""
    line: int
    """The thread's newest line when it began. Its prompts end there."""
    at: float
    turns: int = 1
    may_ask: bool = True
    """False once a card was turned down, so that no second one follows unasked."""
