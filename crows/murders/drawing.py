"""Draw an item's checks from its task, in a call of their own. Those of most items come with triage."""

from typing import Any

from crows.agent.checks.drawing import CHECKS, read_checks
from crows.agent.context import JobContext, Unusable
from crows.agent.deeds import ASKED_DEEDS, join_readings, read_deeds
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import task_text, trail
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.work import ChecksDrawn
from crows.models.forms import Form
from crows.murders import small
from crows.murders.briefs import DrawChecks
from crows.murders.claim import proceed


async def draw_checks(ctx: JobContext, brief: DrawChecks) -> ChecksDrawn:
    db, item, triager = ctx.db, ctx.db.get(Item, ctx.job.item), roster.first(ctx.db, "triager")
    todo, memories = db.get(TodoList, item.list), await ctx.roost.facts(item.nest, item.title, triager.context)
    demands = "\n".join([task_text(db, item), todo.title, todo.context, *(memory.text for memory in memories)])

    def read(given: dict[str, Any]) -> ChecksDrawn:
        deeds = read_deeds(given["deeds"]) if "deeds" in given else None
        return ChecksDrawn(job=ctx.job.id, checks=read_checks(given.get("checks"), demands), deeds=deeds)

    form = Form("checks", "Give the checks.", {"deeds": ASKED_DEEDS, "checks": CHECKS}, read)
    steps = [step for step in trail(db, item) if step.kind in ("person", "question")]
    values = {"item": item, "todo": todo, "memories": memories, "steps": steps}
    try:
        return (
            await run_turn(ctx, Turn(triager, "murders/drawing.j2", values, [form], "triage", small=small.draw))
        ).move
    except Unusable:  # the work goes on, and its tick will say that it was only read
        return ChecksDrawn(job=ctx.job.id, checks=())


def take_checks(tx: Tx, event: ChecksDrawn) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    # Only a person can take back a deed that triage saw.
    may_drop = event.deeds is not None and any(step.kind == "person" for step in trail(tx, item))
    deeds = join_readings(() if may_drop else item.deeds, event.deeds or ())
    tx.update(item, checks=event.checks, checks_due=False, best=None, deeds=deeds)
    proceed(tx, item)
