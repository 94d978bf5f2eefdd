"""Run an item's checks on what its crow has just handed in, or is about to send."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from crows.agent.asker import local_now
from crows.agent.checks.measuring import Grounds
from crows.agent.checks.running import badness, mended, run_checks
from crows.agent.context import JobContext
from crows.agent.handing_back import files_made
from crows.agent.roost.memory import Memory
from crows.agent.tools import attachments
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, recent_record
from crows.agent.tools.mail import SendMail
from crows.agent.tools.tool import ToolError
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import task_text, trail
from crows.events.checks import Check, Measure
from crows.events.moves import Deliver, UseTool
from crows.murders.sources import record_with_needs

_PROSE = (".docx", ".md", ".txt")
_CHECK_SECONDS = 5


def checks_on(ctx: JobContext, item: Item) -> list[Check]:
    """An item's checks that its crow has the tools to pass. A helper's part has none."""
    if not item.checks or item.helper:
        return []
    held = usable(ctx.db, item.nest, roster.named(ctx.db, item.owner))
    beyond = [] if "run_python" in held else ["figures"] if "write_file" in held else ["figures", "file"]
    return [check for check in item.checks if check.kind not in beyond]


def grounds_of(ctx: JobContext, item: Item, memories: Sequence[Memory]) -> Grounds:
    db, todo = ctx.db, ctx.db.get(TodoList, item.list)
    record, files = record_with_needs(db, item), attachments.of_list(db, item.list)
    given = [task_text(db, item), todo.title, todo.context, todo.requester.name, *(one.text for one in memories)]
    steps = pairwise(trail(db, item))  # "Shall we say 7 pm?" is a source once a person has answered it
    given += [asked.text for asked, then in steps if (asked.kind, then.kind) == ("question", "person")]
    given += [one.text for one in files] + [f"{one.title}\n{one.notes}\n{one.result}" for one in needed_by(db, item)]
    given += map(db.recall, db.column("select title from items where list = ? limit 200", item.list))
    given += [done.output for done in record if done.tool != "write_file"]
    runs = [done.output for done in record if done.tool == "run_python"]
    today = local_now(ctx).date()
    made = [file.name for file in files_made(done for done in record if done.item == item.id)]
    has_pictures = any(one.pictures for one in files)
    return Grounds(today, "\n".join(given), "\n".join(runs) if runs else None, made, has_pictures)


async def check_result(
    ctx: JobContext, item: Item, move: Deliver, memories: Sequence[Memory], *, mends: bool = True
) -> tuple[Deliver, tuple[Measure, ...]]:
    """Mend a result where code can, and measure it. Where the work is in a file or a mail, that is measured."""
    if not (checks := checks_on(ctx, item)):
        return move, ()
    grounds, record = grounds_of(ctx, item, memories), recent_record(ctx.db, item)
    sent, documents = _words_of(ctx, record), await _read_made(ctx, record)
    longest = max(documents, key=len, default="")
    # The post may repeat a document, and add a line of its own.
    works = [longest] if longest and 2 * len(longest) >= len(move.result) else []
    if mends and not works and not sent:
        work = await mended(checks, move.result, grounds)
        if item.drafts + 1 >= ctx.settings.work.drafts:  # nobody will be asked again, and a blank is better than a lie
            work = await mended([check for check in checks if check.kind == "facts"], work, grounds, boldly=True)
        move = move.model_copy(update={"result": work})
    if not works and all(len(move.result) > len(words) for words in sent):  # or it only tells of what was sent
        works = [move.result]
    all_said = [move.result, *documents, *sent, *_subjects_of(record)]
    return move, await _measure(ctx, checks, [*works, *sent], all_said, grounds)


async def check_calls(
    ctx: JobContext, item: Item, calls: Sequence[UseTool | Action], memories: Sequence[Memory]
) -> tuple[Measure, ...]:
    """Measure what these calls would send. Unless that ends the task, only its facts can be judged yet."""
    if not calls or not (checks := checks_on(ctx, item)):
        return ()
    record = recent_record(ctx.db, item)
    texts, sent = _words_of(ctx, calls), _words_of(ctx, record)
    if not texts and not sent:
        return ()
    documents, ends = await _read_made(ctx, record), bool(texts) and not calls[-1].more_to_do
    not_yet = ["file"] * any(ctx.toolbox[call.tool].effect == "files" for call in calls)
    checks = [check for check in checks if check.kind == "facts" or (ends and check.kind not in not_yet)]
    works = [*texts, *sorted(documents, key=len)[-1:]] or sent
    all_said = [*texts, *sent, *documents, *_subjects_of([*record, *calls])]
    return await _measure(ctx, checks, works, all_said, grounds_of(ctx, item, memories))


def _words_of(ctx: JobContext, calls: Sequence[UseTool | Action]) -> list[str]:
    """What each call says to other people, if it says anything."""
    worded = [(call, tool.wording) for call in calls if (tool := ctx.toolbox.get(call.tool)) and tool.wording]
    return [str(words) for call, name in worded if (words := json.loads(call.arguments).get(name))]


def _subjects_of(calls: Sequence[UseTool | Action]) -> list[str]:
    return [json.loads(call.arguments)["subject"] for call in calls if call.tool == SendMail.name]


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
    ctx: JobContext, checks: Sequence[Check], works: Sequence[str], all_said: Sequence[str], grounds: Grounds
) -> tuple[Measure, ...]:
    """Run `facts` on all that is said, and the other checks on each work, of which the best counts."""
    facts, rest = [one for one in checks if one.kind == "facts"], [one for one in checks if one.kind != "facts"]
    limits = ctx.settings.python.model_copy(update={"seconds": min(ctx.settings.python.seconds, _CHECK_SECONDS)})
    best = min([await run_checks(rest, work, grounds, limits) for work in works], key=badness)
    measures = (*best, *await run_checks(facts, "\n\n".join(dict.fromkeys(all_said)), grounds, limits))
    return tuple(one if one.passed or any(map(str.isalnum, one.found)) else _with_a_cause(one) for one in measures)


def _with_a_cause(failed: Measure) -> Measure:
    """Give a reason to a failure that has none. A model's Python may fail a draft without saying why."""
    return failed.model_copy(update={"found": f'it does not meet "{failed.what}"'})
