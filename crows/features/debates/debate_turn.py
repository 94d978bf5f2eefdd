"""The jobs of a debate: its plan, a speech, the scorecard and the report."""

from typing import Any

from crows.agent.context import Example, JobContext
from crows.agent.moves import first_sentences, optional, required
from crows.chat.talk.debts import SURE_AT, leaves_role
from crows.domain.flock import roster
from crows.domain.nests.members import workers
from crows.engine.runner import JobError
from crows.features.debates.debate import Debate, DebateTurn, PlanDebate, Speech, turns_of
from crows.features.debates.events import Debated, DebatePlanned, Side
from crows.models.forms import Form, field, one_of, record
from crows.settings import Role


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

    examples: list[Example] = []
    if ctx.is_small("worker"):
        sides = [Side(crow=names[0], stance="Rent it"), Side(crow=names[1], stance="Buy it")]
        answer = {"question": "Should we rent or buy the van?", "sides": [one.model_dump() for one in sides]}
        examples.append(("have them argue about renting or buying a van, three rounds", answer))
    form, moderator = Form("plan", "Set the debate up.", fields, read), roster.first(ctx.db, "assistant")
    values: dict[str, object] = {"debate": debate, "crows": crows}
    return await ctx.ask("worker", moderator, "features/debates/plan.j2", values, [form], examples=examples)


async def speak(ctx: JobContext, brief: DebateTurn) -> Debated:
    turn = ctx.db.get(Speech, brief.turn)
    debate, crow = ctx.db.get(Debate, turn.debate), roster.named(ctx.db, turn.crow)
    small = ctx.is_small("worker")
    heard = [] if turn.round == 1 else [t for t in turns_of(ctx.db, debate) if t.state == "posted"]
    if turn.phase in ("round", "final"):  # a speaker needs only what it is answering
        heard = heard[-len(debate.sides) * (1 if small else 2) :]
    if small:  # it would copy a speech, and report the judge's view as agreed
        heard = [t for t in heard if t.crow != crow.name and t.phase != "scorecard" and turn.phase != "final"]
    stances = {side.crow: side.stance for side in debate.sides}
    values: dict[str, object] = {
        "debate": debate,
        "turn": turn,
        "heard": heard,
        "stances": stances,
        "nudged": brief.nudged,
        "strayed": False,
    }
    forms, prose = _forms(turn, list(stances), small)
    role: Role = "reviewer" if turn.phase == "scorecard" else "worker"
    text = await ctx.ask(role, crow, "features/debates/speak.j2", values, forms, prose=prose, in_voice=True)
    if strayed := bool(text) and turn.phase == "round" and await _has_strayed(ctx, crow.name, stances, text):
        values["strayed"] = True
        text = await ctx.ask(role, crow, "features/debates/speak.j2", values, forms, prose=prose, in_voice=True)
    if small and prose:
        text = first_sentences(text, 1 if turn.phase == "final" else 2)
    return Debated(job=ctx.job.id, text=text, strayed=strayed)


async def _has_strayed(ctx: JobContext, crow: str, stances: dict[str, str], text: str) -> bool:
    """Asked before the post, since a debate is never quiet enough for the heartbeat."""
    if ctx.models.small_judge:
        return False
    try:
        odds = await ctx.classify(f"{crow}: {text}", {"role": leaves_role(crow, f'to argue "{stances[crow]}"')})
    except JobError:
        return False
    return odds["role"]["yes"] >= SURE_AT


def _forms(turn: Speech, speakers: list[str], small: bool) -> tuple[list[Form[str]], str | None]:
    def read_scorecard(given: dict[str, Any]) -> str:
        scores = [f"- **{name}:** {str(given.get(name))[:2].strip()} of 5" for name in speakers]
        if any(str(given.get(name)) not in list("12345") for name in speakers):
            raise ValueError("every speaker needs a score from 1 to 5")
        return "\n".join([first_sentences(required(given, "verdict"), 2), *scores])

    def read_report(given: dict[str, Any]) -> str:
        parts = {"Agreed": "agreed", "Moved": "moved", "Still disputed": "disputed"}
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
    return [say] if small else [say, Form("pass", "Stay silent.", {}, lambda _: "")], "text"


def _unsigned(turn: Speech, text: str) -> str:
    return text.removeprefix(f"{turn.crow}:").strip().strip('"')
