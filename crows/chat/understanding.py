"""People's words that are no command."""

from crows.engine.tx import Tx
from crows.events.people import Gesture


def hear_unparsed(tx: Tx, gesture: Gesture, text: str) -> bool:
    """Whether text that was slashed or pressed, and is no command, has been taken up here."""
    return False
