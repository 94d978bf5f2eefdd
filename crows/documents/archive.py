"""Measure an office file's zip archive before a parser sees it."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from crows.documents.bounds import Bounds
from crows.documents.document import ENCRYPTED, Unreadable
from crows.documents.worker import STEP_SECONDS, allow

_MOST_PARTS = 20_000
_MOST_RATIO = 500
_LEAST_SIZE = 5_000_000
"""What is derived from limits.document_bytes does not shrink below this, since small files unpack to much XML."""
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."
_FOLDERS = {"word/": "docx", "ppt/": "pptx", "xl/": "workbook"}


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        raise Unreadable("It is damaged or cut short. Save it again.") from None


def check_archive(data: bytes, bounds: Bounds) -> str:
    """Refuse an archive that is encrypted or unpacks too far. Otherwise give its kind: docx, pptx or workbook."""
    if data.count(b"PK\x01\x02") > _MOST_PARTS:
        raise Unreadable(f"It is an archive of more than {_MOST_PARTS:,} files.")
    with _opened(data) as archive:
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise Unreadable(ENCRYPTED)
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise Unreadable("It is an archive. Send the files that are in it.")
        size = max(bounds.size, _LEAST_SIZE)
        unpacked = sum(member.file_size for member in members)
        if unpacked > 12 * size or any(m.file_size > max(size, _MOST_RATIO * m.compress_size) for m in members):
            raise Unreadable(f"It unpacks to {unpacked:,} bytes, far too much for its size (limits.document_bytes).")
        allow(STEP_SECONDS + 2e-8 * unpacked)
        kind = _kind_of(archive)
        tags, cells = _count(archive)
    bounds.check_cells(cells)
    # A workbook is streamed, but the other kinds are held as a tree.
    if tags > (most := 6 * bounds.cells if kind == "workbook" else size // 8):
        raise Unreadable(f"It unpacks to more than {most:,} XML tags (limits.document_bytes).")
    return kind


def _kind_of(archive: zipfile.ZipFile) -> str:
    names = archive.namelist()
    if "mimetype" in names and (declared := archive.read("mimetype")).startswith(_OPEN_DOCUMENT):
        manifest = "META-INF/manifest.xml"
        if manifest in names and b"encryption-data" in archive.read(manifest):
            raise Unreadable(ENCRYPTED)
        if b"spreadsheet" not in declared:
            raise Unreadable("It is an OpenDocument text, presentation or drawing. Save it as docx, pptx or PDF.")
        return "workbook"
    if "[Content_Types].xml" in names:
        for folder, kind in _FOLDERS.items():
            if any(name.startswith(folder) for name in names):
                return kind
    raise Unreadable("It is a zip archive, or a document of a kind that crows cannot read. Send its files, or a PDF.")


def _count(archive: zipfile.ZipFile) -> tuple[int, int]:
    """Count, roughly, its XML tags and its filled cells."""
    tags = cells = 0
    for member in archive.infolist():
        if member.filename.lower().endswith((".xml", ".rels")):
            with archive.open(member) as part:
                while piece := part.read(1 << 20):
                    if b"<!ENTITY" in piece:
                        raise Unreadable("It declares XML entities, which can unpack without end.")
                    tags += piece.count(b"<")
                    cells += piece.count(b"</table:table-cell>" if member.filename == "content.xml" else b"</c>")
    return tags, cells
