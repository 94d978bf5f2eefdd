"""Lists from files and pipes."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

from crows.errors import CrowsError
from crows.lists.handing import read_if_sure
from crows.lists.reading import Reading, decode, read_list
from crows.platforms import own_tables
from crows.port import Upload
from crows.settings import Limits
from crows.settings_file import SettingsFile, find_home

GUESSING = (
    "Not sure: this is not plainly a to-do list, so these items are only a guess. "
    "When you hand it over, a model picks out the tasks for you to confirm."
)
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff")
_DOCUMENTS = (".pdf", ".docx", ".pptx", ".ods", ".xls", *_PICTURES)
"""What the list reader cannot open. It is handed over as a file, as in a chat."""


def _limits() -> Limits:
    return SettingsFile(find_home(), os.environ, own_tables()).core.limits


def read_attachment(file: str) -> Upload:
    try:
        data = _read_bytes(file, _limits().document_bytes)
    except CrowsError as error:
        raise CrowsError(f"--attach {file}: {error}") from None
    return _upload(file, data)


def _upload(file: str, data: bytes) -> Upload:
    return Upload(Path(file).name.encode(errors="replace").decode(), data)


def read_file(file: str) -> tuple[str, Reading]:
    limits = _limits()
    text = read_text(file, limits)
    return text, read_list(text, limits)


def read_handover(file: str) -> tuple[str, list[Upload]]:
    """A list's text, or the document that holds its tasks. What is plainly a bad list is refused."""
    limits = _limits()
    if Path(file).suffix.lower() in _DOCUMENTS:
        return "", [_upload(file, _read_bytes(file, limits.document_bytes))]
    read_if_sure(text := read_text(file, limits), limits)
    return text, []


def read_text(file: str, limits: Limits) -> str:
    return decode(_read_bytes(file, limits.file_bytes), limits)


def _read_bytes(file: str, most: int) -> bytes:
    enough = most + 1  # to know that it is too much
    if file == "-":
        return sys.stdin.buffer.read(enough)
    try:
        with Path(file).open("rb") as stream:
            return stream.read(enough)
    except OSError as error:
        raise CrowsError(f"Cannot read {file}: {error.strerror}. Name a file, or - for standard input.") from None


def show_reading(file: str, as_json: bool) -> None:
    try:
        _, reading = read_file(file)
    except CrowsError as error:
        if Path(file).suffix.lower() in _DOCUMENTS and Path(file).is_file():
            raise CrowsError(f"{error} Or run `crows give` on it, which reads more kinds of file.") from None
        raise
    if as_json:
        items = [asdict(entry) for entry in reading.items]
        print(json.dumps({"items": items, "skipped": reading.skipped, "sure": reading.sure}))
        if not reading.sure:
            print(GUESSING, file=sys.stderr)
        return
    for number, entry in enumerate(reading.items, 1):
        print(f"#{number} {entry.title}" + (f"\n{indent(entry.notes, '    ')}" if entry.notes else ""))
    if reading.skipped:
        print(f"({reading.skipped} already done)")
    for line in reading.context:
        print(f"(background) {line}")
    if not reading.sure:
        print(GUESSING)
