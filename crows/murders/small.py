"""How a small model works and reviews an item."""

import re
from dataclasses import replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.moves import DELIVER, optional, required
from crows.agent.narrow.request import TOOLS, Request
from crows.agent.narrow.steps import answer, gather, prompt_values
from crows.agent.small import without_options
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, recent_record
from crows.agent.tools.links import find_addresses
from crows.agent.turn import Example, Turn, TurnResult, run_turn
from crows.domain.items.item import Item
from crows.domain.items.trail import task_text
from crows.events.moves import GiveBack, Move
from crows.events.work import Reviewed
from crows.models.forms import Form, field, one_of
from crows.wording import shorten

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
    item = turn.values["item"]
    request = Request.of(ctx.db, turn, item, task_text(ctx.db, item))
    steps, last = request.steps, ctx.db.first(Action, "where item = ? order by id desc", item.id)
    if steps and steps[-1].kind == "tool" and last and last.state == "failed" and last.tool not in TOOLS:
        # It would make the result up.
        return TurnResult(GiveBack(reason=f"{last.tool} failed: {shorten(last.output, 300)}"))
    addresses = find_addresses(request.words) if item.tool in ("", "read_page") else []
    if move := await gather(ctx, request, item.tool, addresses):
        return TurnResult(move)
    if form := _tool_to_fill_in(ctx, item, request):
        values = (await prompt_values(ctx, request)).values | {"offered": [form.name]}
        return TurnResult((await run_turn(ctx, turn.but(values, moves=[form], most_calls=1, prose=None))).move)
    deliver = replace(DELIVER, fields={"result": DELIVER.fields["result"]})
    return await answer(ctx, request, turn.but({"offered": ["deliver"]}, moves=[deliver]))


def _tool_to_fill_in(ctx: JobContext, item: Item, request: Request) -> Form[Move] | None:
    """The one tool that the item calls for next, since a small model picks badly among many and reads each slowly."""
    tools, record = usable(ctx.db, item.nest, request.turn.crow), recent_record(ctx.db, item)
    refused = bool(request.steps) and request.steps[-1].kind == "notice"
    tried = {step.who for step in request.steps if step.kind == "tool"}
    possible = _ADDRESS.search(request.words) if item.tool == "send_mail" else item.tool not in tried
    if item.tool in tools and item.tool not in (*TOOLS, *(done.tool for done in record)) and possible and not refused:
        return without_options(ctx, ctx.toolbox[item.tool])
    found = [address for done in record if done.tool not in TOOLS for address in done.found]
    if found and "read_page" in tools and "read_page" not in tried:
        return replace(without_options(ctx, ctx.toolbox["read_page"]), fields={"url": one_of(found)})
    return None


async def review(ctx: JobContext, turn: Turn[Reviewed]) -> TurnResult[Reviewed]:
    def read(given: dict[str, Any]) -> Reviewed:
        finding = required(given, "finding")
        if finding != "good" and finding not in _FAULTS:
            raise ValueError(f"finding must be good, {', '.join(_FAULTS)}")
        feedback = f"{_FAULTS.get(finding)} {optional(given, 'fix')}".strip()
        return turn.moves[0].read({"verdict": "ready" if finding == "good" else "needs_changes", "feedback": feedback})

    form = Form("finding", "", {"finding": one_of(["good", *_FAULTS]), "fix": field("string")}, read)
    return await run_turn(ctx, turn.but(moves=[form], examples=_EXAMPLES))
