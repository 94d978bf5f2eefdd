"""The job that takes a handover one step on: what its words mean, a picture's text, or the tasks in one part."""

import asyncio
from functools import partial
from typing import Any

from crows.agent.context import JobContext, Unusable
from crows.agent.moves import optional, required
from crows.agent.prompt_size import room_in_chars
from crows.agent.tools.links import find_openable, is_among
from crows.agent.turn import Turn, model_for, run_turn
from crows.documents.document import Unreadable
from crows.documents.reading import draw_pages
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import TodoList
from crows.engine.rows import Job
from crows.engine.runner import JobError
from crows.engine.tx import Db
from crows.events.files import StoredPicture
from crows.lists.picking import small
from crows.lists.picking.events import PDF, HandoverUnderstood, Meaning, Pick, Picking, PictureRead, TasksPicked
from crows.lists.picking.quotes import Quotable
from crows.models.forms import Form, field, one_of, record
from crows.models.messages import File
from crows.wording import shorten

_LEAST_PART, _LEAD_IN, _TITLE = 1000, 600, 300
_BLIND = "The model cannot see pictures. Paste the text, or use a model that can."
_PICKS = {
    "tasks": field(
        "array",
        items=record(
            {
                "quote": field("string", "the words that set this task, copied exactly, as one unbroken passage"),
                "task": field("string", "what is to be done, as an instruction that can be understood by itself"),
                "owner": field("string", 'who is to do it: their name where the source tells it, or ""'),
                "due": field("string", 'by when, as worded, or "". After "Friday" or the like, say as of what date'),
                "same_as": field("integer", "the number of the task found earlier that this repeats, or 0"),
            }
        ),
    ),
    "settled": field(
        "array", "numbers of tasks found earlier that this part shows to be done or called off", items=field("integer")
    ),
}


def sign(db: Db, job: Job, picking: Picking) -> tuple[str, int, str | None] | None:
    return None if picking.thread is None else (roster.first(db, "assistant").name, picking.thread, picking.message)


async def read_on(ctx: JobContext, picking: Picking) -> HandoverUnderstood | PictureRead | TasksPicked:
    crow = roster.first(ctx.db, "triager")
    if picking.undecided:
        return HandoverUnderstood(job=ctx.job.id, meaning=await _understand(ctx, crow, picking))
    if picture := picking.sources[0].picture:
        return await _transcribe(ctx, crow, picture)
    return await _pick(ctx, crow, picking)


async def _understand(ctx: JobContext, crow: Harness, picking: Picking) -> Meaning:
    meanings: tuple[Meaning, ...] = ("task", "list", "some", "both") if picking.files else ("task", "list", "some")

    def read(given: dict[str, Any]) -> Meaning:
        for meaning in meanings:
            if meaning == required(given, "meaning").lower():
                return meaning
        raise ValueError(f"meaning must be one of {', '.join(meanings)}")

    form = Form("meaning", "Say what the person means.", {"meaning": one_of(meanings)}, read)
    values = {"words": picking.words, "files": picking.files}
    return (await run_turn(ctx, Turn(crow, "lists/picking/meaning.j2", values, [form], small=small.understand))).move


async def _transcribe(ctx: JobContext, crow: Harness, picture: StoredPicture) -> PictureRead:
    model, path = model_for(ctx, crow), ctx.files.store.path(picture.digest)
    await model.look_up()
    if model.profile.pictures is False:
        return PictureRead(job=ctx.job.id, fault=_BLIND)
    try:
        if picture.media_type == PDF:
            [page] = await draw_pages(path, [picture.page])
            shown = File(page.media_type, page.data)
        else:
            shown = File(picture.media_type, await asyncio.to_thread(path.read_bytes))
    except Unreadable as error:
        return PictureRead(job=ctx.job.id, fault=str(error))
    fields = {"text": field("string", 'all of its text, or "" if it has none')}
    form = Form("transcript", "Give the picture's text.", fields, partial(optional, name="text"), verbatim=True)
    result = await run_turn(ctx, Turn(crow, "lists/picking/transcript.j2", {}, [form], pictures=[shown]))
    if result.answer is not None and result.answer.unseen:
        return PictureRead(job=ctx.job.id, fault=_BLIND)
    return PictureRead(job=ctx.job.id, text=result.move)


async def _pick(ctx: JobContext, crow: Harness, picking: Picking) -> TasksPicked:
    model, source, at = model_for(ctx, crow), picking.sources[0], picking.at
    size = min(picking.size, small.PART if model.profile.small else await room_in_chars(model) // 4)
    end, lead_in = _end_of_part(source.text, at, size), min(_LEAD_IN, size // 4)
    values = {
        "words": picking.words,
        "requester": ctx.db.get(TodoList, ctx.job.list).requester.name,
        "name": source.name,
        "opening": source.text[: max(0, min(lead_in, at - lead_in))],
        "before": source.text[max(0, at - lead_in) : at],
        "part": source.text[at:end],
        "goes_on": end < len(source.text),
        "found": _recent(picking.found, size // 2),
    }
    if not source.text[at:end].strip():
        return TasksPicked(job=ctx.job.id, read_to=end, size=size)
    form = Form("picks", "Give every open task in this part.", _PICKS, _read_picks)
    halved = TasksPicked(job=ctx.job.id, read_to=at, size=(end - at) // 2)
    try:
        given = (await run_turn(ctx, Turn(crow, "lists/picking/picking.j2", values, [form], small=small.pick))).move
    except Unusable as error:  # most likely the part held more tasks than one answer has room for
        if halved.size < _LEAST_PART or error.cause == "barred":
            raise
        return halved
    if ctx.shortened:
        if halved.size < _LEAST_PART // 4:
            raise JobError("fault", "The model's window is too small to read it in (model.window).")
        return halved
    shown = Quotable(f"{values['before']}{values['part']}\n{picking.words}")
    picks = [founded for pick in given.picks if (founded := _found_in(shown, pick))]
    settled = [number for number in given.settled if 0 < number <= len(picking.found)]
    unfounded = len(given.picks) - len(picks)
    return TasksPicked(job=ctx.job.id, read_to=end, size=size, picks=picks, settled=settled, unfounded=unfounded)


def _end_of_part(text: str, start: int, size: int) -> int:
    """End at a paragraph if one is near, and otherwise at a line, a sentence or a word."""
    if len(text) <= start + size:
        return len(text)
    for gap in ("\n\n", "\n", ". ", "。", " "):
        if (at := text.rfind(gap, start + size // 2, start + size)) >= 0:
            return at + len(gap)
    return start + size


def _recent(found: tuple[Pick, ...], room: int) -> list[str]:
    lines = []
    for number, pick in reversed(list(enumerate(found, 1))):
        line = f"{number}. {shorten(pick.title, 120)}" + (f" ({pick.owner})" if pick.owner else "")
        if (room := room - len(line)) < 0:
            break
        lines.append(line)
    return lines[::-1]


def _read_picks(given: dict[str, Any]) -> small.Picks:
    rows, settled = given.get("tasks"), given.get("settled")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError("tasks must be a list of objects")
    picks = [
        Pick(
            title=required(row, "task"),
            same_as=row.get("same_as") or 0,
            **{name: optional(row, name) for name in ("quote", "owner", "due")},
        )
        for row in rows
    ]
    return small.Picks(picks, [n for n in settled if isinstance(n, int)] if isinstance(settled, list) else [])


def _found_in(source: Quotable, pick: Pick) -> Pick | None:
    """The pick with the source's own words as its quote. None if it has no words there."""

    def vetted(text: str, length: int) -> str:
        """An address in a task is opened unasked, so it must be one that the source gives."""
        text = shorten(text, length)
        return text if all(is_among(address, source.text) for address in find_openable(text)) else ""

    if not (quote := source.find(pick.quote)):
        return None
    title = vetted(pick.title, _TITLE) or quote
    return Pick(title=title, quote=quote, owner=vetted(pick.owner, 80), due=vetted(pick.due, 80), same_as=pick.same_as)
