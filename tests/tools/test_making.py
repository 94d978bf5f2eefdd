import csv
import io
from datetime import UTC, date, datetime
from decimal import Decimal

import docx
import icalendar
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from crows.documents.making.chart import make_chart
from crows.documents.making.delimited import as_csv, make_csv, tables_in
from crows.documents.making.ics import make_calendar, tidy_calendar
from crows.documents.making.made import CannotMake
from crows.documents.making.word import make_word
from crows.documents.making.workbook import make_workbook

NOW = datetime(2027, 1, 1, tzinfo=UTC)
RISKY = ["=1+1", "{=A1}", "+49 30 1", "-2+3", "@SUM(A1)", "\t=1", "https://example.com", "<r><t>x</t></r>"]


def test_a_workbook_has_real_numbers_and_dates_and_text_that_stays_text():
    figures = [["Sum", "Day", "Zip", "Text"], [Decimal("1.5"), "2027-01-02", "01234", "12%"], [10**18, None, "12345"]]
    sheets = {"Q1/Q2: " + "x" * 40: figures, "q1?q2  " + "x" * 41: [RISKY, RISKY], "History": [["a"], [float("nan")]]}

    first, second, third = openpyxl.load_workbook(io.BytesIO(make_workbook(sheets).data))

    assert list(first.values)[1:] == [(1.5, datetime(2027, 1, 2), "01234", 0.12), (str(10**18), None, "12345", None)]
    assert first["A1"].font.b and first.freeze_panes == "A2" and first.column_dimensions["A"].width > 19
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in second[2]] == [(text, "s", None) for text in RISKY]
    assert (first.title, second.title[-3:], third.title) == ("Q1 Q2 " + "x" * 25, "x 2", "History 2")
    with pytest.raises(CannotMake, match="Row 2 has a cell of over 32,767"):
        make_workbook({"": [["a"], ["x" * 40_000]]})


def test_a_blank_line_is_not_counted_as_a_row():
    rows = tables_in("Item,Cost\nvan,1200\n\n,\nfuel,0")[0][""]

    assert make_csv(rows).about == make_workbook({"": [*rows[:-1], [0, None]]}).about == "2 rows"


def test_csv_keeps_negative_numbers_and_escapes_the_rest():
    text = as_csv([[-3, -0.1 - 0.2, Decimal("-1E+3"), "-1,200.50", "-5%", None, date(2027, 1, 2)], RISKY[2:6]])

    assert text == "-3,-0.3,-1000,\"-1,200.50\",-5%,,2027-01-02\r\n'+49 30 1,'-2+3,'@SUM(A1),'\t'=1\r\n"


@settings(max_examples=40)
@given(st.lists(st.text('=+-@\t\r\n ,;"a(', max_size=6), min_size=2, max_size=3), st.sampled_from(",;"))
def test_no_csv_cell_starts_a_formula_and_none_loses_text(row, delimiter):
    [read] = csv.reader(io.StringIO(as_csv([row], delimiter), newline=""), delimiter=delimiter)

    assert [cell.replace("'", "") for cell in read] == row
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in read)


def test_a_table_is_read_from_csv_or_markdown_as_models_write_them():
    rows = [["a", "b"], ["x, y", "2"]]

    assert tables_in('```csv\na, b\r\n"x, y",2\n```') == ({"": rows}, ",")
    assert tables_in("\ufeffa;b\nx, y;2\n") == ({"": rows}, ";")
    assert tables_in("## May\n| a | b |\n|-|-|\n| *x*, y | 2 |\n\n## June\na | b\n--|--")[0] == {
        "May": rows,
        "June": rows[:1],
    }
    with pytest.raises(CannotMake, match="not valid CSV"):
        tables_in('a,b\n"x,2\n3,4')


def test_markdown_becomes_a_word_document_with_a_chart_in_it():
    chart = make_chart("bar", ["$5 to $\\nonsense{", "long " * 30], {"a": [1, Decimal(2)], "b": [None, -3]}, "$x^$")
    markdown = (
        "# Plan\n**Bold** <b>\x0b [here](https://example.com) [not](file:///x)\n\n1. a\n   - b\n\ntext\n\n1. c\n\n"
        "> said\n\n|h|i|\n|-|-|\n|1|x<br>y|\n\n```\ncode\n```\n![Sales](<my chart.png>)"
    )

    document = docx.Document(io.BytesIO(make_word(markdown, {"my chart.png": chart.data}).data))

    by_text = {paragraph.text: paragraph for paragraph in document.paragraphs}
    styles = [by_text[text].style.name for text in ("Plan", "said", "code")]
    assert styles == ["Heading 1", "Block Quote", "Code"] and document.paragraphs[1].runs[0].bold
    assert "<b>" in document.paragraphs[1].text
    assert [link.url for link in document.paragraphs[1].hyperlinks] == ["https://example.com"]
    a, b, c = (by_text[text]._p.pPr.numPr for text in "abc")
    assert a.numId.val != c.numId.val and (a.ilvl.val, b.ilvl.val) == (0, 1)
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["1", "x\ny"]
    assert len(document.inline_shapes) == 1 and Image.open(io.BytesIO(chart.data)).format == "PNG"


def test_a_line_follows_its_dates_in_whatever_order_they_come():
    days, values = ["2027-01-09", "2027-01-01", "2027-01-04"], [5, 1, 2]

    assert make_chart("line", days, {"": values}).data == make_chart("line", days[::-1], {"": values[::-1]}).data


@pytest.mark.parametrize(
    ("kind", "values", "words"),
    [("pie", [1, -1], "no negative"), ("bar", [1], "1 value, but x has 2"), ("bar", [1, "n/a"], "must hold numbers")],
)
def test_a_chart_that_would_mislead_is_refused(kind, values, words):
    with pytest.raises(CannotMake, match=words):
        make_chart(kind, ["a", "b"], {"": values})


def test_a_calendar_has_its_zones_whole_days_and_the_same_ids_each_time():
    title = "Call; Bo,\nEND:VEVENT"
    call = {"title": title, "start": "2027-07-01 09:30", "minutes": 30, "repeat": "FREQ=WEEKLY;COUNT=2"}
    events = [call, call, {"summary": "Off", "start": date(2027, 4, 1), "end": "2027-04-02"}]

    made, again = (make_calendar(events, "Europe/Berlin", now) for now in (NOW, NOW.replace(day=2)))

    calendar = icalendar.Calendar.from_ical(made.data)
    first, _, off = calendar.events
    assert (first["summary"], first.end) == (title, datetime(2027, 7, 1, 8, tzinfo=UTC))
    assert (off.start, off.end) == (date(2027, 4, 1), date(2027, 4, 3))
    assert [zone.tz_name for zone in calendar.timezones] == ["Europe/Berlin"]
    ids = [event["uid"] for event in calendar.events]
    assert len(set(ids)) == 3 and ids == [event["uid"] for event in icalendar.Calendar.from_ical(again.data).events]
    for wrong, words in [({"end": "2027-07-01 08:00"}, "ends before"), ({"zone": "Mars"}, "zone"), ({"x": 1}, "x: is")]:
        with pytest.raises(CannotMake, match=f"Event 1: .*{words}"):
            make_calendar([call | wrong], "", NOW)


def test_calendar_text_is_completed_or_refused():
    text = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART;TZID=Asia/Tokyo:20270301T150000\nEND:VEVENT\nEND:VCALENDAR"

    data = tidy_calendar(text, NOW).data

    assert all(part in data for part in (b"\r\nVERSION:2.0", b"PRODID", b"\nUID:", b"DTSTAMP", b"TZID:Asia/Tokyo"))
    for wrong in (text.replace("20270301T150000", "Monday"), text.replace("Asia", "Mars"), text[:-14], "Tea", __file__):
        with pytest.raises(CannotMake):
            tidy_calendar(wrong, NOW)


@pytest.mark.parametrize(
    ("start", "zone", "until"),
    [("2027-07-01 09:30", "Asia/Tokyo", "T145959Z"), ("2027-07-01 09:30", "", "T235959"), ("2027-07-01", "", "")],
)
def test_a_repeat_that_ends_on_a_day_includes_that_day(start, zone, until):
    made = make_calendar([{"title": "Call", "start": start, "repeat": "FREQ=DAILY;UNTIL=20270703"}], zone, NOW)

    assert f"UNTIL=20270703{until}\r\n".encode() in made.data


def test_a_word_table_keeps_room_for_its_figures_and_hebrew_runs_from_the_right():
    long = "a long remark " * 10
    markdown = f"| A | Sum | B | C |\n|-|-|-|-|\n| {long} | $1,112,450.50 | {long} | {long} |\n\nשלום, Bo.\n\nBo: שלום"

    document = docx.Document(io.BytesIO(make_word(markdown, {}).data))

    remark, figure, *_ = document.tables[0].rows[1].cells
    assert figure.width.pt > 64 + 11  # its width in Arial, and the cell's margins
    assert (remark.paragraphs[0].alignment, figure.paragraphs[0].alignment.name) == (None, "RIGHT")
    assert ["<w:bidi/>" in paragraph._p.xml for paragraph in document.paragraphs] == [True, False]


def test_a_row_is_as_tall_as_its_longest_text():
    made = make_workbook({"": [["A", "B"], ["one\ntwo", "word " * 30], ["short", "short"]]})

    rows = openpyxl.load_workbook(io.BytesIO(made.data)).active.row_dimensions
    assert (rows[2].height, rows[3].height) == (45, None)
