"""Run an item's checks on what its crow has just handed in, or is about to send."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from crows.agent.asker import zone_of_job
from crows.agent.checks.measuring import Grounds
from crows.agent.checks.running import badness, mended, run_checks
from crows.agent.context import JobContext
from crows.agent.handing_back import files_made
from crows.agent.roost.memory import Memory
from crows.agent.tools import attachments
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, recent_record
from crows.agent.tools.tool import ToolError
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import task_text
from crows.events.checks import Check, Measure
from crows.events.moves import Deliver, UseTool
from crows.murders.sources import record_with_needs

_PROSE = (".docx", ".md", ".txt")


def checks_on(ctx: JobContext, item: Item) -> list[Check]:
    """Those that its crow has the tools to pass. A helper's part has none."""
    held = usable(ctx.db, item.nest, roster.named(ctx.db, item.owner))
    beyond = [] if "run_python" in held else ["figures"] if "write_file" in held else ["figures", "file"]
    return [check for check in item.checks if check.kind not in beyond and not item.helper]


def grounds_of(ctx: JobContext, item: Item, memories: Sequence[Memory]) -> Grounds:
    db, todo = ctx.db, ctx.db.get(TodoList, item.list)
    record, files = record_with_needs(db, item), attachments.of_list(db, item.list)
    given = [task_text(db, item), todo.title, todo.context, todo.requester.name, *(one.text for one in memories)]
    given += [one.text for one in files] + [f"{one.title}\n{one.notes}\n{one.result}" for one in needed_by(db, item)]
    given += map(db.recall, db.column("select title from items where list = ? limit 200", item.list))
    given += [done.output for done in record if done.tool != "write_file"]
    runs = [done.output for done in record if done.tool == "run_python"]
    today = datetime.fromtimestamp(ctx.clock.now(), zone_of_job(ctx)).date()
    made = [file.name for file in files_made(done for done in record if done.item == item.id)]
    has_pictures = any(one.pictures for one in files)
    return Grounds(today, "\n".join(given), "\n".join(runs) if runs else None, made, has_pictures)


async def check_result(
    ctx: JobContext, item: Item, move: Deliver, memories: Sequence[Memory]
) -> tuple[Deliver, tuple[Measure, ...]]:
    """The result, mended where code can, and its measures. Where the work is in a file, they are that file's."""
    if not (checks := checks_on(ctx, item)):
        return move, ()
    grounds, record = grounds_of(ctx, item, memories), recent_record(ctx.db, item)
    sent = [words for done in record if (words := _words_of(ctx, done))]
    work = max([move.result, *await _read_made(ctx, record)], key=len)
    if work is move.result and not sent:
        work = await mended(checks, work, grounds)
        if item.drafts + 1 >= ctx.settings.work.drafts:  # nobody will be asked again, and a blank is better than a lie
            work = await mended([check for check in checks if check.kind == "facts"], work, grounds, boldly=True)
        move = move.model_copy(update={"result": work})
    return move, await _measure(ctx, checks, [work, *sent], grounds)


async def check_calls(
    ctx: JobContext, item: Item, calls: Sequence[UseTool], memories: Sequence[Memory]
) -> tuple[Measure, ...]:
    """Measure what these calls would send. Unless that ends the task, only its facts can be judged yet."""
    texts = [words for call in calls if (words := _words_of(ctx, call))]
    if not texts or not (checks := checks_on(ctx, item)):
        return ()
    ends = not any(call.more_to_do for call in calls)
    checks = [check for check in checks if check.kind == "facts" or (ends and check.kind != "file")]
    return await _measure(ctx, checks, texts, grounds_of(ctx, item, memories))


def _words_of(ctx: JobContext, call: UseTool | Action) -> str:
    tool = ctx.toolbox.get(call.tool)
    return str(json.loads(call.arguments).get(tool.wording, "")) if tool and tool.wording else ""


async def _read_made(ctx: JobContext, record: Sequence[Action]) -> list[str]:
    """The text of each document that was made: as it was written where that is on record, and otherwise read back."""
    texts = []
    makers = {file.path: done for done in record for file in done.files}
    for path, done in makers.items():
        if path.lower().endswith(_PROSE) and done.tool == "write_file":
            texts.append(json.loads(done.arguments)["text"])
        elif path.lower().endswith(_PROSE):
            with suppress(ToolError):
                texts.append((await ctx.files.read(path)).text)
    return texts


async def _measure(
    ctx: JobContext, checks: Sequence[Check], texts: Sequence[str], grounds: Grounds
) -> tuple[Measure, ...]:
    """Every text has to keep to the facts. Nothing says which of them the other checks mean, so the best one counts."""
    facts, rest = [one for one in checks if one.kind == "facts"], [one for one in checks if one.kind != "facts"]
    best = min([await run_checks(rest, text, grounds, ctx.settings.python) for text in texts], key=badness)
    return (*best, *await run_checks(facts, "\n\n".join(texts), grounds, ctx.settings.python))
