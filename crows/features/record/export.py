"""A list and its results as a file."""

import json
from collections import defaultdict
from typing import Any, ClassVar, Literal, cast

from crows.agent.context import JobContext
from crows.documents.making.delimited import ENCODING, as_csv
from crows.domain.items.item import ACTIVE, PARKED, TodoList, items_of, tally
from crows.domain.nests.nest import TERMINAL, Nest
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import usage_of_list
from crows.engine.rows import Brief, Job, Lane, PostRow, Thread
from crows.engine.runner import JobError
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.people import Place
from crows.features.record.events import Uploaded
from crows.markdown import fence
from crows.murders.evidence import all_measures
from crows.port import Platform, TryLater, Undeliverable

Format = Literal["md", "csv", "json"]
FORMATS: dict[str, Format] = {"markdown": "md", "md": "md", "csv": "csv", "json": "json"}

_COLUMNS = ("number", "title", "notes", "state", "owner", "reviewer", "result", "reason")
_FITS_A_POST = 6000


def as_markdown(db: Db, todo: int) -> str:
    """Every outcome in one document, for a file or a pipe. Empty if no item has one."""
    items = [item for item in items_of(db, todo) if item.state not in ACTIVE and item.block not in PARKED]
    files, parts = _files_by_item(db, todo), []
    for item in items:
        saved = "\n".join(f"File: {link}" for link in files[item.id])
        parts += [f"## #{item.number} {item.title} ({item.state})", item.result, item.reason, saved]
    return "\n\n".join(filter(None, parts))


def _files_by_item(db: Db, todo: int) -> defaultdict[int, list[str]]:
    """Where each item's files are: paths in the terminal, and web links in a chat. Of one name, only the newest."""
    clause = "where file is not null and link != '' and item in (select id from items where list = ?) order by id"
    newest = {(post.item, post.file.name): post.link for post in db.all(PostRow, clause, todo) if post.file}
    files = defaultdict(list)
    for (item, _), link in newest.items():
        files[item or 0].append(link)
    return files


def as_json(db: Db, todo: int) -> dict[str, Any]:
    """A list in the shape that `--json` prints. Scripts depend on it."""
    usage, files = usage_of_list(db, todo), _files_by_item(db, todo)
    return {
        "list": todo,
        "items": [
            {
                "number": item.number,
                "title": item.title,
                "state": item.state,
                "owner": item.owner or None,
                "reviewer": item.reviewer or None,
                "result": item.result or None,
                "reason": item.reason or None,
                "files": files[item.id],
                "checks": [{"what": one.what, "passed": one.passed} for one in all_measures(db, item) if item.result],
            }
            for item in items_of(db, todo)
        ],
        "usage": {"calls": usage.calls, "input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
    }


def export(db: Db, todo: int, kind: Format) -> str:
    items = items_of(db, todo)
    if kind == "json":
        whole = as_json(db, todo)
        whole["items"] = [row | {"notes": item.notes} for row, item in zip(whole["items"], items, strict=True)]
        return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
    if kind == "csv":
        return as_csv([_COLUMNS, *([getattr(item, name) for name in _COLUMNS] for item in items)])
    files, parts = _files_by_item(db, todo), [f"# List {db.get(TodoList, todo).label}", tally(items)]
    for item in items:
        crows = [item.state, item.result and item.owner, item.reviewer and f"checked by {item.reviewer}"]
        parts += [f"## #{item.number} {item.title}", item.notes, f"*{' · '.join(filter(None, crows))}*"]
        parts += [item.result, item.reason, "\n".join(f"File: {link}" for link in files[item.id])]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_file(text: str, kind: Format) -> bytes:
    return text.encode(ENCODING if kind == "csv" else "utf-8")


class SendExport(Brief, kind="SendExport"):
    lane: ClassVar[Lane] = "tool"

    list: int
    kind: Format


def post_export(tx: Tx, todo: TodoList, kind: Format, thread: int | None) -> None:
    if tx.get(Nest, todo.nest).platform == TERMINAL:
        announce(tx, todo.nest, fence(export(tx, todo.id, kind).strip()), thread=thread)
    else:
        tx.queue(SendExport(list=todo.id, kind=kind), todo.nest, list=todo.id, thread=thread, rank=0, once=True)


async def send_export(ctx: JobContext, brief: SendExport) -> Uploaded:
    db, job = ctx.db, ctx.job
    nest, thread = db.get(Nest, job.nest), db.first(Thread, "where id = ?", job.thread)
    place = Place(platform=nest.platform, channel=nest.channel, thread=thread.message if thread else None)
    data = as_file(export(db, brief.list, brief.kind), brief.kind)
    try:
        await cast(Platform, ctx.adapters[nest.platform]).upload(place, f"L{brief.list}.{brief.kind}", data)
    except (Undeliverable, TryLater) as error:
        raise JobError("fault", str(error)) from None
    return Uploaded(job=job.id)


def explain_no_file(tx: Tx, event: JobFailed) -> None:
    job, brief = tx.get(Job, event.job), tx.brief(event.job, SendExport)
    text = export(tx, brief.list, brief.kind).strip()
    shell = f"An owner can run `crows export L{brief.list} --format {brief.kind}`."
    instead = f"Here it is as text:\n{fence(text)}" if len(text) <= _FITS_A_POST else shell
    announce(tx, job.nest, f"The file could not be attached: {event.reason.rstrip('.')}. {instead}", thread=job.thread)
