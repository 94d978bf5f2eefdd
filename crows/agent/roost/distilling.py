"""The job that puts a person's correction or praise as a lesson."""

from crows.agent.context import JobContext
from crows.agent.moves import optional
from crows.agent.roost.feedback import Distil, Feedback
from crows.agent.roost.memory import Memory
from crows.agent.small import keep_words
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.events.room import Distilled
from crows.models.forms import Form, field


async def distil(ctx: JobContext, brief: Distil) -> Distilled:
    db = ctx.db
    raw, feedback = db.first(Memory, "where id = ?", brief.memory), db.get(Feedback, brief.landing)
    if raw is None:
        return Distilled(job=ctx.job.id, lesson="")
    note = db.value("select json_extract(note, '$.text') from posts where id = ?", feedback.post)
    values: dict[str, object] = {"raw": raw, "result": db.recall(note or 0)}
    lesson = field("string", 'one sentence of advice for tasks like it, or "" if it could apply to no other')
    form = Form("lesson", "Keep the lesson.", {"lesson": lesson}, lambda given: optional(given, "lesson"))
    turn = Turn(roster.first(db, "triager"), "agent/roost/distil.j2", values, [form], "triage", small=keep_words)
    return Distilled(job=ctx.job.id, lesson=(await run_turn(ctx, turn)).move)
