"""What reading a list gives."""

from dataclasses import dataclass

from crows.errors import CrowsError


class Unsure(CrowsError):
    """A refusal of text that is not plainly a list. A model may still find tasks in it."""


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
    sure: bool = True
    """False where the text is not plainly a list, so that its items are only a guess."""


def part_of(parent: str) -> str:
    return f"Part of: {parent[:200]}{'…' * (len(parent) > 200)}"


def combine(readings: list[Reading]) -> Reading:
    return Reading(
        tuple(item for reading in readings for item in reading.items),
        sum(reading.skipped for reading in readings),
        next((reading.title for reading in readings if reading.title), ""),
        tuple(line for reading in readings for line in reading.context),
        all(reading.sure for reading in readings),
    )
