"""Tell what a file is, and hand it to its reader.

Every child imports this module, so it imports little itself, and a reader only when that is needed.
"""

import io
import posixpath
import re
from dataclasses import replace

from crows.documents.bounds import Bounds
from crows.documents.document import ENCRYPTED, Document, Picture, Table, Unreadable
from crows.documents.text import NotText, as_text
from crows.documents.worker import allow

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls")  # some programs export tabs under the name .xls

_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLE = b"\xd0\xcf\x11\xe0"
_FILEPASS = re.compile(rb".{20}(?:\x86\0\0\0)?\x2f\0", re.S)
"""How an encrypted xls file's records start. calamine takes some for damaged."""
_HTML = re.compile(r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_TAG = re.compile(r"</[a-z]\w*>|<(?:br|p|li)\b", re.I)
_NO_TABLE = "It is no table. Tables are CSV, TSV, xlsx, xls and ods files."


def suffix_of(name: str) -> str:
    return posixpath.splitext(name.rstrip(". "))[1].lower()  # Windows drops a last dot or space


def is_packed(data: bytes) -> bool:
    """Whether it is a PDF, or in one of the containers that office files come in."""
    return data.startswith((*_ZIP, _OLE)) or bool(_PDF.match(data, 0, 1024))


def is_html(text: str, name: str) -> bool:
    return bool(_HTML.match(text[:4000]) or (suffix_of(name) in (".html", ".htm", ".xhtml") and _TAG.search(text)))


def text_in(data: bytes) -> str | None:
    """A file's text, or None if it is for `read_binary`. This is safe outside a child."""
    if not data:
        raise Unreadable("It is empty.")
    if is_packed(data):
        return None
    try:
        text = as_text(data)
    except NotText as error:
        _refuse_media(error.media_type)
        return None
    if text.startswith("{\\rtf"):
        raise Unreadable("It is a rich-text file. Save it as docx or PDF.")
    return text


def _refuse_media(media_type: str) -> None:
    family, _, kind = media_type.partition("/")
    if kind in ("heic", "heif"):
        raise Unreadable("It is a HEIC picture. Send it as JPEG or PNG.")
    if family in ("audio", "video"):
        raise Unreadable("It is audio or video, which crows cannot play. Send a transcript.")
    if kind in ("gzip", "x-bzip2", "x-xz", "x-7z-compressed", "vnd.rar", "zstd", "x-tar"):
        raise Unreadable("It is an archive. Send the files that are in it.")


def read_text(text: str, name: str, bounds: Bounds) -> Document:
    """Plain text, CSV or a calendar as a document. This is safe outside a child."""
    if suffix_of(name) in TABLE_SUFFIXES:
        from crows.documents.delimited import describe

        return bounds.fit(Document("table", describe(text), text))
    if text.startswith("BEGIN:VCALENDAR"):
        return bounds.fit(Document("document", "calendar", text))
    return bounds.fit(Document("text", "text", text))


def read_html(html: str, address: str, bounds: Bounds) -> Document:
    from crows.documents.webpage import read_webpage

    return replace(bounds.fit(read_webpage(html, address)), verbatim=html[: bounds.characters + 1])


def read_binary(data: bytes, bounds: Bounds) -> Document:
    match _format_of(data, bounds):
        case "pdf":
            from crows.documents.pdf import read_pdf as read
        case "docx":
            from crows.documents.word import read_docx as read
        case "pptx":
            from crows.documents.slides import read_pptx as read
        case "workbook":
            from crows.documents.workbook import read_workbook as read
        case _:
            from crows.documents.picture import read_picture as read
    return bounds.fit(read(data, bounds))


def read_text_rows(text: str, name: str, bounds: Bounds) -> Table:
    from crows.documents.delimited import read_delimited

    if is_html(text, name):  # as many a bank's "xls" export is
        raise Unreadable("It is a web page, and so no table that code can read. Save it as xlsx or CSV.")
    table = read_delimited(text, suffix_of(name) in TABLE_SUFFIXES, bounds)
    if table is None:
        raise Unreadable(_NO_TABLE)
    return table


def read_packed_rows(data: bytes, sheet: str, bounds: Bounds) -> Table:
    if _format_of(data, bounds) != "workbook":
        raise Unreadable(_NO_TABLE)
    from crows.documents.workbook import read_sheet

    return read_sheet(data, sheet, bounds)


def draw(file: str, pages: list[int]) -> list[Picture]:
    from crows.documents.pdf import draw_pdf

    with open(file, "rb") as opened:
        data = opened.read()
    if b"%PDF-" not in data[:1024]:
        raise Unreadable("It is no PDF, so it has no pages to draw.")
    return draw_pdf(data, pages)


def _format_of(data: bytes, bounds: Bounds) -> str:
    allow()
    if data.startswith(_ZIP):
        from crows.documents.archive import check_archive

        return check_archive(data, bounds)
    if data.startswith(_OLE):
        _check_is_xls(data)
        return "workbook"
    return "pdf" if b"%PDF-" in data[:1024] else "picture"


def _check_is_xls(data: bytes) -> None:
    import olefile

    try:
        file = olefile.OleFileIO(io.BytesIO(data))
        has = file.exists
        start = file.openstream("Workbook").read(32) if has("Workbook") else b""
    except (OSError, ValueError):
        raise Unreadable("It is a damaged Office file. Save it again.") from None
    if has("EncryptedPackage") or _FILEPASS.match(start):
        raise Unreadable(ENCRYPTED)
    if has("WordDocument"):
        raise Unreadable("It is an old Word file (.doc). Save it as docx or PDF.")
    if has("PowerPoint Document"):
        raise Unreadable("It is an old PowerPoint file (.ppt). Save it as pptx or PDF.")
    if not (has("Workbook") or has("Book")):
        raise Unreadable("It is an Outlook message or another old Office file. Save it as PDF or text.")
