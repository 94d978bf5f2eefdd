"""The job in which a crow takes a turn on an item."""

import logging
import re
from dataclasses import replace

from crows.agent import moves
from crows.agent.context import JobContext
from crows.agent.tools import attachments
from crows.agent.tools.actions import Action, recent_record
from crows.agent.tools.files import Content
from crows.agent.tools.tool import ToolError
from crows.agent.tools.toolbox import usable
from crows.domain.flock import roster, trials
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import Step, task_text, trail
from crows.domain.nests import members
from crows.events.moves import Deliver, GiveBack, Move
from crows.events.work import Moved, ResultSaved
from crows.models.forms import Form, one_of
from crows.murders.briefs import SaveResult, WorkTurn
from crows.wording import shorten

log = logging.getLogger(__name__)

_SMALL_FILES, _SMALL_CHARS = 2, 3000
_FILE_NAME = re.compile(r"\w\.(md|txt|csv|json|ya?ml|html|py)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")


async def take_turn(ctx: JobContext, brief: WorkTurn) -> Moved:
    db = ctx.db
    item = db.get(Item, ctx.job.item)
    crow = trials.for_item(db, roster.named(db, brief.crow), item.id)
    steps = trail(db, item)
    last = db.first(Action, "where item = ? order by id desc", item.id) if steps and steps[-1].kind == "tool" else None
    if last and last.state == "failed" and item.tool and ctx.is_small("worker"):  # it would make the result up
        return Moved(job=ctx.job.id, move=GiveBack(reason=f"{last.tool} failed: {shorten(last.output, 300)}"))
    recent = steps[-crow.context.thread_messages :]
    files = attachments.of_list(db, item.list)
    memories = await ctx.roost.recall(item.nest, f"{item.title}\n{item.notes}", crow.context)
    values: dict[str, object] = {
        "memories": memories,
        "item": item,
        "todo": db.get(TodoList, item.list),
        "needed": needed_by(db, item),
        "files": files[-_SMALL_FILES:] if ctx.is_small("worker") else files,
        "file_chars": _SMALL_CHARS,
        # What the person said always holds, however long ago they said it.
        "steps": [step for step in steps if step.kind == "person" or step in recent],
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
    }
    forms = _few_moves(ctx, item, crow, steps) if ctx.is_small("worker") else _all_moves(ctx, item, crow)
    offered = [form.name for form in forms]
    values["must_act"] = "deliver" not in offered
    values["goes_out"] = offered == ["send_mail"]
    prose = "result" if offered == ["deliver"] else None
    move = await ctx.ask("worker", crow, "murders/work.j2", values, forms, prose=prose)
    cut = len(files) > _SMALL_FILES or any(len(file.text) > _SMALL_CHARS for file in files)
    if isinstance(move, Deliver) and ctx.is_small("worker") and cut:
        move = move.model_copy(
            update={"left_for_person": "Check it: a small model reads only the start of attachments."}
        )
    return Moved(job=ctx.job.id, move=move, recalled=[memory.id for memory in memories])


def _all_moves(ctx: JobContext, item: Item, crow: Harness) -> list[Form[Move]]:
    tools = [ctx.toolbox[name] for name in usable(ctx.db, item.nest, crow)]
    forms = [moves.deliver(small=False)]
    forms += [moves.use_tool(tool, small=False) for tool in tools if not (item.helper and tool.effect == "outward")]
    others = [other for other in members.workers(ctx.db, item.nest) if other.name != crow.name]
    if others and not item.helper and crow.is_at_least("fledgling"):
        forms.append(moves.hand_off(others))
    return [*forms, moves.ASK, moves.GIVE_BACK]


def _few_moves(ctx: JobContext, item: Item, crow: Harness, steps: list[Step]) -> list[Form[Move]]:
    """A small model picks badly among many moves and reads each slowly, so it gets those that the item calls for."""
    asked = task_text(ctx.db, item)
    tools = usable(ctx.db, item.nest, crow)
    ran = {action.tool for action in recent_record(ctx.db, item)}
    refused = bool(steps) and steps[-1].kind == "notice"
    tried = {step.who for step in steps if step.kind == "tool"}
    possible = _ADDRESS.search(asked) if item.tool == "send_mail" else item.tool not in tried
    if item.tool in tools and item.tool not in ran and possible and not refused:
        return [moves.use_tool(ctx.toolbox[item.tool], small=True)]
    found = [address for action in recent_record(ctx.db, item) for address in action.found]
    if found and "read_page" in tools and "read_page" not in tried:
        form = moves.use_tool(ctx.toolbox["read_page"], small=True)
        return [replace(form, fields={"url": one_of(found)})]
    if attachments.of_list(ctx.db, item.list):
        tried.add("read_file")  # its prompt shows them
    wanted = [name for name in ("read_file", "write_file") if name in tools and name not in tried]
    files = [moves.use_tool(ctx.toolbox[name], small=True) for name in wanted] if _FILE_NAME.search(asked) else []
    return [*files, moves.deliver(small=True)]


async def save_result(ctx: JobContext, brief: SaveResult) -> ResultSaved:
    """A result that cannot be saved is still posted whole, so that is no failure of its item."""
    item = ctx.db.get(Item, ctx.job.item)
    path = f"results/L{item.list}-{item.number}{item.helper and f'-{item.helper.lower()}'}.md"
    try:
        await ctx.toolbox["write_file"].run(item.nest, Content(path=path, text=brief.text))
    except ToolError as error:
        log.warning("A long result was not saved. %s", error)
        path = ""
    return ResultSaved(job=ctx.job.id, path=path)
