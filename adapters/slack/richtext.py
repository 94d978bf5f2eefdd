"""Rich text, which holds the list structure that a message's `text` leaves out, as wire text."""

import pkgutil
import warnings

from adapters.slack import wire
from adapters.slack.api import Json

_MARKS = {"code": "`", "strike": "~", "italic": "_", "bold": "*"}
_MOVED = {"tables": "tables_in", "forwarded": "forwarded_in", "files": "files_in"}


def body(message: Json) -> str:
    """What a person typed, from the blocks or from `text` and never both, since `text` may hold a flattened copy."""
    if sections := [one["text"]["text"] for one in message.get("blocks") or () if _is_section(one)]:
        return wire.mend("\n".join(sections))  # sent through another app, whose `text` is only for notifications
    blocks = [block for block in message.get("blocks") or () if block.get("type") == "rich_text"]
    parts = [part for block in blocks for part in block.get("elements", ())]
    if message.get("text") and not any(part["type"] == "rich_text_list" for part in parts):
        return str(message["text"])
    return "\n".join(map(read, blocks))


def read(block: Json) -> str:
    return "\n".join(_part(part).removesuffix("\n") for part in block.get("elements", ()))


def unstyled(block: Json) -> str:
    return "\n".join(_inline(part, styled=False) for part in block.get("elements", ()))


def _is_section(block: Json) -> bool:
    return block.get("type") == "section" and "text" in block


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
        case {"type": "link" | "message_mention" | "canvas", "url": url}:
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


def __getattr__(name: str) -> object:
    """Give the names that the first release had here."""
    if name not in _MOVED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    warnings.warn(
        f"{__name__}.{name} has moved to adapters.slack.shown.{_MOVED[name]}.", DeprecationWarning, stacklevel=2
    )
    return pkgutil.resolve_name(f"adapters.slack.shown:{_MOVED[name]}")
