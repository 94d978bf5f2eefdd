"""The jobs of a debate: its plan, a speech, the scorecard and the report."""

from contextlib import suppress
from typing import Any

from crows.agent.context import JobContext
from crows.agent.conversation import conversation_in
from crows.agent.moves import optional, required
from crows.agent.showing import show_files
from crows.agent.small import first_sentences
from crows.agent.turn import Redraft, Turn, model_for, run_turn
from crows.agent.vetting import judge_for
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.engine.runner import JobError
from crows.events.room import Draft
from crows.features.debates import small
from crows.features.debates.debate import AGREED, Debate, DebateTurn, PlanDebate, Speech, turns_of
from crows.features.debates.events import Debated, DebatePlanned
from crows.models.forms import Form, field, one_of, record
from crows.settings import Role

_SHARE = 0.25


async def plan(ctx: JobContext, brief: PlanDebate) -> DebatePlanned:
    debate, crows = ctx.db.get(Debate, brief.debate), workers(ctx.db, ctx.job.nest)
    names = [crow.name for crow in crows]
    side = record({"crow": one_of(names), "stance": field("string", "a few words")})
    fields = {
        "question": field("string"),
        "sides": field("array", "in speaking order", items=side, minItems=2, maxItems=4),
    }

    def read(given: dict[str, Any]) -> DebatePlanned:
        return DebatePlanned(job=ctx.job.id, question=required(given, "question"), sides=given.get("sides", ()))

    form, moderator = Form("plan", "Set the debate up.", fields, read), roster.first(ctx.db, "assistant")
    values = {"debate": debate, "crows": crows, **await _background(ctx, debate, moderator)}
    return (await run_turn(ctx, Turn(moderator, "features/debates/plan.j2", values, [form], small=small.plan))).move


async def speak(ctx: JobContext, brief: DebateTurn) -> Debated:
    speech = ctx.db.get(Speech, brief.turn)
    debate, crow = ctx.db.get(Debate, speech.debate), roster.named(ctx.db, speech.crow)
    heard = [] if speech.round == 1 else [one for one in turns_of(ctx.db, debate) if one.state == "posted"]
    if speech.phase in ("round", "final"):  # a speaker needs only what it is answering
        heard = heard[-2 * len(debate.sides) :]
    stances = {side.crow: side.stance for side in debate.sides}
    values = {"debate": debate, "turn": speech, "heard": heard, "stances": stances, "nudged": brief.nudged}
    values |= await _background(ctx, debate, crow)

    async def keeps_stance(text: str) -> Draft | None:
        """Check a speech against its stance before it is posted: a debate is never quiet enough for the heartbeat."""
        with suppress(JobError):
            if text and await judge_for(ctx, crow).has_left_role(f'to argue "{stances[crow.name]}"', text):
                return Draft(text=text, fault="it left its stance", score=0)
        return None

    forms, prose = _forms(speech, list(stances))
    role: Role = "reviewer" if speech.phase == "scorecard" else "worker"
    turn = Turn(crow, "features/debates/speak.j2", values, forms, role, prose=prose, in_voice=True, small=small.speak)
    checks = [keeps_stance] * (speech.phase == "round")
    text, strayed, _ = await run_turn(ctx, turn.but(checks=checks, drafts=Redraft(check_second=False)))
    return Debated(job=ctx.job.id, text=text, strayed=bool(strayed))


async def _background(ctx: JobContext, debate: Debate, crow: Harness) -> dict[str, Any]:
    """The team's facts, and the files and messages that the debate was asked under. Every speech pays for them."""
    conversation, model = conversation_in(ctx.db, debate.thread), model_for(ctx, crow)
    said = [one for one in conversation.entries if one.line is None or one.message]
    return {
        "memories": await ctx.roost.facts(debate.nest, debate.request, crow.context),
        "files": (await show_files(ctx, model, conversation.files, _SHARE, has_tools=False)).files,
        "said": "\n".join(str(one) for one in said if not (one.line and one.text.endswith(debate.request)))[
            -model.profile.sizes.background :
        ],
    }


def _forms(turn: Speech, speakers: list[str]) -> tuple[list[Form[str]], str | None]:
    def read_scorecard(given: dict[str, Any]) -> str:
        scores = [f"- **{name}:** {str(given.get(name))[:2].strip()} of 5" for name in speakers]
        if any(str(given.get(name)) not in list("12345") for name in speakers):
            raise ValueError("every speaker needs a score from 1 to 5")
        return "\n".join([first_sentences(required(given, "verdict"), 2), *scores])

    def read_report(given: dict[str, Any]) -> str:
        parts = {AGREED: "agreed", "Moved": "moved", "Still disputed": "disputed"}
        lines = [f"- **{label}:** {optional(given, name) or 'Nothing.'}" for label, name in parts.items()]
        return "\n".join(["**How the debate ended**", *lines])

    if turn.phase == "scorecard":
        fields = {"verdict": field("string", "two sentences, in your voice: who argued best, and why")}
        return [
            Form("scorecard", "Score it.", fields | {name: one_of("12345") for name in speakers}, read_scorecard)
        ], None
    if turn.phase == "report":
        fields = {
            "agreed": field("string", "one short sentence: a point that every speaker accepted"),
            "moved": field("string", "one sentence: who gave ground, on what"),
            "disputed": field("string", "one sentence: what is still disputed"),
        }
        return [Form("report", "Report, from the transcript alone.", fields, read_report)], None
    say = Form(
        "say", "Make your point.", {"text": field("string")}, lambda given: _unsigned(turn, required(given, "text"))
    )
    return [say, Form("pass", "Stay silent.", {}, lambda _: "")], "text"


def _unsigned(turn: Speech, text: str) -> str:
    return text.removeprefix(f"{turn.crow}:").strip().strip('"')
