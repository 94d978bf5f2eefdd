import json
import subprocess
import sys

import icalendar
import openpyxl
import pytest

from crows.agent.tools.actions import Action
from crows.agent.tools.python import RunPython
from crows.models.forms import record
from tests.standins.model import use_tool


@pytest.fixture
def folder(nest):
    (folder := nest.home / "nests/1").mkdir(parents=True, exist_ok=True)
    return folder


async def run(nest, *codes, **settings):
    nest.write_crow("Quill", tools=["run_python"])
    await nest.restart(**settings)
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", *(use_tool("run_python", code=code) for code in codes))
    await nest.give("total the sales")
    return nest.app.db.all(Action, "order by id")


async def test_a_table_is_totalled_and_the_files_are_handed_over(nest, folder):
    rows = "".join(f"{'NS'[number % 2]},{number},x\n" for number in range(4000))  # more than one batch
    (folder / "sales.csv").write_text(f"Sales in May,,\n,,\nRegion,Amount,Amount\n{rows}")
    code = """```python
from collections import Counter
from decimal import Decimal
totals = Counter()
for row in read_table("sales.csv"):
    totals[row["Region"]] += row["Amount"]
write_xlsx("out/totals", {"Totals": [{"Region": k, "Sum": Decimal(v)} for k, v in totals.items()], "All": [range(2)]})
draw_chart("totals.png", "pie", totals.keys(), totals.values(), title="May")
write_ics("call.ics", [{"title": "Call", "start": "2027-03-01 09:30"}], "Asia/Tokyo")
hand_back("sales.csv")
sum(totals.values())
```"""

    [done] = await run(nest, code)

    assert done.output.startswith("7998000\n") and "['Region', 'Amount', 'Amount 2']" in done.output
    assert "Made out/totals.xlsx (2 rows + 0 rows)." in done.output
    assert [file.name for file in done.files] == ["totals.xlsx", "totals.png", "call.ics", "sales.csv"]
    totals = openpyxl.load_workbook(folder / "out/totals.xlsx")["Totals"]
    assert list(totals.values) == [("Region", "Sum"), ("N", 3998000), ("S", 4000000)]
    assert icalendar.Calendar.from_ical((folder / "call.ics").read_bytes()).events[0].start.tzname() == "JST"


async def test_code_may_use_open_csv_and_pathlib_on_the_nests_files(nest, folder):
    (folder / "log.txt").write_text("one\n")
    code = """
    import csv, io, os
    from pathlib import Path
    list = "a name that models reuse"
    with open("o.csv", "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([["a", "b"], ["=1+1", -3]])
        print(read_text("log.txt").upper(), end="")
    print(Path("o.csv").exists())
    print("two", file=open("log.txt", "a"))
    write_csv("columns.csv", {"a": [1, 2], "b": [3]})
    print(next(csv.reader(io.StringIO("x,y"))), os.listdir("."), [p.name for p in Path(".").glob("*.txt")])
    """

    [done] = await run(nest, code)

    assert "ONE\nTrue\n['x', 'y'] ['columns.csv', 'log.txt', 'o.csv'] ['log.txt']" in done.output
    written = [(folder / name).read_text("utf-8-sig") for name in ("o.csv", "log.txt", "columns.csv")]
    assert written == ["a,b\n'=1+1,-3\n", "one\ntwo\n", "a,b\n1,3\n2,\n"]


async def test_code_that_fails_is_told_why_and_hands_nothing_over(nest, folder):
    (folder / "kept.md").write_text("as it was")
    (nest.home / "nests/2").mkdir()
    (nest.home / "nests/2/theirs.md").write_text("another nest's")
    codes = {
        "write_text('kept.md', 'half')\nprint('so far')\n{}['x']": "at line 3: {}['x']\nPrinted before that:\nso far",
        "import pandas as pd": "read_table(path) gives a dict for each row",
        "write_csv('a.csv')": "rows are dicts, or lists",
        "write_text('a.pdf', 'x')": "What can be made",
        "print(open('../2/theirs.md').read())": "outside this nest's files",
        f"hand_back({str(nest.home / 'crows.toml')!r})": "This nest's files: kept.md",
        "for n in range(9): write_text(f'{n}.md', 'x')": "2 files (python.files)",
        "import os\nos.environ": "not supported",
    }

    actions = await run(nest, *codes, python={"files": 2})

    for action, words in zip(actions, codes.values(), strict=True):
        assert words in action.output and (action.state, action.files) == ("failed", ())
    assert [(file.name, file.read_text()) for file in folder.glob("*.md")] == [("kept.md", "as it was")]


async def test_a_text_file_is_read_whole_and_as_it_is(nest, folder):
    (folder / "big.csv").write_bytes("Größe,n\n".encode("utf-16") + "a,1\n".encode("utf-16-le") * 1000)
    (folder / "page.html").write_text("<html><p>Hi</p></html>")
    code = "print(open('big.csv').readline(), len(open('big.csv').readlines()), read_text('page.html'))"

    [done] = await run(nest, code, limits={"file_bytes": 1000})

    assert done.output == "Größe,n\n 1001 <html><p>Hi</p></html>"


async def test_no_way_of_writing_a_table_turns_peoples_text_into_a_formula(nest, folder):
    (folder / "form.csv").write_text("Who,Said\nAda,=1+1\n")
    code = """
    from pathlib import Path
    write_xlsx("rows.xlsx", read_table("form.csv"))
    write_csv("rows.csv", read_table("form.csv"))
    for name in ("text.xlsx", "text.CSV", "text.tsv"):
        Path(name).write_text(read_text("form.csv"))
    """

    await run(nest, code)

    for name in ("rows.xlsx", "text.xlsx"):
        cell = openpyxl.load_workbook(folder / name).active["B2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")
    lines = [(folder / name).read_text("utf-8").splitlines()[1] for name in ("rows.csv", "text.CSV", "text.tsv")]
    assert lines == ["Ada,'=1+1", "Ada,'=1+1", "Ada\t'=1+1"]


def test_the_tool_costs_a_prompt_little():
    assert len(RunPython.description + json.dumps(record(RunPython().fields))) < 650


def test_the_tools_import_nothing_heavy_until_they_are_used():
    heavy = "{'pydantic_monty', 'matplotlib', 'docx', 'xlsxwriter', 'icalendar'}"
    code = f"import sys, crows.agent.tools.python; print({heavy} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
