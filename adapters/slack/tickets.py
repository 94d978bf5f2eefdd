"""The uploads that may have been shared, kept until the core has their delivery on record."""

import json
import time
from typing import NamedTuple

from crows.port import Core

_KEY = "uploads"
_KEPT_SECONDS = 30 * 86_400  # for one whose post was dropped or erased, and so is never on record


class Ticket(NamedTuple):
    """It holds no name or link, because `forget` does not reach the private store."""

    file: str
    channel: str
    thread: str | None
    at: float
    """When Slack was last asked to share it, and did not refuse."""
    message: str = ""
    """What the core was given as the receipt, once it was certain that Slack had taken it."""


class Tickets:
    def __init__(self, core: Core) -> None:
        self._core = core

    def get(self, post: str) -> Ticket | None:
        return self._recall().get(post)

    def keep(self, post: str, ticket: Ticket) -> None:
        self._store(self._recall() | {post: ticket})

    def drop(self, post: str) -> None:
        self._store({key: ticket for key, ticket in self._recall().items() if key != post})

    def tidy(self) -> None:
        if tickets := self._recall():
            self._store(tickets)

    def _recall(self) -> dict[str, Ticket]:
        return {post: Ticket(*fields) for post, fields in json.loads(self._core.recall(_KEY) or "{}").items()}

    def _store(self, tickets: dict[str, Ticket]) -> None:
        needed = {
            post: ticket
            for post, ticket in tickets.items()
            if time.time() - ticket.at < _KEPT_SECONDS and not self._core.is_delivered(ticket.channel, ticket.message)
        }
        self._core.remember(_KEY, json.dumps(needed) if needed else None)
