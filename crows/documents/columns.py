"""Turn a table's text into numbers and ISO dates, where a whole column can be read in only one way.

A column is converted whole or not at all, so that a total never leaves out a cell that looks like the others.
A cell with no digits, such as "n/a", stays as it is.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from crows.documents.document import Cell

Values = dict[str, Cell]
"""What each text of a column stands for."""

_CURRENCY = r"(?:[A-Z]{0,2}\$|[£€¥₹₩₽₺₪₴₦₫฿₱]|zł|Kč|kr\.?|CHF|USD|EUR|GBP)"
_AMOUNT = re.compile(
    rf"(?P<a>[-−+(]?)\s*(?P<before>{_CURRENCY}?)\s*(?P<b>[-−(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]{0,30}[0-9])?)(?P<power>[eE][-+][0-9]{1,2})?"
    rf"(?P<c>\)?)\s*(?P<after>{_CURRENCY}?)(?P<d>[-)]?)"
)
_SIGNS = {"": 1, "+": 1, "-": -1, "−": -1, "()": -1}
_DIGITS = {
    ".": re.compile(r"(0?|[1-9][0-9]*|[1-9][0-9]{0,2}(?:(?:,[0-9]{2})+,[0-9]{3}|(?:[,'’\s][0-9]{3})+))(?:\.([0-9]+))?"),
    ",": re.compile(r"(0?|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[.'’\s][0-9]{3})+)(?:,([0-9]+))?"),
}
"""For each decimal mark, the whole part and the fraction. No number starts with a needless zero."""
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_PLAIN = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DIGIT = re.compile(r"\d")
_DATE = re.compile(r"([0-9]{1,4})([./-])([0-9]{1,2})\2([0-9]{1,4})(?: ([0-9]{1,2})((?::[0-9]{2}){1,2}))?")


def is_number(text: str) -> bool:
    return any(_number(mark, text.strip()) is not None for mark in _DIGITS)


def typed(rows: list[list[Cell]], usual_mark: str = "") -> list[list[Cell]]:
    """The rows, with their numbers and dates converted. `usual_mark` is the decimal mark where no cell shows it."""
    rows = [[cell.strip() or None if isinstance(cell, str) else cell for cell in row] for row in rows]
    while rows and rows[0] and all(row[-1] is None for row in rows):  # a separator at the end of each line
        for row in rows:
            row.pop()
    wide = bool(rows) and len(rows[0]) > 2
    full = [row for row in rows if not (wide and row.count(None) == len(row) - 1 and _is_remark(row))]
    header = min(range(len(full[:20])), key=lambda at: full[at].count(None), default=0)  # the fullest row
    columns = [_with_digits(column, header) for column in zip(*full, strict=True)]
    readings = [_read_numbers(texts) for texts in columns]
    shown = {
        mark
        for found in readings
        if len(found) == 1
        for mark in found
        if any(isinstance(value, float) for value in found[mark].values())
    }
    mark = "" if len(shown) > 1 else next(iter(shown), usual_mark)
    for at, (texts, found) in enumerate(zip(columns, readings, strict=True)):
        if values := _choose(found, mark) or _read_dates(texts):
            for row in rows:
                if isinstance(cell := row[at], str):
                    row[at] = values.get(cell, cell)
    return rows


def _is_remark(row: list[Cell]) -> bool:
    """Whether the one cell of a row is a title or a footnote."""
    return any(isinstance(cell, str) and " " in cell and not is_number(cell) for cell in row)


def _with_digits(column: Sequence[Cell], header: int) -> list[str]:
    """A column's texts that have digits. In and above the row `header`, only a number or a date counts as data."""
    texts: dict[str, None] = {}
    begun = False
    for above, cell in enumerate(column):
        if not isinstance(cell, str):
            begun = begun or cell is not None
        elif begun or (begun := above > header or bool(_AMOUNT.fullmatch(cell) or _DATE.fullmatch(cell))):
            texts[cell] = None
    found = list(filter(_DIGIT.search, texts))
    is_dated = len(found) > 1 and found[0] == column[header] and _DATE.fullmatch(found[0])
    return found[1:] if is_dated and not any(map(_DATE.fullmatch, found[1:])) else found  # a month over its figures


def _read_all(texts: list[str], read: Callable[[str], Cell]) -> Values:
    values: Values = {}
    for text in texts:
        if (value := read(text)) is None:
            return {}
        values[text] = value
    return values


def _read_numbers(texts: list[str]) -> dict[str, Values]:
    """The column's values under each decimal mark that fits all of it."""
    if all(map(_PLAIN.fullmatch, texts)):
        whole: Values = {text: int(text) for text in texts}
        return dict.fromkeys(_DIGITS, whole)
    found = {mark: values for mark in _DIGITS if (values := _read_all(texts, partial(_number, mark)))}
    amounts = filter(None, map(_AMOUNT.fullmatch, texts if found else ()))
    currencies = {amount["before"] or amount["after"] for amount in amounts} - {""}
    if len(currencies) > 1:  # pounds and dollars have no total
        return {}
    return found


def _choose(found: dict[str, Values], mark: str) -> Values:
    if len(found) == 2:
        return found["."] if found["."] == found[","] else found.get(mark, {})
    if "," in found and mark != "," and not any("," in text for text in found[","]):
        return {}  # such as 192.168.100.200
    return next(iter(found.values()), {})


def _number(mark: str, text: str) -> int | float | None:
    amount = _AMOUNT.fullmatch(text if text.isascii() else text.translate(_FULL_WIDTH))
    if not amount or (amount["before"] and amount["after"]):
        return None
    sign = _SIGNS.get("".join(amount.group("a", "b", "c", "d")))
    digits = _DIGITS[mark].fullmatch(amount["digits"])
    if sign is None or not digits:
        return None
    whole = digits[1] if digits[1].isdigit() else "".join(filter(str.isdigit, digits[1]))
    if digits[2] or amount["power"]:
        return sign * float(f"{whole or 0}.{digits[2] or 0}{amount['power'] or ''}")
    is_name = len(whole) > (7 if amount["a"] == "+" else 15)  # a phone's or an account's number
    return None if is_name else sign * int(whole)


def _read_dates(texts: list[str]) -> Values:
    day_first, month_first = (_read_all(texts, partial(_date, order)) for order in (True, False))
    return {} if day_first and month_first and day_first != month_first else day_first or month_first


def _date(day_first: bool, text: str) -> str | None:
    if not (found := _DATE.fullmatch(text)):
        return None
    first, between, second, third, hour, minutes = found.groups()
    if len(first) == 4:
        parts = first, second, third
    elif len(third) == 4:  # nobody who writes dots puts the month first
        parts = (third, second, first) if day_first or between == "." else (third, first, second)
    else:
        return None
    try:
        return date(*map(int, parts)).isoformat() + (f" {hour:0>2}{minutes}" if hour else "")
    except ValueError:
        return None
