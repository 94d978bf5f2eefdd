"""An xlsx workbook, with real numbers and dates, in which no text becomes a formula or a link."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import zip_longest
from typing import Any

import xlsxwriter

from crows.documents.making.delimited import describe_rows
from crows.documents.making.made import CannotMake, Made, Rows, Value

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
_WIDEST, _LINE_POINTS, _TALLEST_POINTS = 60, 15, 409
_NUMBER = re.compile(r"(-?)([$€£]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?(%?)", re.ASCII)
_DIGITS = re.compile(r"[-+]?\d[\d.,]*", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"-?[$€£]?[1-9]\d{0,2}\.\d{3}", re.ASCII)  # 1.200 is over a thousand in Berlin
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?", re.ASCII)

Typed = tuple[Value, str]
"""A cell's value and its number format."""


def make_workbook(sheets: Mapping[str, Rows]) -> Made:
    out = io.BytesIO()
    book = xlsxwriter.Workbook(out, {"in_memory": True})

    @cache
    def style(number: str = "", wrap: bool = False, header: str = "", indent: bool = False) -> Any:
        look = {"bold": True, "bg_color": "#E7ECF2", "bottom": 1, "align": header} if header else {}
        look |= {"num_format": number or "General", "text_wrap": wrap, "valign": "top"}
        return book.add_format(look | ({"indent": 1, "align": "left"} if indent else {}))

    for name, rows in zip(_legal_names(list(sheets)), sheets.values(), strict=True):
        width = max(map(len, rows), default=0)
        if len(rows) > _MOST_ROWS or width > _MOST_COLUMNS:
            raise CannotMake(f"A sheet holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns.")
        sheet, is_text, lines = book.add_worksheet(name), True, dict[int, int]()
        for column, (title, *values) in enumerate(zip_longest(*rows)):
            title, cells = "" if title is None else str(title), _type_column(values)
            after_figures = not is_text
            is_text = not any(value is not None and not isinstance(value, str) for value, _ in cells[:100])
            indent = is_text and after_figures  # or it would touch them
            _write(sheet, 0, column, title, style("", True, "left" if is_text else "right", indent))
            for row, (value, number) in enumerate(cells, 1):
                if wrap := isinstance(value, str) and (_width(value, "") > _WIDEST or "\n" in value):
                    needed = sum(_width(line, "") // (_WIDEST - 5) + 1 for line in str(value).split("\n"))
                    lines[row] = max(lines.get(row, 1), needed)
                _write(sheet, row, column, value, style(number, wrap, "", indent))
            widest = max((_width(*cell) for cell in cells), default=0)
            sheet.set_column(column, column, min(max(widest, min(_width(title, ""), 30) + 1, 7), _WIDEST) + 2 + indent)
        for row, needed in lines.items():  # LibreOffice does not always fit a row to its text
            sheet.set_row(row, min(needed * _LINE_POINTS, _TALLEST_POINTS))
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.fit_to_pages(1, 0)
        if width > 5:
            sheet.set_landscape()
    book.close()
    return Made(out.getvalue(), describe_rows(*sheets.values()))


def _legal_names(names: Sequence[str]) -> list[str]:
    """Sheet names that Excel takes: up to 31 characters, none of a few marks, no name twice, and not "History"."""
    taken, legal = {"history"}, []
    for place, name in enumerate(names, 1):
        stem = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name).split())
        stem = stem.encode("utf-16-le")[:62].decode("utf-16-le", "ignore").strip("' ") or f"Sheet{place}"
        name, number = stem, 1
        while name.lower() in taken:
            number += 1
            name = f"{stem[: 30 - len(str(number))]} {number}"
        taken.add(name.lower())
        legal.append(name)
    return legal


def _type_column(values: Sequence[Value]) -> list[Typed]:
    """Text that is plainly a number or a date becomes one, unless its column has codes or unclear points."""
    texts = [value for value in values if isinstance(value, str)]
    has_codes = any(_DIGITS.fullmatch(text) and not _read_number(text) for text in texts)  # such as 01234
    pointed = [text for text in texts if "." in text and _read_number(text)]
    stays_text = has_codes or (pointed and all(map(_MAYBE_THOUSANDS.fullmatch, pointed)))
    numbers = [
        number for value in values if isinstance(value, float | Decimal) and math.isfinite(number := float(value))
    ]
    cents = any(number % 1 for number in numbers) and all(math.isclose(round(n, 2), n) for n in numbers)
    ratios = any(number % 1 for number in numbers) and all(not n or abs(n) >= 0.01 for n in numbers)
    usual = "#,##0.00" if cents else "#,##0.0000" if ratios else ""
    cells: list[Typed] = []
    for value in values:
        if isinstance(value, str):
            if not stays_text and (read := _read_number(value)):
                cells.append(read)
                continue
            value = _read_date(value)
        cells.append(_type(value, usual))
    return cells


def _type(value: Value, number: str) -> Typed:
    match value:
        case None | str():
            return value, ""
        case bool():
            return value, '"TRUE";;"FALSE"'  # or LibreOffice shows 1 and 0
        case int():
            return (str(value), "") if abs(value) >= 10**_MOST_DIGITS else (value, number or "0")
        case float() | Decimal():
            return (float(value), number) if math.isfinite(value) else (str(value), "")
        case date() if value.year < 1900:  # where Excel's calendar starts
            return str(value), ""
        case datetime():
            return value.replace(tzinfo=None), "yyyy-mm-dd hh:mm" + ":ss" * bool(value.second)
        case date():
            return value, "yyyy-mm-dd"
        case time():
            return value.replace(tzinfo=None), "hh:mm" + ":ss" * bool(value.second)
        case timedelta():
            return (value, "[h]:mm:ss") if value.days >= 0 else (f"-{-value}", "")


def _read_number(text: str) -> Typed | None:
    """A number, with the format that shows it as it was written."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, currency, whole, fraction, percent = found.groups("")
    if len((digits := whole.replace(",", "")) + fraction[1:]) > _MOST_DIGITS and not fraction:
        return None
    number = ("#,##0" if "," in whole else "0") + ("." + "0" * min(len(fraction) - 1, 10) if fraction else "")
    value = float(Decimal(sign + digits + fraction) / (100 if percent else 1))
    return (value, f'"{currency}"' * bool(currency) + number + percent) if math.isfinite(value) else None


def _read_date(text: str) -> Value:
    if found := _DATE.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text) if found[1] else date.fromisoformat(text)
    return text


def _width(value: Value, number: str) -> int:
    if isinstance(value, str):
        wide = not value.isascii()
        return max(len(line) + (wide and sum(char >= "\u2e80" for char in line)) for line in value.split("\n"))
    if isinstance(value, int | float):
        return len(f"{value:,.0f}") + len(number.partition(".")[2]) + 2 if number else 11
    return len(number)


def _write(sheet: Any, row: int, column: int, value: Value, style: Any) -> None:
    """Write a cell by the method for its kind, since `write` would guess at formulas and links."""
    if isinstance(value, str):
        if len(value) > _MOST_CHARS:
            raise CannotMake(f"Row {row + 1} has a cell of over {_MOST_CHARS:,} characters, which is Excel's limit.")
        if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would take this for its own XML
            sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
        elif value or not row:
            sheet.write_string(row, column, value, style)
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value, style)
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value, style)
    elif value is not None:
        sheet.write_datetime(row, column, value, style)
