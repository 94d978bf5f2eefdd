"""Turns a file's bytes into text."""

from crows.documents.text import NotText, as_text
from crows.errors import CrowsError
from crows.lists.reading.bounds import check_bytes
from crows.settings import Limits

_DOCUMENTS = {
    b"PK\x05\x06": "an empty zip archive",
    b"\xd0\xcf\x11\xe0": "an older Excel or Word file, or one with a password",
    b"BEGIN:VCALENDAR": "a calendar file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text file",
}


def decode(data: bytes, limits: Limits) -> str:
    check_bytes(len(data), limits)
    if data.startswith(b"PK\x03\x04"):
        from crows.lists.reading.workbook import read_workbook

        return read_workbook(data, limits)
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise CrowsError(f"This looks like {kind}. Save it as text, CSV or xlsx, or paste the tasks as lines.")
    try:
        return as_text(data)
    except NotText:
        raise CrowsError(
            "The file is not text in any known encoding. Save it as UTF-8, or paste the tasks as lines."
        ) from None
