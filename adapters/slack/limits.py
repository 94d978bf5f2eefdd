"""What Slack takes in one message."""

import json

from adapters.slack.api import Json

BLOCKS = 50
BUTTONS = 25
FILES = 10
HINT = 2_000
LABEL = 75
OPTIONS = 100
TEXT_OBJECT = 3_000
MARKDOWN = 12_000
FALLBACK = 4_000
# Slack refuses a message near 13,200 without saying what it counts, so all of the JSON is counted.
MESSAGE = 13_000


def size(text: str) -> int:
    """In UTF-16 units, which is never less than a count of characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def within_limits(blocks: list[Json]) -> bool:
    small_print = [part["text"] for block in blocks if block["type"] == "context" for part in block["elements"]]
    return (
        len(blocks) <= BLOCKS
        and all(size(text) <= TEXT_OBJECT for text in small_print)
        and sum(size(block["text"]) for block in blocks if block["type"] == "markdown") <= MARKDOWN
        and size(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) <= MESSAGE
    )


def clip(escaped: str, limit: int) -> str:
    """Shorten to `limit` bytes, the strictest reading of a limit, and leave no half of an entity."""
    data = escaped.encode(errors="replace")
    if len(data) <= limit:
        return escaped
    kept = data[: limit - len("…".encode())].decode(errors="ignore")
    head, ampersand, tail = kept.rpartition("&")
    return (head if ampersand and ";" not in tail else kept) + "…"
