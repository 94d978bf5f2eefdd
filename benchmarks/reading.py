"""What the worst lists cost: `crows parse` as a whole process, which must answer within 2 s and 300 MB."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SECONDS = 2
MEGABYTES = 300
SIZE = 4_900_000
UNITS = (" ", "*", "~a", "(", "[", "<http://a|", "|-", "- ", '"', "“", ",", "\t", "<!--" + " " * 16 + "\n")


def fill(unit: str, size: int = SIZE) -> str:
    return unit * (size // len(unit.encode()))


def cases() -> Iterator[tuple[str, str | bytes]]:
    """Cases that share a name share a row, which shows the worst of them."""
    from tests.lists.test_reading_workbooks import pack, parts_of, with_rows

    rows = [["Task", "Owner", "Notes"], *([f"Write note {at}", "Jo", "Keep it short"] for at in range(500))]
    yield "500 tasks, CSV", "\n".join(map(",".join, rows))
    yield "500 tasks, xlsx", pack(parts_of({"Plan": rows}))
    yield "A file past the size limit", fill("a", 6_000_000)
    yield "A million lines", fill("x a\n")
    yield "A million rows", "Task,Done\n" + fill("a,x\n")
    header = "Task,Owner,Due,Status,Done,Tags,Parent,a,b,c,d,e\n"
    yield (
        "16,000 rows of 12 cells",
        header + "".join(",".join([f"a {at}"] * 4 + [f"b {at}"] * 8) + "\n" for at in range(16_000)),
    )
    for mark in ",\t|":
        for width in (400, 4_000, 1_000_000):
            yield (
                "Very wide tables",
                f"Task{mark}Due{f'{mark}a' * width}\n" + fill(f"a{mark}" * width + "a\n", 2_800_000),
            )
        yield "Very wide tables", f"Task{mark}Due{f'{mark}a' * 480}\n" + (f"a{mark}" * 380 + "a\n") * 510
    yield "Very wide tables", "|Task" + "|a" * 480 + "|\n|-|-|\n" + ("|a" * 190 + "|\n") * 510
    yield "Many small tables", "|Task|a|\n|-|-|\n|a|b|\n\n" * 11_000
    yield "Deep JSON", fill("[")
    yield "Deep JSON", '{"a":' * 200_000 + "1" + "}" * 200_000
    yield "Wide JSON", '{"tasks":[' + fill("[],") + "[]]}"
    yield "Wide JSON", fill('{"title":"a"}\n')
    yield "Wide JSON", '{"title":"a","id":"1","due":"May","size":"big","who":"Jo"}\n' * 19_000
    yield "Wide JSON", '[{"title":"a","subtasks":[' + '{"title":"a"},' * 39_000 + "{}]}]"
    yield "Wide JSON", '[{"title":"a",' + "".join(f'"k{at}":"a b c",' for at in range(190_000)) + '"z":1}]'
    yield (
        "Wide JSON",
        "".join("{" + "".join(f'"k{y}x{x}":"a b c",' for x in range(380)) + '"title":"a"}\n' for y in range(520)),
    )
    yield "xlsx: zip bomb", with_rows(" " * 500_000_000)
    yield "xlsx: huge claimed dimensions", with_rows("", before='<dimension ref="A1:XFD1048576"/>')
    yield "xlsx: one far-off cell", with_rows('<row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>')
    yield "xlsx: a repeated shared string", with_rows('<row><c t="s"><v>0</v></c></row>' * 50_000, text="a" * 1_000_000)
    yield "xlsx: a flood of cells", with_rows("<row>" + "<c/>" * 4_000_000 + "</row>")
    yield "xlsx: a flood of cells", with_rows(("<row>" + "<c><v>1</v></c>" * 2 + "</row>") * 39_000)
    for unit in UNITS:
        yield "Repeated marks", fill(unit, 200_000) + "a"
        yield "Repeated marks", f"- a|b\n{fill(unit, 200_000)}--> a"


def write_cases(folder: Path) -> None:
    for at, (name, content) in enumerate(cases()):
        (folder / f"{at:03}").write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / f"{at:03}.name").write_text(name)


def measure(file: Path, home: str) -> tuple[float, float, str]:
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "crows", "parse", str(file), "--json"],
        env=os.environ | {"CROWS_HOME": home},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, megabytes, {0: "read", 2: "refused"}.get(process.returncode, "crashed")


def main() -> None:
    results: dict[str, list[tuple[float, float, str]]] = {}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        # A child's peak memory starts at its parent's, so the large files are made elsewhere.
        writer = multiprocessing.Process(target=write_cases, args=(Path(folder),))
        writer.start()
        writer.join()
        for name in sorted(Path(folder).glob("*.name")):
            results.setdefault(name.read_text(), []).append(measure(name.with_suffix(""), home))
    print("| Input | Files | Result | Most seconds | Most MB |\n|---|---|---|---|---|")
    failed = writer.exitcode != 0
    for label, runs in results.items():
        seconds, megabytes, outcomes = zip(*runs, strict=True)
        outcome = " or ".join(sorted(set(outcomes)))
        print(f"| {label} | {len(runs)} | {outcome} | {max(seconds):.2f} | {max(megabytes):.0f} |")
        failed |= max(seconds) > SECONDS or max(megabytes) > MEGABYTES or "crashed" in outcomes
    sys.exit(f"A file crashed the reader, or took more than {SECONDS} s or {MEGABYTES} MB." if failed else 0)


if __name__ == "__main__":
    main()
