"""The parts of a message that its `text` leaves out: list structure, pasted cells and forwarded messages."""

import csv
import io
from collections.abc import Iterator

from adapters.slack import wire
from adapters.slack.api import Json

_MARKS = {"code": "`", "strike": "~", "italic": "_", "bold": "*"}


def body(message: Json) -> str:
    """As wire text. It comes from the blocks or from `text`, never both, since `text` may hold a flattened copy."""
    parts = [part for block in _blocks(message, "rich_text") for part in block.get("elements", ())]
    if message.get("text") and not any(part["type"] == "rich_text_list" for part in parts):
        return str(message["text"])
    return "\n".join(_part(part).removesuffix("\n") for part in parts)


def tables(message: Json) -> Iterator[str]:
    """Each as tab-separated values."""
    for holder in (message, *message.get("attachments", ())):
        for table in _blocks(holder, "table"):
            sheet = io.StringIO()
            csv.writer(sheet, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in table["rows"])
            yield sheet.getvalue().removesuffix("\n")


def forwarded(message: Json) -> Iterator[Json]:
    """A link's preview is an attachment too, but nobody handed it over."""
    for attachment in message.get("attachments", ()):
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            inner = [part.get("message", {}) for part in attachment.get("message_blocks", ())]
            blocks = [block for part in inner for block in part.get("blocks", ())]
            yield attachment | ({"blocks": blocks} if blocks else {})


def files(message: Json) -> list[Json]:
    return [file for holder in (message, *forwarded(message)) for file in holder.get("files", ())]


def _blocks(message: Json, kind: str) -> list[Json]:
    return [block for block in message.get("blocks") or () if block.get("type") == kind]


def _cell(cell: Json | None) -> str:
    if cell and cell.get("type") == "rich_text":  # unstyled, or a bold heading would not be known for one
        return wire.decode("\n".join(_inline(part, styled=False) for part in cell.get("elements", ())), {})
    return str(cell.get("text", cell.get("value", ""))) if cell else ""


def _part(part: Json) -> str:
    match part["type"]:
        case "rich_text_list":
            indent, ordered = "    " * part.get("indent", 0), part.get("style") == "ordered"
            entries = enumerate(part.get("elements", ()), part.get("offset", 0) + 1)
            return "\n".join(
                f"{indent}{f'{number}.' if ordered else '-'} " + _inline(entry).strip().replace("\n", f"\n{indent}   ")
                for number, entry in entries
            )
        case "rich_text_preformatted":
            return f"```\n{_inline(part)}\n```"
        case "rich_text_quote":
            return "\n".join(f"&gt; {line}" for line in _inline(part).splitlines())
    return _inline(part)


def _inline(section: Json, styled: bool = True) -> str:
    text = ""
    for element in section.get("elements", ()):
        piece = _element(element)
        for style, mark in _MARKS.items():
            if styled and element.get("style", {}).get(style) and (words := piece.strip()):
                piece = piece.replace(words, f"{mark}{words}{mark}", 1)
        text += piece
    return text


def _element(element: Json) -> str:
    text = wire.encode(element.get("text") or element.get("fallback") or "")
    match element:
        case {"type": "link", "url": url}:
            return f"<{wire.encode(url).replace('|', '%7C')}|{text}>"
        case {"type": "user", "user_id": user}:
            return f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            return f"<#{channel}>"
        case {"type": "usergroup", "usergroup_id": group}:
            return f"<!subteam^{group}>"
        case {"type": "broadcast", "range": reach}:
            return f"<!{reach}>"
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"type": "rich_text_section"}:
            return _inline(element)
    return text
