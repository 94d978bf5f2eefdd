"""Checks that an xlsx file is safe to open.

calamine holds a sheet as a full rectangle and copies a shared string into every cell that uses it. A file of a few
kilobytes can so ask for gigabytes, and a failed allocation ends the process, so everything is measured beforehand.
`crows.documents.archive` measures far less, because there calamine runs in a child process, which may die.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from xml.parsers import expat

from crows.errors import CrowsError
from crows.lists.reading import bounds
from crows.settings import Limits

_MOST_PARTS = 2_000
_PLACE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    ValueError,
    RuntimeError,
    OSError,
    LookupError,
    OverflowError,
)


def damaged() -> CrowsError:
    return CrowsError(
        "The spreadsheet is damaged or locked. Save it again as xlsx or CSV, or paste the tasks as lines."
    )


def repack(data: bytes, limits: Limits) -> io.BytesIO:
    """A new archive of the parts that were measured, so that calamine can find no others."""
    try:
        parts = _unpack(data, limits)
        bounds.check_values(sum(part.count(b"<") for part in parts.values()) // 2, limits)
        survey = _Survey(limits)
        for part in parts.values():
            survey.measure(part)
        survey.check_totals(max(map(len, parts.values())))
    except _DAMAGE:
        raise damaged() from None
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part)
    packed.seek(0)
    return packed


def _unpack(data: bytes, limits: Limits) -> dict[str, bytes]:
    if data.count(b"PK\x01\x02") > _MOST_PARTS:
        raise CrowsError(f"The archive holds more than {_MOST_PARTS:,} files. Send the list alone, as xlsx or CSV.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if member.filename.lower().endswith((".xml", ".rels"))]
        if not any(member.filename.lower().endswith("workbook.xml") for member in members):
            raise CrowsError(
                "This is a zip archive or a document, not an xlsx spreadsheet. "
                "Send the list inside it as text, CSV, JSON or xlsx, or paste the tasks as lines."
            )
        bounds.check_unpacked(sum(member.file_size for member in members), limits)
        parts = {}
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile inflates others whole
                raise damaged()
            with archive.open(member) as stream:
                parts[member.filename] = stream.read(member.file_size)  # the claimed size may be a lie
        return parts


class _Survey:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.strings: list[int] = []
        self.uses: Counter[str] = Counter()
        self.sheets = self.area = self.string_tables = 0

    def measure(self, part: bytes) -> None:
        self.row = self.column = self.height = self.width = 0
        self.shared = self.in_strings = False
        self.index = self.place = ""
        self.cell = (0, 0)
        if part.count(b"=") > 3 * bounds.most_values(self.limits):  # expat builds all of a tag's attributes at once
            bounds.check_values(part.count(b"="), self.limits)
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(part, True)
        self._count_use()
        self.area += self.height * self.width
        bounds.check_grid(self.area, self.limits)

    def check_totals(self, largest_part: int) -> None:
        bounds.check_tables(self.sheets)
        bounds.check_unpacked(self.sheets * largest_part // 5, self.limits)  # every sheet may name the same part
        longest = max(self.strings, default=0)
        size = 0
        for index, count in self.uses.items():
            known = self.string_tables == 1 and index.isascii() and index.isdigit() and int(index) < len(self.strings)
            size += count * (self.strings[int(index)] if known else longest)
        bounds.check_bytes(size, self.limits)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._count_use()
            self.shared = attributes.get("t") == "s"
            self.column += 1
            self.place = attributes.get("r", "")
            self.cell = _locate(self.place) if self.place else (max(self.row, 1), self.column)
            self.column = self.cell[1]
        elif tag in ("v", "is"):  # a cell that is only formatted takes no room
            if self.index:
                self._count_use()
            if self.cell[0] > self.height or self.cell[1] > self.width:
                self.height, self.width = max(self.height, self.cell[0]), max(self.width, self.cell[1])
                self._check_reach(self.height * self.width, self.place or f"row {self.row:,}")
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            if self.in_strings:
                raise damaged()
            self.strings.append(0)
            self.in_strings = True
        elif tag == "sst":
            self.string_tables += 1
            bounds.check_values(int(attributes.get("uniqueCount", 0)), self.limits)
        elif tag == "sheet":
            self.sheets += 1
        elif tag == "dimension" and (corner := attributes.get("ref", "").rpartition(":")[2]):
            row, column = _locate(corner)
            self._check_reach(row * column, corner)

    def _close(self, tag: str) -> None:
        if self.in_strings and tag.rpartition(":")[2] == "si":
            self.in_strings = False

    def _text(self, text: str) -> None:
        if self.in_strings:
            self.strings[-1] += len(text)
        elif self.shared:
            self.index = (self.index + text.strip())[:20]

    def _count_use(self) -> None:
        if self.shared:
            self.uses[self.index] += 1
        self.index = ""

    def _check_reach(self, area: int, place: str) -> None:
        if area > bounds.most_grid(self.limits):
            raise CrowsError(
                f"A sheet reaches as far as {place}, which makes more than {bounds.most_grid(self.limits):,} cells "
                "(limits.items). Copy the tasks to a new workbook, or raise that setting."
            )

    def _refuse(self, *_: object) -> None:
        raise damaged()


def _locate(place: str) -> tuple[int, int]:
    found = _PLACE.fullmatch(place)
    if not found or not int(found[2]):
        raise damaged()
    column = 0
    for letter in found[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]), column
