"""The limits on a list, each with its refusal."""

from crows.errors import CrowsError
from crows.lists.reading.entries import Entry
from crows.settings import Limits

LINES_PER_ITEM = 100


def check_bytes(size: int, limits: Limits) -> None:
    if size > limits.file_bytes:
        raise CrowsError(
            f"The list is larger than {limits.file_bytes:,} bytes (limits.file_bytes). Split it, or raise that setting."
        )


def most_lines(limits: Limits) -> int:
    """Done items and headings count against no limit, and a file can hold a million of them."""
    return LINES_PER_ITEM * max(limits.items, Limits().items)


def check_lines(count: int, limits: Limits) -> None:
    if count > most_lines(limits):
        raise CrowsError(
            f"The list has more than {most_lines(limits):,} lines, too many for a list of at most "
            f"{limits.items:,} items (limits.items). Split it, or raise that setting."
        )


def check_depth(depth: int, text: str, limits: Limits) -> None:
    if depth > limits.nesting:
        raise CrowsError(
            f"The list is nested more than {limits.nesting:,} deep (limits.nesting) at {_quote(text)}. "
            "Flatten it, or raise that setting."
        )


def check_items(items: list[Entry], limits: Limits) -> None:
    if len(items) > limits.items:
        raise CrowsError(
            f"The list has {len(items):,} open items, and the limit is {limits.items:,} (limits.items). "
            "Split it, or raise that setting."
        )
    for number, item in enumerate(items, 1):
        size = len(item.title) + len(item.notes)
        if size > limits.item_chars:
            raise CrowsError(
                f"Item {number}, {_quote(item.title)}, has {size:,} characters with its notes, and the limit is "
                f"{limits.item_chars:,} (limits.item_chars). Shorten it, or raise that setting."
            )


def _quote(text: str) -> str:
    start = " ".join(text[:40].split())
    return f'"{start}…"' if len(text) > 40 else f'"{start}"'
