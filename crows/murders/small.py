"""How a small model works and reviews an item."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from crows.agent.checks.measuring import bounds
from crows.agent.checks.numbers import show
from crows.agent.checks.small import aim_for, draw_rows
from crows.agent.context import JobContext
from crows.agent.moves import DELIVER, optional, required
from crows.agent.narrow.fitting import fit
from crows.agent.narrow.polishing import polish
from crows.agent.narrow.request import TOOLS, Request
from crows.agent.narrow.steps import answer, computed, gather, hand_in, prompt_values
from crows.agent.narrow.sums import TO_CHECK, figure_of, is_sum, work_out, write_program
from crows.agent.small import without_options
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, recent_record, reviewers_record
from crows.agent.tools.links import find_addresses
from crows.agent.turn import Example, Turn, TurnResult, at_temperature, run_turn
from crows.domain.items.item import Item
from crows.domain.items.trail import task_text
from crows.events.checks import Measure
from crows.events.moves import Deliver, GiveBack, Move, UseTool
from crows.events.work import ChecksDrawn, Reviewed
from crows.models.forms import Form, field, one_of
from crows.murders.checking import grounds_of
from crows.wording import join, shorten

_MOST_FACTS, _LONGEST, _AFRESH, _READ = 3, 500, 0.8, 600
MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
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
    steps, last = request.steps, ctx.db.first(Action, "where item = ? and not checking order by id desc", item.id)
    if steps and steps[-1].kind == "tool" and last and last.state == "failed" and last.tool not in TOOLS:
        # It would make the result up.
        return TurnResult(GiveBack(reason=f"{last.tool} failed: {shorten(last.output, 300)}"))
    addresses = find_addresses(request.words) if item.tool in ("", "read_page") else []
    if step := await gather(ctx, request, item.tool, addresses):
        return TurnResult(step)
    if form := _tool_to_fill_in(ctx, item, request):
        values = (await prompt_values(ctx, request)).values | {"offered": [form.name]}
        values["demands"] = [aim_for(check) for check in turn.values["checks"] if check.kind != "facts"]
        return TurnResult((await run_turn(ctx, turn.but(values, moves=[form], most_calls=1, prose=None))).move)
    deliver = replace(DELIVER, fields={"result": DELIVER.fields["result"]})
    writing = turn.but({"offered": ["deliver"]}, moves=[deliver])
    if item.needs_figures and (move := await _figure(ctx, request, item)):
        return TurnResult(move)
    return await (_write_to_checks if turn.values["checks"] else answer)(ctx, request, writing)


async def _figure(ctx: JobContext, request: Request, item: Item) -> Move | None:
    """The next step of a word problem. None where a table gave the figures, or where no program runs."""
    if computed(request) and not is_sum(request.for_this_draft("run_python")[-1]):
        return None
    move = await work_out(ctx, request, reviewers_record(ctx.db, item))
    if isinstance(move, Deliver):
        return await hand_in(ctx, request, move.result)
    if move is None and item.best:  # further prose would fail the check again
        return Deliver(result=item.result)
    return move


async def _write_to_checks(ctx: JobContext, request: Request, writing: Turn[Move]) -> TurnResult[Move]:
    turn, steps = request.turn, request.steps
    item, checks = turn.values["item"], turn.values["checks"]
    least = max((bounds(check)[0] for check in checks if check.kind == "words"), default=0)
    writing = writing.but({"demands": list(map(aim_for, checks))}, max_tokens=round(_LONGEST + 2 * least) * bool(least))
    if item.best and steps[-1].kind == "feedback" and not any(step.kind == "person" for step in steps):
        # Shown its draft, it would copy it. A fresh one is as cheap, and may pass.
        request = replace(request, turn=turn.but({"steps": steps[-1:]}))
        writing = writing.but({"draft": ""}, crow=at_temperature(turn.crow, _AFRESH))
    grounds = grounds_of(ctx, item, turn.values["memories"])
    return await answer(ctx, request, writing, partial(polish, ctx, turn.crow, checks, grounds))


def _tool_to_fill_in(ctx: JobContext, item: Item, request: Request) -> Form[Move] | None:
    """The one tool that the item calls for next, since a small model picks badly among many and reads each slowly."""
    tools, record = usable(ctx.db, item.nest, request.turn.crow), recent_record(ctx.db, item)
    refused = bool(request.steps) and request.steps[-1].kind == "notice"
    tried = {step.who for step in request.steps if step.kind == "tool"}
    possible = MAIL_ADDRESS.search(request.words) if item.tool == "send_mail" else item.tool not in tried
    if item.tool in tools and item.tool not in (*TOOLS, *(done.tool for done in record)) and possible and not refused:
        return without_options(ctx, ctx.toolbox[item.tool])
    found = [address for done in record if done.tool not in TOOLS for address in done.found]
    if found and "read_page" in tools and "read_page" not in tried:
        return replace(without_options(ctx, ctx.toolbox["read_page"]), fields={"url": one_of(found)})
    return None


async def review(ctx: JobContext, turn: Turn[Reviewed | UseTool]) -> TurnResult[Reviewed | UseTool]:
    def read(given: dict[str, Any]) -> Reviewed | UseTool:
        finding = required(given, "finding")
        if finding != "good" and finding not in _FAULTS:
            raise ValueError(f"finding must be good, {', '.join(_FAULTS)}")
        if finding == "too_few" and skimmed:
            finding = "good"
        # Where it has mistaken one of its examples for the task, its own words would send the author after that.
        fix = "Do the task as it is written." if finding == "off_topic" else optional(given, "fix")
        feedback = f"{_FAULTS.get(finding)} {fix}".strip()
        return turn.moves[0].read({"verdict": "ready" if finding == "good" else "needs_changes", "feedback": feedback})

    form = Form("finding", "", {"finding": one_of(["good", *_FAULTS]), "fix": field("string")}, read)
    item, is_result = turn.values.get("item"), turn.template == "murders/review.j2" and not turn.values["action"]
    if is_result and item and any(map(is_sum, recent_record(ctx.db, item))):
        return TurnResult(await _recompute(ctx, turn, item))
    # The opening shows each fault that it can find. Code has counted the rest, and reading it would take a minute.
    skimmed = bool(is_result and item and len(item.result) > _READ)
    move = (await run_turn(ctx, turn.but({"most": _READ}, moves=[form], examples=_EXAMPLES))).move
    return TurnResult(move.model_copy(update={"skimmed": skimmed}))


async def _recompute(ctx: JobContext, turn: Turn[Reviewed | UseTool], item: Item) -> Reviewed | UseTool:
    """Work the figure out blind, in one way and then in another, until one agrees with the author's."""
    request = Request.of(ctx.db, turn.but({"skills": ()}), item, task_text(ctx.db, item))
    tried, figure = reviewers_record(ctx.db, item), figure_of(item.result)
    own = list(dict.fromkeys(one for run in tried if is_sum(run) and (one := figure_of(run.output)) is not None))
    if figure in own:
        return turn.moves[0].read({"verdict": "ready"})
    sources = (await fit(ctx, request)).values["sources"]
    for way in TO_CHECK[len(tried) :] if request.can_use("run_python") else ():
        if code := await write_program(ctx, turn.but({"sources": sources}), request.words, way):
            return request.call("run_python", code=code)
    found = (
        f"worked out again, it comes to {join(list(map(show, own)), 'or')}"
        if own
        else "it could not be worked out again"
    )
    if own and not item.failed_reviews and ctx.settings.work.reviews > 1:
        return turn.moves[0].read({"verdict": "needs_changes", "feedback": f"{found.capitalize()}."})
    doubt = Measure(what="the same figure when it is worked out again", passed=False, found=found, miss=1)
    return turn.moves[0].read({"verdict": "ready"}).model_copy(update={"judged": (doubt,)})


async def draw(ctx: JobContext, turn: Turn[ChecksDrawn]) -> TurnResult[ChecksDrawn]:
    """Draw an item's checks. Triage has said whether it is a message, or a word problem, which needs only `figures`."""
    item = turn.values["item"]
    rows: list[dict[str, Any]] = [{"kind": "figures"}]
    if not item.needs_figures:
        words = [task_text(ctx.db, item), *(memory.text for memory in turn.values["memories"][-_MOST_FACTS:])]
        # The newest words come first, since the first rule of a kind stands.
        said = [step.text for step in reversed(turn.values["steps"]) if step.kind == "person"]
        rows = await draw_rows(ctx, turn.crow, "\n".join([*said, *words]))
        rows += [{"kind": "facts"}] * ("send" in item.deeds or item.tool == "send_mail")
    return TurnResult(turn.moves[0].read({"checks": rows}))
