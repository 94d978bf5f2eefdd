"""Files for the person: which ones a task asks for, and the calls that make them."""

import re
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from typing import Any

from crows.agent.asker import local_now
from crows.agent.context import JobContext
from crows.agent.moves import optional, required
from crows.agent.narrow.request import Request
from crows.agent.tools.actions import Action
from crows.agent.turn import Turn, at_temperature, run_turn
from crows.documents.kinds import suffix_of
from crows.events.moves import UseTool
from crows.models.classifier import YesNo
from crows.models.forms import Form, field
from crows.wording import shorten

END = "(end of the result)"
"""A program prints this after what the person reads, since the tool adds lines of its own."""
SHOWS = "def _show("
"""The text by which a word problem's program is told from other Python."""
TABLES = (".xlsx", ".csv")

# A format's name only decides whether the question is put. Its answer decides whether a file is made.
_FORMATS = {".docx": "docx|(?-i:Word)", ".xlsx": "xlsx|excel", ".csv": "csv", ".ics": "ics|ical|icalendar"}
_FILE_NAME = re.compile(r"(?<![\w./:@-])[\w-][\w./-]*\.(?:docx|xlsx|csv|md|ics|png|txt|json|ya?ml|html|py)\b", re.I)
_ASKS_FOR = YesNo(
    "Does the task ask to make a file of this kind?",
    examples=(
        ("Task: Write a rota in Excel\nKind: Excel", "yes"),
        ("Task: Sum up this Word file\nKind: Word", "no"),
        ("Task: Explain how to open a csv\nKind: csv", "no"),
        ("Task: Save a toast as toast.md\nKind: toast.md", "yes"),
    ),
)
_MOST_ASKED = 3
_MINUTES = 60


def shown_output(run: Action) -> str:
    """What a program printed for the person."""
    return run.output.rpartition(END)[0].strip()


def files_named(words: str) -> list[str]:
    return _FILE_NAME.findall(words)


async def find_wanted(ctx: JobContext, words: str, attached: Collection[str], made: Collection[str]) -> list[str]:
    """The paths of the files that are asked for and not yet made. A task that names no file or format costs no call."""
    named = {name: name for name in files_named(words) if name not in attached}
    rest = _FILE_NAME.sub(" ", re.sub(r"(?<!\S)\S+://\S+|@\S+", " ", words))
    stem = "-".join(re.findall(r"\w+", rest.lower())[:6])[:50] or "result"
    for ending, names in _FORMATS.items():
        if (found := re.search(rf"\b(?:{names})s?\b", rest, re.I)) and ending not in map(suffix_of, named):
            named[f"{stem}{ending}"] = found[0]
    return [
        path
        for path, kind in list(named.items())[:_MOST_ASKED]
        if path not in made and await ctx.choose(_ASKS_FOR, f"Task: {shorten(words, 400)}\nKind: {kind}", "no") == "yes"
    ]


async def make_calendar(ctx: JobContext, request: Request, path: str, values: dict[str, Any]) -> UseTool:
    """The call that writes one event, from fields that the model fills. It prints the day and time as read."""

    def read(given: dict[str, Any]) -> UseTool:
        title, place = required(given, "title"), optional(given, "place")
        try:
            day, at = date.fromisoformat(required(given, "date")), optional(given, "time")
            start = datetime.combine(day, time.fromisoformat(at.zfill(5))) if at else None
        except ValueError:
            raise ValueError('date must be YYYY-MM-DD, and time HH:MM or ""') from None
        minutes = given["minutes"] if isinstance(given.get("minutes"), int) and given["minutes"] > 0 else _MINUTES
        event = {"title": title, "start": f"{start:%Y-%m-%d %H:%M}" if start else str(day), "location": place}
        when = f"{day:%A} {day.day} {day:%B %Y}" + (f", {start:%H:%M}, {minutes} minutes" if start else ", all day")
        shown = "\n".join(filter(None, [f"**{title}**", when, place, END]))
        events = [event | {"minutes": minutes} if start else event]
        return request.call("run_python", code=f"write_ics({path!r}, {events!r})\nprint({shown!r})")

    today = local_now(ctx).date()
    fields = {
        "title": field("string"),
        "date": field("string", "YYYY-MM-DD"),
        "time": field("string", 'HH:MM, or ""'),
        "minutes": field("integer", "0 if not given"),
        "place": field("string", 'or ""'),
    }
    values = values | {"words": request.words, "days": [today + timedelta(days) for days in range(8)]}
    turn = Turn(
        at_temperature(request.turn.crow, 0), "agent/narrow/event.j2", values, [Form("event", "", fields, read)]
    )
    return (await run_turn(ctx, turn)).move
