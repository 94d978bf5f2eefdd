"""How a small model works and reviews an item."""

import re
from dataclasses import replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.moves import DELIVER, optional, required
from crows.agent.small import without_options
from crows.agent.tools import attachments
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, recent_record
from crows.agent.turn import Example, Turn, TurnResult, run_turn
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item
from crows.domain.items.trail import Step, task_text, trail
from crows.events.moves import Deliver, GiveBack, Move
from crows.events.work import Reviewed
from crows.models.forms import Form, field, one_of
from crows.wording import shorten

_FILE_NAME = re.compile(r"\w\.(md|txt|csv|json|ya?ml|html|py)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
# Asked for a verdict, a small model finds something to add to everything. Asked which fault it sees, it does not.
_FAULTS = {
    "off_topic": "It is about something other than the task.",
    "not_done": "It talks about the task instead of doing it.",
    "too_few": "It has fewer parts than the task asks for.",
}
_EXAMPLES: list[Example] = [
    (f"Task: {task}\nWork:\n{work}", {"finding": finding, "fix": fix})
    for task, work, finding, fix in (
        ("Write a toast for Mia's promotion", "To Mia, who earned every bit of this. Cheers!", "good", ""),
        ("Give three tips for sleep", "Keep the room dark.", "too_few", "It has one tip. Add two more."),
        ("Draft a notice about the lift repair", "The lift is closed on [date]. Please use the stairs.", "good", ""),
        ("Plan a study week", "Sure, I can make a plan for you.", "not_done", "Write the plan itself."),
        ("Describe our new lamp", "Preheat the oven and mix the flour.", "off_topic", "That is a recipe."),
        ("List what to take on a hike", "- Boots\n- Map\n- Water", "good", ""),
    )
]


async def work(ctx: JobContext, turn: Turn[Move]) -> TurnResult[Move]:
    item, files = turn.values["item"], turn.values["files"]
    steps, last = trail(ctx.db, item), ctx.db.first(Action, "where item = ? order by id desc", item.id)
    if steps and steps[-1].kind == "tool" and last and last.state == "failed" and item.tool:
        return TurnResult(
            GiveBack(reason=f"{last.tool} failed: {shorten(last.output, 300)}")
        )  # it would make the result up
    forms = _few_moves(ctx, item, turn.crow, steps)
    offered = [form.name for form in forms]
    values = {"offered": offered}
    move, *_ = await run_turn(
        ctx, turn.but(values, moves=forms, most_calls=1, prose="result" if offered == ["deliver"] else None)
    )
    if isinstance(move, Deliver) and any(len(one.text) < len(one.file.text) for one in files):
        move = Deliver(
            result=move.result, left_for_person="Check it: a small model reads only the start of attachments."
        )
    return TurnResult(move)


def _few_moves(ctx: JobContext, item: Item, crow: Harness, steps: list[Step]) -> list[Form[Move]]:
    """Only the moves that the item calls for, since a small model picks badly among many and reads each slowly."""
    asked = task_text(ctx.db, item)
    tools = usable(ctx.db, item.nest, crow)
    ran = {action.tool for action in recent_record(ctx.db, item)}
    refused = bool(steps) and steps[-1].kind == "notice"
    tried = {step.who for step in steps if step.kind == "tool"}
    possible = _ADDRESS.search(asked) if item.tool == "send_mail" else item.tool not in tried
    if item.tool in tools and item.tool not in ran and possible and not refused:
        return [without_options(ctx, ctx.toolbox[item.tool])]
    found = [address for action in recent_record(ctx.db, item) for address in action.found]
    if found and "read_page" in tools and "read_page" not in tried:
        form = without_options(ctx, ctx.toolbox["read_page"])
        return [replace(form, fields={"url": one_of(found)})]
    if attachments.of_list(ctx.db, item.list):
        tried.add("read_file")  # its prompt shows them
    wanted = [name for name in ("read_file", "write_file") if name in tools and name not in tried]
    files = [without_options(ctx, ctx.toolbox[name]) for name in wanted] if _FILE_NAME.search(asked) else []
    return [*files, replace(DELIVER, fields={"result": DELIVER.fields["result"]})]


async def review(ctx: JobContext, turn: Turn[Reviewed]) -> TurnResult[Reviewed]:
    def read(given: dict[str, Any]) -> Reviewed:
        finding = required(given, "finding")
        if finding != "good" and finding not in _FAULTS:
            raise ValueError(f"finding must be good, {', '.join(_FAULTS)}")
        feedback = f"{_FAULTS.get(finding)} {optional(given, 'fix')}".strip()
        return turn.moves[0].read({"verdict": "ready" if finding == "good" else "needs_changes", "feedback": feedback})

    form = Form("finding", "", {"finding": one_of(["good", *_FAULTS]), "fix": field("string")}, read)
    return await run_turn(ctx, turn.but(moves=[form], examples=_EXAMPLES))
