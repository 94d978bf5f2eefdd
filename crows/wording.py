"""Counts, lists, labels and dates as a message words them."""

from collections.abc import Sequence
from datetime import UTC, datetime


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def shorten(text: str, length: int = 80) -> str:
    """Shorten a text for a label. The whole text stays stored, and is what the crows work from."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"


def fold(text: str) -> str:
    """A text without its case and spacing, for telling whether two tasks are the same."""
    return " ".join(text.casefold().split())


def short_date(at: float) -> str:
    day = datetime.fromtimestamp(at, UTC)
    return f"{day.day} {day:%b %Y}"


def short_moment(at: float) -> str:
    return f"{short_date(at)}, {datetime.fromtimestamp(at, UTC):%H:%M} UTC"


def excerpt(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}\n[{len(text) - length:,} more characters not shown]"
