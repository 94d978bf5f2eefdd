"""What reading a list gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    title: str
    notes: str = ""


@dataclass(frozen=True)
class Reading:
    items: tuple[Entry, ...]
    skipped: int = 0
    """How many top-level items were already done."""
    title: str = ""
    context: tuple[str, ...] = ()
    """Lines read as no task (other headings, greetings, prose), so that a wrong guess can be shown."""
