"""What an MCP tool returned, as text and pictures for a model."""

import asyncio
import base64
import json
from contextlib import suppress

from mcp import types

from crows.agent.tools.tool import Output
from crows.documents.document import Unreadable
from crows.documents.reading import read_content
from crows.settings import Limits
from crows.wording import excerpt

_MOST_OUTPUT = 7000
_MOST_PICTURES = 4
_MOST_NOTES = 10


async def read_result(result: types.CallToolResult, limits: Limits) -> Output:
    """Its text, then any data that the text lacks, then a line for each picture or file, which no cut removes."""
    texts, notes, pictures, blobs = list[str](), list[str](), list[str](), list[str]()
    for part in result.content:
        inner = part.resource if isinstance(part, types.EmbeddedResource) else part
        if isinstance(inner, types.TextContent):
            texts.append(inner.text)
        elif isinstance(inner, types.TextResourceContents):
            texts += [f"[Resource {inner.uri}]", inner.text]
        elif isinstance(inner, types.ResourceLink):
            about = f" ({inner.mime_type})" * bool(inner.mime_type) + f": {inner.description}" * bool(inner.description)
            texts.append(f"[Link to {inner.title or inner.name} at {inner.uri}{about}]")
        else:
            if isinstance(inner, types.BlobResourceContents):
                data, name = inner.blob, f"Resource {inner.uri}"
            else:
                data, name = inner.data, inner.type.title()
            kind = inner.mime_type or "unknown type"
            label = f"{name} ({kind})"[:200]
            blobs.append(data)
            try:
                if result.is_error:
                    raise ValueError("the call failed")
                if len(pictures) == _MOST_PICTURES and kind.startswith("image/"):
                    raise ValueError(f"a result holds at most {_MOST_PICTURES} pictures")
                pictures.append(await _read_picture(data, kind, limits))
                notes.append(f"[{label} is picture {len(pictures)}]")
            except ValueError as why:
                notes.append(f"[{label} is left out: {why}]")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"[And {len(notes) - _MOST_NOTES} more files; {len(pictures)} pictures are kept in all]"]
    text, data = "\n".join(texts), await asyncio.to_thread(_write_data, result.structured_content, texts, blobs)
    text = _cut(text, max(_MOST_OUTPUT - len(data), _MOST_OUTPUT // 2))
    lines = filter(None, [text, _cut(data, _MOST_OUTPUT - len(text)), *notes])
    return Output("\n".join(lines) or ("It gave no reason." if result.is_error else "Done."), pictures=tuple(pictures))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else excerpt(text, most - 100)  # with room for the line that says so


def _write_data(data: object, texts: list[str], blobs: list[str]) -> str:
    """The structured content as JSON, less any copies of files. Empty if the texts hold it already."""
    if data is None or _is_held(data, texts):
        return ""
    written = json.dumps(data, ensure_ascii=False)
    for blob in filter(None, blobs):
        written = written.replace(json.dumps(blob), '"[see below]"')
    return written


def _is_held(data: object, texts: list[str]) -> bool:
    """Whether the texts hold this data already, as JSON. A server wraps a plain value or a list under one key."""
    said: list[object] = [*texts, "\n".join(texts)]
    for text in texts:
        start = min((at for mark in "{[" if (at := text.find(mark)) >= 0), default=0)
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start)
            if isinstance(value, dict | list) or end == len(text):
                said.append(value)
    if data in said:
        return True
    if not isinstance(data, dict) or len(data) != 1:
        return False
    (inner,) = data.values()
    return inner in said or (isinstance(inner, list) and bool(inner) and all(one in said for one in inner))


async def _read_picture(data: str, media_type: str, limits: Limits) -> str:
    """A picture as a `data:` address. Raises `ValueError` with why it is left out.

    It is read as an attached one is, since providers refuse a whole request over a broken or mislabelled picture.
    """
    if media_type.startswith("image/"):
        try:
            document = await read_content(base64.b64decode(data), "picture", limits)
        except Unreadable as error:
            raise ValueError(str(error).rstrip(".")) from None
        if document.kind == "picture":
            return document.pictures[0].data_url
    raise ValueError("only text and pictures can be read")
