"""All that a person sees of a message, as plain text and files."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from adapters.slack import richtext, wire
from adapters.slack.api import Json
from adapters.slack.canvas_links import linked_in

_NAMED = re.compile(r'(?:<@|"(?:user|author)_id": ")([UW][A-Z0-9]+)')
# Where any kind of block keeps what it shows, in reading order. Slack adds new kinds often.
_PARTS = ("title", "subtitle", "label", "text", "body", "description", "details", "output", "fields", "elements")


def people_in(message: Json) -> list[str]:
    """The ids of those whom it mentions or forwards."""
    return list(dict.fromkeys(_NAMED.findall(json.dumps(message))))


def forwarded_in(message: Json) -> Iterator[Json]:
    """The messages that it forwards."""
    return (_unwrap(one) for one in _attachments(message) if _is_forwarded(one))


def tables_in(message: Json) -> Iterator[str]:
    """Its own and its attachments', each as tab-separated values."""
    return (table for holder in (message, *_attachments(message)) for table in Shown({}).tables(holder))


def files_in(message: Json) -> list[Json]:
    """Its own, those of the messages that it forwards and the canvases that it links, less any that were deleted."""
    forwarded = [file for one in forwarded_in(message) for file in files_in(one)]
    files = [*(message.get("files") or ()), *forwarded]
    attached = {file["id"] for file in files}
    written = json.dumps([message.get("text"), _blocks(message)])
    files += [link for link in linked_in(written, message.get("user", "")) if link["id"] not in attached]
    return list({file["id"]: file for file in files if file.get("mode") != "tombstone"}.values())


@dataclass(frozen=True)
class Shown:
    names: Mapping[str, str]
    """People's names, by id."""

    def whole(self, message: Json) -> str:
        return _join([self._words(message), *map(self._attachment, _attachments(message))], "\n\n")

    def handed(self, message: Json) -> str:
        """What a person pasted or forwarded beside their words. It may be a list, so nothing is added to it.

        A link's preview is an attachment too, but nobody handed it over.
        """
        parts = list(self.tables(message))
        for attachment in _attachments(message):
            parts += [self.whole(_unwrap(attachment))] if _is_forwarded(attachment) else self.tables(attachment)
        return _join(parts, "\n\n")

    def _words(self, message: Json) -> str:
        if "bot_id" in message or any(block["type"] not in ("rich_text", "table") for block in _blocks(message)):
            # Beside an app's blocks, `text` is only for notifications.
            return _join(map(self._block, _blocks(message))) or self._text(message.get("text"))
        return _join([self._text(richtext.body(message)), *self.tables(message)], "\n\n")

    def _attachment(self, attachment: Json) -> str:
        if _is_forwarded(attachment):
            author = self.names.get(attachment.get("author_id", "")) or attachment.get("author_name") or "somebody"
            lines = self.whole(_unwrap(attachment)).splitlines()
            return _join([f"Forwarded from {author}:", *(f"> {line}" for line in lines)])
        fields = [(field.get("title"), field.get("value")) for field in attachment.get("fields") or ()]
        parts = [
            self._text(attachment.get("pretext")),
            _link(self._text(attachment.get("author_name")), attachment.get("author_link")),
            _link(self._text(attachment.get("title")), attachment.get("title_link")),
            self._text(attachment.get("text")),
            *(_join(map(self._text, field), ": ") for field in fields),
            *map(self._block, [*_blocks(attachment), *(attachment.get("actions") or ())]),
            self._text(attachment.get("footer")),
        ]
        return _join(parts) or self._text(attachment.get("fallback"))

    def _block(self, block: Any) -> str:
        match block:
            case str():
                return self._text(block)
            case list():
                return _join(map(self._block, block))
            case {"type": "rich_text"}:
                return self._text(richtext.read(block))
            case {"type": "table" | "data_table", "rows": list(rows)}:
                return self._table(rows)
            case {"type": "image"}:
                caption = _join(dict.fromkeys(self._block(block.get(key)) for key in ("title", "alt_text")), ": ")
                return f"[picture: {caption}]" if caption else "[picture]"
            case {"type": "button"}:  # one that is no link says nothing
                return _link(self._block(block.get("text")), block["url"]) if block.get("url") else ""
            case {"type": "context", "elements": list(elements)}:
                return _join(map(self._block, elements), " ")
            case dict():
                return _join(self._block(block.get(key)) for key in (*_PARTS, "accessory", "actions", "title_url"))
        return ""

    def tables(self, message: Json) -> Iterator[str]:
        return (self._block(block) for block in _blocks(message) if block["type"] == "table")

    def _table(self, rows: list[list[Json | None]]) -> str:
        """As tab-separated values."""
        sheet = io.StringIO()
        csv.writer(sheet, delimiter="\t", lineterminator="\n").writerows(map(self._cell, row) for row in rows)
        return sheet.getvalue().removesuffix("\n")

    def _cell(self, cell: Json | None) -> str:
        if cell and cell.get("type") == "rich_text":  # unstyled, or a bold heading would not be known for one
            return self._text(richtext.unstyled(cell))
        return str(cell.get("text", cell.get("value", ""))) if cell else ""

    def _text(self, written: object) -> str:
        return "" if written is None else wire.decode(wire.mend(str(written)), self.names)


def _attachments(message: Json) -> list[Json]:
    return message.get("attachments") or []


def _blocks(message: Json) -> list[Json]:
    return message.get("blocks") or []


def _is_forwarded(attachment: Json) -> bool:
    return bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def _unwrap(forwarded: Json) -> Json:
    """The attachment as a message."""
    inner = [block for part in forwarded.get("message_blocks") or () for block in _blocks(part.get("message", {}))]
    return forwarded | {"blocks": inner + [block for block in _blocks(forwarded) if block not in inner]}


def _link(label: str, url: str | None) -> str:
    return f"{label} ({url})" if label and url and label != url else label or url or ""


def _join(parts: Iterable[str], between: str = "\n") -> str:
    return between.join(filter(None, parts))
