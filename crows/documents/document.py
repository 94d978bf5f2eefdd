"""What reading a file gives."""

import base64
from dataclasses import dataclass
from typing import Literal

from crows.errors import CrowsError

Kind = Literal["text", "document", "table", "picture"]
Cell = str | int | float | bool | None
"""A date is ISO text, and an empty cell is None."""

WEB_PAGE = "web page"
ENCRYPTED = "It is encrypted. Send a copy without a password."


class Unreadable(CrowsError):
    """A file cannot be read. The message is one line with the cause, and does not name the file."""


@dataclass(frozen=True)
class Picture:
    media_type: str
    """PNG or JPEG, of a size that every provider takes."""
    data: bytes
    page: int = 0
    """The page that it shows, or 0 for a file that is itself a picture."""

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


@dataclass(frozen=True)
class Document:
    kind: Kind
    about: str
    """What it is, in a few words, such as "PDF, 18 pages" or "spreadsheet, 400 rows"."""
    text: str = ""
    pictures: tuple[Picture, ...] = ()
    """The picture itself, or the first of its scanned pages."""
    scans: tuple[int, ...] = ()
    """The pages that hold a picture and no text."""
    links: tuple[str, ...] = ()
    """The web addresses that a web page links to."""
    verbatim: str = ""
    """The text before it was cut or converted, if it was. Past the limit, one character more shows that it is."""


@dataclass(frozen=True)
class Table:
    sheets: tuple[str, ...]
    """The names of all the file's sheets. A CSV file has none."""
    rows: list[list[Cell]]
