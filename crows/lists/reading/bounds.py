"""The limits on a list, each with its refusal."""

from crows.errors import CrowsError
from crows.lists.reading.entries import Entry
from crows.settings import Limits

LINES_PER_ITEM = 100
COLUMNS = 5_000
TABLES = 100
JSON_DEPTH = 100


def check_bytes(size: int, limits: Limits) -> None:
    if size > limits.file_bytes:
        raise CrowsError(
            f"The list is larger than {limits.file_bytes:,} bytes (limits.file_bytes). Split it, or raise that setting."
        )


def most_lines(limits: Limits) -> int:
    """The most lines that are read. Done items and headings count against no other limit."""
    return LINES_PER_ITEM * max(limits.items, Limits().items)


def check_lines(count: int, limits: Limits) -> None:
    if count > most_lines(limits):
        raise _too_many(f"{most_lines(limits):,} lines", limits)


def check_records(count: int, limits: Limits) -> None:
    """Refuse too many rows or records. Each costs several times as much to read as a line."""
    if count > (most := 2 * most_lines(limits) // 5):
        raise _too_many(f"{most:,} rows or records", limits)


def most_values(limits: Limits) -> int:
    return 4 * most_lines(limits)


def check_values(count: int, limits: Limits) -> None:
    if count > most_values(limits):
        raise _too_many(f"{most_values(limits):,} filled cells or fields", limits)


def most_grid(limits: Limits) -> int:
    """The most cells, empty ones included. An export with every field has a thousand columns, nearly all empty."""
    return 30 * most_lines(limits)


def check_grid(count: int, limits: Limits) -> None:
    if count > most_grid(limits):
        raise _too_many(f"{most_grid(limits):,} cells", limits)


def _too_many(what: str, limits: Limits) -> CrowsError:
    return CrowsError(
        f"The list has more than {what}, too many for a list of at most {limits.items:,} items (limits.items). "
        "Split it, or raise that setting."
    )


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise CrowsError(
            f"The list has more than {COLUMNS:,} columns or fields in a row. Export only those that matter."
        )


def check_tables(count: int) -> None:
    if count > TABLES:
        raise CrowsError(f"The list has more than {TABLES:,} sheets or tables. Send only those with tasks.")


def check_unpacked(size: int, limits: Limits) -> None:
    if size > 4 * limits.file_bytes:
        raise CrowsError(
            f"The spreadsheet unpacks to more than {4 * limits.file_bytes:,} bytes (four times limits.file_bytes). "
            "Copy the tasks to a new workbook, or raise that setting."
        )


def check_depth(depth: int, text: str, limits: Limits) -> None:
    if depth > limits.nesting:
        raise CrowsError(
            f"The list is nested more than {limits.nesting:,} deep (limits.nesting) at {quote(text)}. "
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
                f"Item {number}, {quote(item.title)}, has {size:,} characters with its notes, and the limit is "
                f"{limits.item_chars:,} (limits.item_chars). Shorten it, or raise that setting."
            )


def quote(text: str) -> str:
    """The start of a text, in quotation marks, for an error."""
    start = " ".join(text[:40].split())
    return f'"{start}…"' if len(text) > 40 else f'"{start}"'
