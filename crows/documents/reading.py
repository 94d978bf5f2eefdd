"""Read a file as text, as a table or as pictures. Each raises `Unreadable` with the cause."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from crows.documents import kinds
from crows.documents.bounds import Bounds
from crows.documents.child import in_child
from crows.documents.document import Document, Picture, Table, Unreadable
from crows.settings import Limits


def bounds_of(limits: Limits) -> Bounds:
    return Bounds(limits.document_bytes, limits.document_pages, limits.file_bytes)


async def read_document(file: Path, name: str, limits: Limits) -> Document:
    return await read_content(await asyncio.to_thread(_load, file, bounds_of(limits)), name, limits)


async def read_content(data: bytes, name: str, limits: Limits, address: str = "") -> Document:
    """Read a file's bytes. `address` is where they came from, which a web page's links are relative to."""
    bounds = bounds_of(limits)
    bounds.check_size(len(data))
    text = await asyncio.to_thread(kinds.text_in, data)
    if text is None:
        return await in_child(kinds.read_binary, data, bounds)
    if kinds.is_html(text, name):
        return await in_child(kinds.read_html, text, address, bounds)
    return await asyncio.to_thread(kinds.read_text, text, name, bounds)


async def read_table(file: Path, name: str, limits: Limits, sheet: str = "") -> Table:
    """Every row that is not blank, all of one width. With no `sheet`, the first that is visible and not empty."""
    bounds = bounds_of(limits)
    data = await asyncio.to_thread(_load, file, bounds)
    text = await asyncio.to_thread(kinds.text_in, data)
    if text is None:
        return await in_child(kinds.read_packed_rows, data, sheet, bounds)
    return await in_child(kinds.read_text_rows, text, name, bounds)


async def draw_pages(file: Path, pages: Sequence[int]) -> list[Picture]:
    """Draw these pages of a PDF, which count from 1."""
    return await in_child(kinds.draw, str(file), list(pages))


def _load(file: Path, bounds: Bounds) -> bytes:
    try:
        bounds.check_size(file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise Unreadable(f"It could not be opened: {error.strerror}.") from None
