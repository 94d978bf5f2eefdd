"""Read a file as text, as a table or as pictures."""

from collections.abc import Sequence
from pathlib import Path

from crows.documents.document import Document, Picture, Table, Unreadable
from crows.settings import Limits


async def read_document(file: Path, name: str, limits: Limits) -> Document:
    try:
        return Document("text", "text", file.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise Unreadable("It is not text.") from None


async def read_table(file: Path, name: str, limits: Limits, sheet: str = "") -> Table:
    raise Unreadable("It is no table.")


async def draw_pages(file: Path, pages: Sequence[int]) -> list[Picture]:
    raise Unreadable("It has no pages.")
