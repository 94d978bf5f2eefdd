"""`find_work` and `open_work`: this nest's earlier lists, results and answers."""

import asyncio
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from crows.agent.asker import zone_of_job
from crows.agent.context import JobContext
from crows.agent.past_work import Entry, Work, find_ref, newest_entries, read_work
from crows.agent.ranking import passages, rank
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.engine.loop import open_reader
from crows.engine.rows import Job
from crows.wording import shorten

_MOST_HITS, _FEWEST_HITS = 12, 3
_HIT_CHARS = 380  # about what one takes
_SNIPPET = 200


class Query(BaseModel):
    query: str = Field(default="", description='a few words, or "" for the newest')


class Ref(BaseModel):
    ref: str = Field(min_length=1, description="such as L3#2, L3 or C41")
    page: PageNumber = 1


class FindWork(Tool[Query]):
    name = "find_work"
    description = "Search the flock's earlier lists, results and answers in this nest."
    effect = "read"
    arguments = Query

    def show(self, arguments: Query) -> str:
        return f"Search earlier work for: {arguments.query}" if arguments.query else "List the newest work"

    async def run(self, ctx: JobContext, arguments: Query) -> Output:
        most = max(_FEWEST_HITS, min(_MOST_HITS, await page_size(ctx) // _HIT_CHARS))
        database = ctx.loop.home / "crows.db"
        return Output(await asyncio.to_thread(search, database, ctx.job, arguments.query, most, zone_of_job(ctx)))


def search(database: Path, job: Job, query: str, most: int, zone: ZoneInfo) -> str:
    """The best matches, and the newest work after them: a description in other words still matches on "the"."""
    with closing((db := open_reader(database)).connection):
        db.rows("begin")  # one view throughout, whatever is forgotten meanwhile
        entries, whole = newest_entries(db, job.nest)
        entries = [entry for entry in entries if (entry.kind, entry.id) != ("item", job.item)]
        best = [entries[at] for at in rank(query, [entry.words for entry in entries])[: most * 2 // 3]]
        others = sorted((entry for entry in entries if entry not in best), key=lambda entry: _is_at_hand(entry, job))
        groups = {
            "Best matches:": best,
            "Newest:" if best or not query.strip() else "Nothing has those words. Newest:": others[: most - len(best)],
        }
        parts = [
            "\n".join([heading, *(_hit(read_work(db, entry.kind, entry.id), query, zone) for entry in group)])
            for heading, group in groups.items()
            if group
        ]
    if not parts:
        return "There is no earlier work in this nest."
    bound = "" if whole else f" Only the newest {len(entries):,} were searched, but it opens older ones too."
    return "\n\n".join([*parts, f"open_work gives one in full.{bound}"])


def _is_at_hand(entry: Entry, job: Job) -> bool:
    """Whether it is of the caller's own list or conversation, which would otherwise crowd out all that is older."""
    return entry.list == job.list if job.item else entry.kind == "line" and entry.thread == job.thread


def _heading(work: Work, zone: ZoneInfo) -> str:
    day = datetime.fromtimestamp(work.at, zone)
    who = [work.crow and f"by {work.crow}", work.asker and f"for {work.asker}"]
    facts = [work.ref, shorten(work.title, 100), " ".join(filter(None, who)), work.state]
    return " · ".join(filter(None, [*facts, f"{day:%A} {day.day} {day:%B %Y, %H:%M}"]))


def _hit(work: Work, query: str, zone: ZoneInfo) -> str:
    snippet = shorten(passages(work.result or work.task, query, _SNIPPET), _SNIPPET)
    files = f"Files: {shorten(', '.join(work.files), _SNIPPET)}" if work.files else ""
    return "\n  ".join(filter(None, [_heading(work, zone), files, "" if snippet == work.title else snippet]))


class OpenWork(Tool[Ref]):
    name = "open_work"
    description = "Read an earlier list, result or answer in full."
    effect = "read"
    arguments = Ref

    def show(self, arguments: Ref) -> str:
        return f"Open {arguments.ref}, page {arguments.page}"

    async def run(self, ctx: JobContext, arguments: Ref) -> Output:
        size = await page_size(ctx)
        found = find_ref(ctx.db, ctx.job.nest, arguments.ref)
        if found is None:
            raise ToolError(f"This nest has no {shorten(arguments.ref, 40)}. find_work gives refs, such as L3#2.")
        if found == ("item", ctx.job.item):
            raise ToolError(f"{arguments.ref} is the item that you are working on.")
        work = read_work(ctx.db, *found)
        sections = {
            "Files made": "\n".join(work.files),
            "Attached": "\n".join(work.attached),
            "Task": work.task,
            "Said about it": "\n".join(work.said),
            "Items" if found[0] == "list" else "Result": work.result or "(none)",
        }
        text = [_heading(work, zone_of_job(ctx)), *(f"{name}:\n{body}" for name, body in sections.items() if body)]
        return Output(page_of("\n\n".join(text), arguments.page, size))
