"""The jobs that work an item."""

from crows.engine.rows import Brief
from crows.items.item import Item


class WorkTurn(Brief):
    crow: str


class ReviewTurn(Brief):
    crow: str
    action: int | None
    """The outward action to judge, or None for the item's result."""


def rank(item: Item) -> int:
    """Behind answers to people (0) and triage (1), and then by priority."""
    return 2 + item.priority
