"""What `make` has a child process call. Naming one of these imports nothing heavy; calling it does."""

from datetime import datetime
from typing import Any

from crows.documents.making.delimited import tables_in
from crows.documents.making.made import Made


def word(*arguments: Any) -> Made:
    from crows.documents.making.word import make_word

    return make_word(*arguments)


def workbook(*arguments: Any) -> Made:
    from crows.documents.making.workbook import make_workbook

    return make_workbook(*arguments)


def workbook_from_text(text: str) -> Made:
    return workbook(tables_in(text)[0])


def calendar(*arguments: Any) -> Made:
    from crows.documents.making.ics import make_calendar

    return make_calendar(*arguments)


def calendar_from_text(text: str, now: datetime) -> Made:
    from crows.documents.making.ics import tidy_calendar

    return tidy_calendar(text, now)


def chart(*arguments: Any) -> Made:
    from crows.documents.making.chart import make_chart

    return make_chart(*arguments)
