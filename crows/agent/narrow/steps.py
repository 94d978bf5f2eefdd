"""The order of the steps. Each call of a tool ends the turn, and the next turn finds its place again by the record."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Any

from crows.agent.checks.counting import TABLE_RULE
from crows.agent.checks.numbers import find_numbers
from crows.agent.context import JobContext
from crows.agent.narrow.fitting import Fitted, fit, sources_of
from crows.agent.narrow.looking import look
from crows.agent.narrow.making import (
    END,
    SHOWS,
    TABLES,
    files_named,
    find_wanted,
    make_calendar,
    shown_output,
)
from crows.agent.narrow.request import Request
from crows.agent.narrow.tables import find_plan, open_sheet, program
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.documents.kinds import suffix_of
from crows.events.moves import Deliver, GiveBack, Say, UseTool
from crows.models.classifier import YesNo
from crows.models.forms import Form
from crows.wording import join, shorten

_DOWNLOADED = re.compile(r"\A\(.*\. Saved as (downloads/\S+), ")
_TRIES = 2
_MAKERS = ("write_file", "run_python")
_NEEDS_FILE = YesNo(
    "Does the task need what is written in the file?",
    examples=(
        ("Task: What does it say about VAT?\nFile: bill.pdf", "yes"),
        ("Task: Write a toast for Mia\nFile: logo.png", "no"),
        ("Task: Explain what a robots.txt is for\nFile: robots.txt", "no"),
        ("Task: Shorten plan.md\nFile: plan.md", "yes"),
    ),
)


async def gather(ctx: JobContext, request: Request, start: str, addresses: Sequence[str]) -> UseTool | GiveBack | None:
    """Read and compute what the request needs. None once there is nothing more to do before the answer.

    `start` is `read_chat` or `find_work` where the request rests on the channel or on earlier work.
    """
    if request.for_this_draft("write_file"):
        return None
    if call := await look(ctx, request, start, addresses):
        return call
    if reason := await _find_nothing_read(ctx, request):
        return GiveBack(reason=reason)
    return await _compute(ctx, request)


async def _find_nothing_read(ctx: JobContext, request: Request) -> str:
    """Why there is nothing to answer from. Asked all the same, a small model would make the content up."""
    sources = sources_of(request)
    if {one.tool for one in request.record} & {"find_work", "open_work"} == {"find_work"}:
        return "I found no earlier work here that fits."
    if not sources or any(one.text.strip() and not _is_only_marks(one.text) for one in sources):
        return ""
    if faults := [one.fault for one in sources[len(request.files) :] if one.fault]:
        return " ".join(faults)
    unread = [shorten(one.name) for one in sources if one.fault]
    if unread and await _needs(ctx, request, join(unread)):
        return f"I could not read {join(unread)}, so I have nothing to go on. Paste the text, and I will use that."
    return ""


def _is_only_marks(text: str) -> bool:
    """Whether a document's text is only the marks of its pages, as a scan's is."""
    return not re.sub(r"(?m)^\[(?:Page|Slide) \d[^\]\n]*\]$", "", text).strip()


def _tables(request: Request) -> dict[str, tuple[str, str]]:
    tables = {one.path: (one.name, one.text) for one in request.files if one.kind == "table" and not one.fault}
    for action in (action for action in request.record if action.state == "ran"):
        path = json.loads(action.arguments)["path"] if action.tool == "read_file" else ""
        if action.tool == "read_page" and (saved := _DOWNLOADED.match(action.output)):
            tables.setdefault(saved[1], (PurePosixPath(saved[1]).name, action.output))
        elif suffix_of(path) in TABLES:
            tables.setdefault(path, (path, action.output))
    return tables


async def _compute(ctx: JobContext, request: Request) -> UseTool | GiveBack | None:
    runs = request.for_this_draft("run_python")
    if runs and (runs[-1].state == "ran" or SHOWS in runs[-1].arguments):
        return None
    error = shorten(runs[-1].output.partition(END)[0].rpartition("Error: ")[2], 300) if runs else ""
    gave_up = GiveBack(reason=f"I could not work that out. {error}") if runs else None
    if len(runs) >= _TRIES or not (tables := _tables(request)):
        return gave_up
    if not request.can_use("run_python") or not (sheet := await open_sheet(ctx, request.words, tables)):
        return gave_up
    if (plan := await find_plan(ctx, request, sheet, error)) is None:
        return gave_up
    wanted = await _wanted(ctx, request)
    return request.call("run_python", code=program(sheet, plan, wanted))


async def _wanted(ctx: JobContext, request: Request) -> list[str]:
    made = [file.path for tool in _MAKERS for action in request.for_this_draft(tool) for file in action.files]
    return await find_wanted(ctx, request.words, [one.name for one in request.files], made)


async def _find_missing(ctx: JobContext, request: Request) -> str:
    """A file that the task names and rests on, where nothing at all has been read."""
    shown = sources_of(request) or any(request.turn.values.get(name) for name in ("needed", "draft", "entries"))
    names = "" if shown or "\n" in request.words.strip() else join(files_named(request.words))  # lines may be its text
    return names if names and await _needs(ctx, request, names) else ""


async def _needs(ctx: JobContext, request: Request, names: str) -> bool:
    return await ctx.choose(_NEEDS_FILE, f"Task: {shorten(request.words, 400)}\nFile: {names}", "yes") == "yes"


def computed(request: Request) -> str:
    """What code worked out for this draft, as the person is to read it."""
    ran = [action for action in request.for_this_draft("run_python") if action.state == "ran"]
    return (shown_output(ran[-1]) or ran[-1].output) if ran else ""


async def prompt_values(ctx: JobContext, request: Request) -> Fitted:
    """What the crow is shown of its material. Of a table that code has worked on, that is the figures alone."""
    if figures := computed(request):
        fitted = await fit(ctx, replace(request, files=(), record=(), thread=""))
        return replace(fitted, values=fitted.values | {"figures": figures})
    return await fit(ctx, request)


async def answer(
    ctx: JobContext, request: Request, writing: Turn[Any], polish: Callable[[str], Awaitable[str]] | None = None
) -> TurnResult[Any]:
    """Hand in what code computed, or have the crow take `writing`. A file that the task asks for is made first."""
    if saved := request.for_this_draft("write_file"):
        arguments = json.loads(saved[0].arguments)
        failed = " ".join(shorten(action.output, 200) for action in saved if action.state == "failed")
        caution = "" if computed(request) else (await fit(ctx, request)).caution
        done = Deliver(result=arguments["text"], left_for_person=f"{caution} {failed}".strip())
        return TurnResult(await _save(ctx, request, done.result) or done)
    figures = computed(request)
    if figures and not _was_sent_back(request):
        return TurnResult(await _save(ctx, request, figures) or Deliver(result=figures))
    wanted = [] if figures else await _wanted(ctx, request)
    if not wanted and (missing := await _find_missing(ctx, request)):
        return TurnResult(GiveBack(reason=f"I do not have {missing}. Attach it, and I will use that."))
    fitted = await prompt_values(ctx, request)
    if (calendars := [path for path in wanted if suffix_of(path) == ".ics"]) and request.can_use("run_python"):
        return TurnResult(await make_calendar(ctx, request, calendars[0], fitted.values))
    as_table = any(suffix_of(path) in TABLES for path in wanted)
    first = _wanting_a_table(writing.moves[0]) if as_table else writing.moves[0]
    result = await run_turn(ctx, writing.but(fitted.values | {"as_table": as_table}, moves=[first], most_calls=1))
    if not isinstance(result.move, Say | Deliver) or (result.drafts and result.drafts[-1].fault):
        return TurnResult(result.move, result.drafts)
    text = result.move.text if isinstance(result.move, Say) else result.move.result
    if polish and not figures:
        text = await polish(text)
        result = TurnResult(Deliver(result=text), result.drafts)
    if figures:
        text = f"{text}\n\n{figures}" if _numbers(text) <= _numbers(f"{figures} {request.words}") else figures
    elif not (wanted or fitted.caution or fitted.remark):
        return TurnResult(result.move, result.drafts)
    if call := await _save(ctx, request, text, None if figures else wanted):
        return TurnResult(call)
    unmade = f"I could not make {join(wanted)}." if wanted else ""
    left = f"{fitted.caution} {unmade}".strip()
    return TurnResult(Deliver(result=text, left_for_person=left, remark=fitted.remark), result.drafts)


async def hand_in(ctx: JobContext, request: Request, figures: str) -> UseTool | Deliver:
    """Hand in a word problem's working, after any document of it that the task asks for."""
    wanted = await _wanted(ctx, request)
    if call := await _save(ctx, request, figures, wanted):
        return call
    made = {file.path for action in request.for_this_draft("write_file") for file in action.files}
    unmade = [path for path in wanted if path not in made]
    return Deliver(result=figures, left_for_person=f"I could not make {join(unmade)}." if unmade else "")


def _was_sent_back(request: Request) -> bool:
    """Whether these very figures were handed in before, so that it is words around them that are wanted."""
    outputs = [action.output for action in request.record if action.tool == "run_python"]
    return outputs.count(outputs[-1]) > 1


def _numbers(text: str) -> set[Decimal]:
    return {number.value for number in find_numbers(text)}


def _wanting_a_table(form: Form[Any]) -> Form[Any]:
    def read(given: dict[str, Any]) -> Any:
        if not any(TABLE_RULE.search(str(text)) for text in given.values()):
            raise ValueError("it has to be a Markdown table")
        return form.read(given)

    return replace(form, read=read)


async def _save(ctx: JobContext, request: Request, text: str, wanted: Sequence[str] | None = None) -> UseTool | None:
    """Save a text as the next file that is wanted. Charts and calendars are `run_python`'s, and so are its tables."""
    made = {json.loads(action.arguments)["path"] for action in request.for_this_draft("write_file")}
    others = (".png", ".ics", *(TABLES if computed(request) else ()))
    read_in_part = {one.name for one in sources_of(request) if not one.whole or len(one.text) > 3 * len(text)}
    for path in await _wanted(ctx, request) if wanted is None else wanted:
        path = f"new-{PurePosixPath(path).name}" if path in read_in_part else path  # or the rest of it would be lost
        if path not in made and suffix_of(path) not in others and request.can_use("write_file"):
            return request.call("write_file", path=path, text=text)
    return None
