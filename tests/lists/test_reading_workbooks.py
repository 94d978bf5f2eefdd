import io
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import pytest

from crows.errors import CrowsError
from crows.lists.reading import Entry, decode, read_list
from crows.settings import Limits

SHEET = "xl/worksheets/sheet0.xml"
STRINGS = "xl/sharedStrings.xml"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def parts_of(sheets: dict[str, list[list[object]]], hidden: str = "") -> dict[str, str]:
    strings: dict[str, int] = {}

    def cell(place: str, value: object) -> str:
        if isinstance(value, str):
            return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>' if value else ""
        if isinstance(value, date):
            return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
        return f'<c r="{place}" t="{"b" if isinstance(value, bool) else "n"}"><v>{value + 0}</v></c>'

    parts, listed, links = {}, "", ""
    for at, (name, rows) in enumerate(sheets.items()):
        cells = ("".join(cell(f"{chr(65 + x)}{y}", v) for x, v in enumerate(row)) for y, row in enumerate(rows, 1))
        data = "".join(f'<row r="{y}">{row}</row>' for y, row in enumerate(cells, 1))
        parts[f"xl/worksheets/sheet{at}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
        state = "hidden" if name == hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{at + 1}" state="{state}" r:id="r{at}"/>'
        links += f'<Relationship Id="r{at}" Type="{RELATIONS}/worksheet" Target="worksheets/sheet{at}.xml"/>'
    root = f'<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    return parts | {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        STRINGS: "<sst>" + "".join(f"<si><t>{escape(text)}</t></si>" for text in strings) + "</sst>",
    }


def pack(parts: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def with_rows(rows: str, before: str = "", text: str = "milk") -> bytes:
    return pack(parts_of({"Plan": [[text]]}) | {SHEET: f"<worksheet>{before}<sheetData>{rows}</sheetData></worksheet>"})


def read(sheets, hidden=""):
    return read_list(decode(pack(parts_of(sheets, hidden)), Limits()), Limits())


def test_a_workbook_becomes_its_visible_sheets_as_tab_separated_text():
    plan = [["Task", "Due", "Cost", "Done"], [], ['Buy a 12" tin\nor two', date(2027, 1, 2), 3, False]]
    sheets = {"Plan": plan, "Empty": [], "Secret": [["pay"]], "Rates": [[0.1 + 0.2, True]]}

    assert decode(pack(parts_of(sheets, hidden="Secret")), Limits()) == (
        '=== Sheet: Plan ===\nTask\tDue\tCost\tDone\n"Buy a 12"" tin\nor two"\t2027-01-02\t3\tFALSE\n'
        "\n=== Sheet: Rates ===\n0.3\tTRUE\n"
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["Fete"], [], ["", "Task", "Done"], ["", "milk, eggs", False], ["", "tea", True]],
        [["", "Task"], [False, "milk, eggs"], [True, "tea"]],
        [[False, "milk, eggs"], [True, "tea"]],
        [["Task", "% complete"], ["milk, eggs", 0], ["tea", 1]],
        [["Plan name", "Fete"], ["Task Name", "Progress"], ["milk, eggs", "Not started"], ["tea", "Completed"]],
        [["To do"], ["milk, eggs"], ["[x] tea"]],
        [["milk, eggs"], ["[x] tea"]],
    ],
)
def test_a_sheet_gives_its_open_rows(rows):
    reading = read({"Sheet1": rows})

    assert (reading.items, reading.skipped) == ((Entry("milk, eggs"),), 1)


def test_every_sheet_of_tasks_is_read_and_the_others_are_named():
    reading = read(
        {
            "People": [["Name", "Phone"], ["Jo", "123"]],
            "Home": [["Task", "Owner"], ["milk", "Jo"]],
            "Work": [["Status", "Title"], ["open", "invoices"]],
            "Archive": [["Task"], ["tea"]],
        }
    )

    assert ([item.title for item in reading.items], reading.skipped) == (["milk", "invoices"], 1)
    assert reading.context == ('The sheet "People", which has no task column',)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (with_rows(" " * 20_000_000), "unpacks to more than"),
        (with_rows('<row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>'), "XFD1048576"),
        (with_rows("", before='<dimension ref="A1:XFD1048576"/>'), "XFD1048576"),
        (with_rows('<row><c t="s"><v>0</v></c></row>' * 200, text="a" * 30_000), "limits.file_bytes"),
        (with_rows(""), "Unhide"),
        (with_rows("<row>"), "damaged"),
        (pack({"word/document.xml": "<p/>"}), "not an xlsx"),
    ],
    ids=["zip bomb", "far cell", "claimed size", "repeated string", "empty", "broken", "document"],
)
def test_a_workbook_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(CrowsError, match=cause):
        decode(data, Limits())
