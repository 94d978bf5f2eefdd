import csv
import io
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crows.documents.columns import typed
from crows.documents.document import Unreadable
from crows.documents.making.workbook import make_workbook
from crows.documents.reading import read_document, read_table
from crows.engine.store import FileStore
from crows.errors import CrowsError
from crows.lists.reading import decode, read_list
from crows.lists.receiving import receive_file
from crows.settings import Limits
from tests.documents import hostile, samples

LIMITS = Limits()
ROWS = [["Id", "Item", "Cost", "Day"], ["007", "Café, large", 1234.5, "2026-01-31"], ["8", "Tea", -5, None]]
CLEAN = 'Id,Item,Cost,Day\n007,"Café, large",1234.5,2026-01-31\n8,Tea,-5,\n'
SAVED = {
    "clean.csv": CLEAN.encode(),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "fenced.txt": "```csv\n{}```\n".format(CLEAN.replace("\n", ",\n")).encode(),
    "mac.csv": CLEAN.replace("\n", "\r").encode(),
    "german.csv": "Id;Item;Cost;Day\n007;Café, large;1.234,50 €;31.01.2026\n;;;\n8;Tea;-5,00 €\n".encode("cp1252"),
    "declared.csv": "sep=|\nId|Item|Cost|Day\n007|Café, large|£1,234.50|1/31/2026\n8|Tea|(£5.00)|\n".encode(),
    "pasted.txt": "Id\tItem\tCost\tDay\n007\tCafé, large\t1 234,5\t31/01/2026\n8\tTea\t−5\t\n".encode("utf-16"),
    "table.md": "|Id|Item|Cost|Day|\n|:-|-|-:|-|\n| 007 | Café, large | 1,234.5 | 2026-01-31 |\n|8|Tea|-5||".encode(),
    "book.ods": samples.ods([*ROWS[:2], ROWS[2][:3]]),
    "book.xls": hostile.old_office("Workbook", samples.xls([*ROWS[:2], ROWS[2][:3]])),
    "book.csv": samples.xlsx(A=[[], ROWS[0], ["007", "Café, large", 1234.5, date(2026, 1, 31)], ["8", "Tea", -5]]),
}


@pytest.mark.parametrize("name", SAVED)
async def test_a_table_gives_the_same_rows_however_it_was_saved(file, name):
    assert (await read_table(file(SAVED[name]), name, LIMITS)).rows == ROWS


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "12.5"], [1234, 12.5]),
        (["1,234", "12,5"], [1.234, 12.5]),
        (["1,23,456", "1'000", "5-", "1.5E+3", ".5"], [123456, 1000, -5, 1500, 0.5]),
        (["１，２３４．５", "－５"], [1234.5, -5]),
        (["$5", "n/a", "-$2"], [5, "n/a", -2]),
        *(
            (unclear, unclear)
            for unclear in (
                ["1,234", "5"],
                ["1.5", "2,5"],
                ["£5", "$6"],
                ["5", "about 6"],
                ["about 5", "6"],
                ["5%", "6%"],
                ["01234", "90210"],
                ["+447700900123"],
                ["4111111111111111"],
                ["192.168.100.200"],
                ["01/02/2026", "03/04/2026"],
            )
        ),
    ],
)
def test_a_column_is_converted_whole_or_stays_text(cells, values):
    assert typed([["Q1 2026"], *([cell] for cell in cells)]) == [["Q1 2026"], *([value] for value in values)]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Cost\n12,5\n13,25\n", [13.25]),
        ('Item,Cost\nTea,"1,234"\n', ["Tea", 1234]),
        ("Item,1/1/2026,1/2/2026\nRent,900,950\nTea,5,6\n", ["Tea", 5, 6]),
        ("When,Cost\n1/31/2026 10:30,1\n2/1/2026 9:05,2\n", ["2026-02-01 09:05", 2]),
        ("Count;Cost\n1.234;2,50\n", [1234, 2.5]),
        ("Sales for 2026\n\nId,Item,Cost\n1,Tea,2\nPrinted on 1 May\n2,Jam,3\n", [2, "Jam", 3]),
        ('Item\tSize\n"Big" nail\t5\n', ['"Big" nail', 5]),
    ],
)
async def test_the_rest_of_a_file_settles_what_a_cell_cannot(file, text, last):
    assert (await read_table(file(text.encode()), "a.csv", LIMITS)).rows[-1] == last


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b'Item,Cost\n"Tea,1\nJam,2\n', "never closed"),
        ("a.csv", b"Item,Cost\nTea,5\nRent,1,200\n", "If 1,200 is one number"),
        ("a.txt", b"Dear Sam,\nthe rent is late.\nYours\n", "no table"),
        ("a.xls", b"<html><table><tr><td>Tea<td>5</table>", "It is a web page"),
        ("a.csv", samples.pdf(["a,b"]), "no table"),
    ],
)
async def test_what_would_give_wrong_rows_is_refused(file, name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        await read_table(file(data), name, LIMITS)


@settings(max_examples=40)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_come_back_as_they_were_written(pence, marks):
    written = [[f"{one / 100:,.2f}".translate(str.maketrans(",.", marks))] for one in pence]

    assert typed(written) == [[one / 100] for one in pence]


async def test_a_csv_file_keeps_its_text_and_counts_rows_not_lines(file):
    csv.writer(out := io.StringIO()).writerows([["Task", "Notes"], ["Call", "one\ntwo"], ["Write", ""]])

    document = await read_document(file(out.getvalue().encode("utf-16")), "Tasks.CSV", LIMITS)

    assert (document.kind, document.about, document.text) == ("table", "CSV, 2 rows after the first", out.getvalue())


async def test_a_long_sheet_is_cut_for_a_model_and_whole_for_code(file):
    path = file(samples.xlsx(Cover=[], Sales=[[at, "tea"] for at in range(400)], Rates=[["VAT", 0.2, True]]))
    limits = Limits(file_bytes=1000)

    document = await read_document(path, "a", limits)

    assert document.about == "spreadsheet, 2 sheets, 401 rows" and document.text.startswith("=== Sheet: Sales ===\n0\t")
    assert document.text.endswith("400 rows are shown. Code reads all.]\n\n=== Sheet: Rates ===\nVAT\t0.2\tTRUE\n")
    table = await read_table(path, "a", limits)
    assert table.sheets == ("Cover", "Sales", "Rates") and sum(row[0] for row in table.rows) == 79_800
    assert (await read_table(path, "a", limits, "rates")).rows == [["VAT", 0.2, True]]
    with pytest.raises(Unreadable, match=r"no sheet 'Costs'\. Its sheets are 'Cover', 'Sales', 'Rates'"):
        await read_table(path, "a", limits, "Costs")


async def test_a_file_handed_over_as_a_list_is_read_whole_or_refused_and_never_cut(file, tmp_path):
    async def receive(name, data, limits=LIMITS):
        return await receive_file(FileStore(tmp_path), name, data, limits)

    rows = [[f"Write note {at}", datetime(2026, 5, 1, 9, 30), "Keep it short. " * 50] for at in range(300)]
    book, page = samples.xlsx(Plan=[["Task", "Due", "Notes"], *rows]), b"<html><ul><li>Call Sam</li></ul></html>"
    for name, data in (("plan.xlsx", book), ("plan.html", page)):
        received = await receive(name, data)
        assert not received.material and received.as_list == decode(data, LIMITS) != received.text

    small = Limits(file_bytes=20_000)
    for name, data in (("plan.xlsx", book), ("plan.txt", b"- Call Sam\n" * 2000)):
        with pytest.raises(CrowsError, match=r"larger than 20,000 bytes"):
            read_list((await receive(name, data, small)).as_list, small)

    assert (await receive("plan.ics", b"BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n")).material
    scan, locked = await receive("a.pdf", samples.scanned_pdf()), await receive("b.pdf", samples.encrypted_pdf())
    assert scan.material and FileStore(tmp_path).path(scan.pictures[0].digest).read_bytes().startswith(b"\xff\xd8")
    assert locked.material and "encrypted" in locked.fault


async def test_a_length_of_time_reads_the_same_in_a_prompt_in_code_and_in_a_list(file):
    import xlsxwriter

    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, 1.5, book.add_format({"num_format": "[h]:mm"}))
    path = file(out.getvalue())

    assert (await read_table(path, "a", LIMITS)).rows == [["36:00:00"]]
    assert (await read_document(path, "a", LIMITS)).text == decode(out.getvalue(), LIMITS)
    assert decode(out.getvalue(), LIMITS).endswith("\n36:00:00\n")


def test_a_point_that_may_part_thousands_is_not_made_into_a_fraction():
    made = make_workbook({"": [["Miete", "Rate"], ["1.200", "1.085"], ["350", "0.857"]]})

    assert list(openpyxl.load_workbook(io.BytesIO(made.data)).active.values)[1:] == [("1.200", 1.085), ("350", 0.857)]
