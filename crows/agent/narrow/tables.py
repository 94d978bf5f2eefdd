"""Work a figure out from every row. The model picks from a table's columns, and code writes the program."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from crows.agent.context import JobContext
from crows.agent.narrow.making import END
from crows.agent.narrow.request import Request
from crows.agent.ranking import rank
from crows.agent.sandbox.headers import find_header, name_columns
from crows.agent.tools.attachments import safe_name
from crows.agent.turn import Example, Turn, at_temperature, run_turn
from crows.documents.document import Cell, Unreadable
from crows.documents.kinds import suffix_of
from crows.documents.reading import read_table
from crows.models.forms import Form, field, one_of, record
from crows.wording import shorten

Plan = dict[str, Any]

_DOES = ("total", "average", "count", "highest", "lowest", "list", "none")
_TESTS = ("=", "!=", ">", ">=", "<", "<=")
_FILES = {"": (), "chart": (".png",), "spreadsheet": (".xlsx",), "chart and spreadsheet": (".png", ".xlsx")}
_PERIODS = ("month", "year")
_SAMPLE, _MOST_COLUMNS, _CELL = 2000, 20, 24
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _example(
    task: str, do: str, of: Sequence[str] = (), per: str = "", *where: tuple[str, str, str], file: str = ""
) -> Example:
    tests = [dict(zip(("column", "is", "value"), test, strict=True)) for test in where]
    return task, {"where": tests, "per": per, "do": do, "of": of, "file": file}


_COLUMNS = "Columns: Day (2025-06-02), Driver (Ann, Raj), Town (Leeds, York), Hours (4, 7.5), Rate (20, 18)"
_EXAMPLES = [
    _example(f"{_COLUMNS}\nTask: Add it all up", "total", ["Hours"]),
    _example("Who earned the most in June?", "total", ["Hours", "Rate"], "Driver", ("Day", "=", "2025-06")),
    _example("Count Raj's trips of under 5 hours", "count", [], "", ("Driver", "=", "Raj"), ("Hours", "<", "5")),
    _example("Draft a job advert", "none"),
    _example("Chart the mean rate by month", "average", ["Rate"], "month", file="chart"),
]


@dataclass(frozen=True)
class Sheet:
    path: str
    name: str
    """What the person calls the file."""
    sheet: str
    others: int
    """How many more sheets the file has."""
    columns: dict[str, list[Cell]]
    """The cells of each that are filled, in its first rows."""

    def holding(self, kind: Any) -> list[str]:
        return [name for name, cells in self.columns.items() if 2 * sum(map(kind, cells)) > len(cells)]


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_DATE.match(cell))


async def open_sheet(ctx: JobContext, words: str, tables: dict[str, tuple[str, str]]) -> Sheet | None:
    """Of the tables, each a path with its name and text, the one that the words are nearest to, or else the newest."""
    paths = list(tables)[::-1]
    named = [path for path in paths if tables[path][0].casefold() in words.casefold()]
    nearest = rank(words, [f"{tables[path][0]} {tables[path][1][:300]}" for path in paths])
    path = [*named, *(paths[at] for at in nearest), *paths][0]
    name, file, sheet = tables[path][0], ctx.files.locate(path), ""
    try:
        table = await read_table(file, name, ctx.settings.limits)
        for best in rank(words, table.sheets)[: len(table.sheets) > 1]:
            table = await read_table(file, name, ctx.settings.limits, sheet := table.sheets[best])
    except Unreadable:
        return None
    if not (rows := table.rows[(at := find_header(table.rows)) + 1 :][:_SAMPLE]):
        return None
    names = name_columns(table.rows[at], len(rows[0]))
    columns = {one: [row[n] for row in rows if row[n] not in (None, "")] for n, one in enumerate(names)}
    columns = {one: cells for one, cells in columns.items() if cells}
    every = list(columns)
    kept = [*dict.fromkeys([*(every[n] for n in rank(words, every)), *every])][:_MOST_COLUMNS]
    return Sheet(path, name, sheet, max(0, len(table.sheets) - 1), {one: columns[one] for one in every if one in kept})


def _describe(sheet: Sheet, words: str) -> str:
    """Each column with two of its values. Those that the task mentions come first, so that they are spelt right."""

    def values(cells: list[Cell]) -> list[str]:
        common = [str(cell) for cell, _ in Counter(cells).most_common()]
        if _is_date(cells[0]):
            return [min(common)[:10], max(filter(_is_date, common))[:10]]
        mentioned = [] if _is_number(cells[0]) else [common[at] for at in rank(words, common)]
        return list(dict.fromkeys([*mentioned, *common]))[:2]

    shown = {name: ", ".join(shorten(one, _CELL) for one in values(cells)) for name, cells in sheet.columns.items()}
    return ", ".join(f"{name} ({cells})" for name, cells in shown.items())


async def find_plan(ctx: JobContext, request: Request, sheet: Sheet, error: str) -> Plan | None:
    """What to work out, or None where the task needs no figure."""
    columns, numbers, dates = list(sheet.columns), sheet.holding(_is_number), sheet.holding(_is_date)
    groups = ["", *columns, *(period for period in _PERIODS if dates and period not in columns)]
    test = record({"column": one_of(columns), "is": one_of(_TESTS), "value": field("string")})
    fields = {
        "where": field("array", items=test),
        "per": one_of(groups),
        "do": one_of(_DOES),
        "of": field("array", items=one_of(numbers or columns)),
        "file": one_of(_FILES),
    }

    def read(given: dict[str, Any]) -> Plan | None:
        do, per, of, where = given.get("do"), given.get("per", ""), given.get("of", []), given.get("where", [])
        if do == "none":
            return None
        if do not in _DOES or per not in groups:
            raise ValueError(f"do must be one of {', '.join(_DOES)}, and per one of {groups}")
        if not isinstance(where, list) or not all(_is_test(one, columns) for one in where):
            raise ValueError(f"where must list tests of the columns {columns}")
        if do in ("count", "list"):
            of = []
        elif not isinstance(of, list) or not of or not all(name in (numbers or columns) for name in of):
            raise ValueError(f"of must list a column of numbers: {numbers}")
        period = per if per and per not in columns else ""
        tests = [[one["column"], one["is"], str(one["value"])] for one in where]
        by = {"per": dates[0] if period else per, "period": period}
        endings = list(_FILES.get(str(given.get("file")), ()))
        return {"do": do, "of": list(dict.fromkeys(of)), "where": tests, "endings": endings, **by}

    said = [step.text for step in request.since("person") if step.kind == "feedback"]
    values = {"columns": _describe(sheet, request.words), "words": request.words, "faults": [*said, error]}
    form = Form("figure", "", fields, read)
    turn = Turn(at_temperature(request.turn.crow, 0), "agent/narrow/figure.j2", values, [form], examples=_EXAMPLES)
    return (await run_turn(ctx, turn)).move


def _is_test(one: object, columns: Sequence[str]) -> bool:
    return isinstance(one, dict) and one.get("column") in columns and one.get("is") in _TESTS and "value" in one


def program(sheet: Sheet, plan: Plan, wanted: Sequence[str]) -> str:
    """The program for a plan. The plan is data before fixed code, so nothing that a person or a model wrote is run."""
    given = plan | {"path": sheet.path, "name": sheet.name, "sheet": sheet.sheet, "others": sheet.others}
    unnamed = [ending for ending in plan["endings"] if ending not in map(suffix_of, wanted)]
    stem = f"{PurePosixPath(safe_name(sheet.name)).stem}-{plan['do']}"
    given |= {"wanted": [*wanted, *(stem + ending for ending in unnamed)], "end": END}
    return f"plan = {given!r}\n" + files(__package__).joinpath("figure.monty").read_text(encoding="utf-8")
