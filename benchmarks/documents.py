"""What documents cost to read, and to refuse.

The bounds are on processor time, this process's and the child's with its start, since other work stretches the clock.
"""

import asyncio
import os
import random
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import date
from pathlib import Path

import psutil

from crows.documents.document import Unreadable
from crows.documents.reading import read_document, read_table
from crows.settings import Limits
from tests.documents import hostile, samples

MOST_RATIO = 12
MOST_SECONDS = 5
RUNS = 3

Reader = Callable[[Path, str, Limits], Awaitable[object]]


def pdf(pages: int) -> bytes:
    return samples.pdf([f"Clause {at}. The tenant keeps the rooms in good repair. " * 60 for at in range(pages)])


def rows(count: int) -> list[list[object]]:
    chance = random.Random(1)
    header = ["Order", "Day", "Customer", "Region", "Item", "Count", "Price", "Total"]

    def row(at: int) -> list[object]:
        units, price, day = chance.randint(1, 50), chance.randint(100, 99_999), date(2026, at % 12 + 1, at % 28 + 1)
        names = [f"Customer {chance.randrange(5000)}", chance.choice(["North", "South"]), f"Part {at % 300}"]
        return [at, day, *names, units, price / 100, units * price / 100]

    return [list(header), *map(row, range(count))]


def xlsx(count: int) -> bytes:
    return samples.xlsx(Sales=rows(count))


def csv(count: int) -> bytes:
    return "\n".join(",".join(map(str, row)) for row in rows(count)).encode()


def refused() -> Iterator[tuple[str, bytes]]:
    chance = random.Random(1)
    yield "A file of 26 MB", bytes(26_000_000)
    yield "A PDF of 501 pages", pdf(501)
    yield "An encrypted PDF", samples.encrypted_pdf()
    yield "An encrypted Office file", hostile.old_office("EncryptedPackage")
    yield "A .doc file", hostile.old_office("WordDocument")
    yield "20 MB of noise that starts as a PDF", b"%PDF-1.7\n" + chance.randbytes(20_000_000)
    yield "20 MB of noise", chance.randbytes(20_000_000)
    yield "A PDF page of 15 million strokes", samples.raw_pdf([b"0 0 m 9 9 l S " * 15_000_000])
    yield "A PDF of 100 pages that each take long", samples.raw_pdf([b"q Q " * 2_500_000] * 100)
    yield "A docx file that unpacks to 400 MB", hostile.zip_bomb(400_000_000)
    yield "A docx file of 4 million paragraphs", hostile.bare_docx("<w:p/>" * 4_000_000)
    yield "A docx file of 2 million paragraphs", hostile.bare_docx("<w:p/>" * 2_000_000)
    yield "XML entities that make a billion words", hostile.entity_bomb()
    yield "A picture of 8 billion pixels", hostile.pixel_bomb(90_000)
    yield "A sheet with cells at A1 and XFD1048576", hostile.sparse_sheet("XFD1048576")
    yield "A sheet with cells at A1 and Z1000000", hostile.sparse_sheet("Z1000000")
    row = '<c t="s"><v>0</v></c>' * 100
    cells = "".join(f'<row r="{at}">{row}</row>' for at in range(1, 10_000))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    yield "A long string in a million cells", samples.zipped(parts, onto=samples.xlsx(A=[["a"]]))
    yield "A web page of 500,000 elements", b"<html>" + b"<p>a" * 500_000


def processor_time() -> float:
    return sum(os.times()[:4])


async def timed(read: Reader, file: Path, name: str) -> float:
    began = processor_time()
    await read(file, name, Limits())
    return processor_time() - began


async def main(file: Path) -> bool:
    held = True
    print("| Read | A tenth, CPU seconds | Whole, CPU seconds | Ratio |\n|---|---|---|---|")
    for label, make, size, readers in (
        ("500-page PDF", pdf, 500, {"text": read_document}),
        ("100,000-row xlsx", xlsx, 100_000, {"text": read_document, "rows": read_table}),
        ("100,000-row CSV", csv, 100_000, {"rows": read_table}),
    ):
        files = [make(size // 10), make(size)]
        for way, read in readers.items():
            times = [float("inf")] * 2
            for at in [0, 1] * RUNS:  # by turns, so that a busy spell slows both
                file.write_bytes(files[at])
                times[at] = min(times[at], await timed(read, file, f"file.{make.__name__}"))
            held &= times[1] <= MOST_RATIO * times[0]
            print(f"| {label}, as {way} | {times[0]:.2f} | {times[1]:.2f} | {times[1] / times[0]:.1f} |", flush=True)

    print("\n| Refused | CPU seconds | By the clock | Cause |\n|---|---|---|---|")
    for label, data in refused():
        file.write_bytes(data)
        began, clock, cause = processor_time(), time.perf_counter(), ""
        try:
            await read_document(file, "file", Limits())
        except Unreadable as error:
            cause = str(error)
        waited = time.perf_counter() - clock
        while psutil.Process().children():  # a child's time is counted once it has been reaped
            await asyncio.sleep(0.01)
        seconds = processor_time() - began
        held &= bool(cause) and seconds <= MOST_SECONDS
        print(f"| {label} | {seconds:.2f} | {waited:.2f} | {cause or 'It was read.'} |", flush=True)
    return held


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if asyncio.run(main(Path(folder) / "file")) else "A bound was passed.")
