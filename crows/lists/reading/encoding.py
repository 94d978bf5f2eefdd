"""Turns a file's bytes into text."""

import codecs
import re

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
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# A list is a small sample. Given every code page to choose from, the detector picks ones that nobody saves in.
_LEGACY = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
_SAMPLE = 32_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\ufffe\uffff]")
# Another code page read as cp1252 shows as runs of accents, or as signs inside words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\x00-\x7f]{5}|[A-Za-z][¹³¼¾¥£¯¿±¶][A-Za-z]|[a-z]{2}¹")


def decode(data: bytes, limits: Limits) -> str:
    check_bytes(len(data), limits)
    if data.startswith(b"PK\x03\x04"):
        from crows.lists.reading.workbook import read_workbook

        return read_workbook(data, limits)
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise CrowsError(f"This looks like {kind}. Save it as text, CSV or xlsx, or paste the tasks as lines.")
    text = _try(data, _declared(data) or "utf-8")
    if text is None and not _CONTROL.search(data.decode("latin-1")):
        text = _guess(data)
    if text is None or _CONTROL.search(text):
        raise CrowsError("The file is not text in any known encoding. Save it as UTF-8, or paste the tasks as lines.")
    return text


def _declared(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) < max(2, len(data) // 50):
        return None
    # UTF-16 without a mark: only the right byte order gives spaces and line ends.
    return max(("utf-16-le", "utf-16-be"), key=lambda order: _plainness(data[:_SAMPLE].decode(order, "replace")))


def _plainness(text: str) -> tuple[int, int]:
    return text.count(" ") + text.count("\n"), sum(map(str.isascii, text))


def _guess(data: bytes) -> str | None:
    western = _try(data, "cp1252")
    if western is not None and not _NOT_WESTERN.search(western):
        return western

    from charset_normalizer import from_bytes

    # The sample ends at a line's end, so that no character is cut in half.
    end = data.find(b"\n", _SAMPLE)
    best = from_bytes(data[:end] if end > 0 else data, cp_isolation=list(_LEGACY)).best()
    return _try(data, best.encoding) if best else western


def _try(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None
