"""How a small model debates."""

from crows.agent.context import JobContext
from crows.agent.small import first_sentences
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.features.debates.events import DebatePlanned


async def plan(ctx: JobContext, turn: Turn[DebatePlanned]) -> TurnResult[DebatePlanned]:
    sides = [
        {"crow": crow.name, "stance": to} for crow, to in zip(turn.values["crows"], ("Rent it", "Buy it"), strict=False)
    ]
    answer = {"question": "Should we rent or buy the van?", "sides": sides}
    return await run_turn(
        ctx, turn.but(examples=[("have them argue about renting or buying a van, three rounds", answer)])
    )


async def speak(ctx: JobContext, turn: Turn[str]) -> TurnResult[str]:
    """Speak, with no pass. It is shown less, since it would copy a speech and report the judge's view as agreed."""
    phase, heard = turn.values["turn"].phase, turn.values["heard"]
    heard = {"final": [], "round": heard[-len(turn.values["stances"]) :]}.get(phase, heard)
    heard = [one for one in heard if one.crow != turn.crow.name and one.phase != "scorecard"]
    text, drafts, _ = await run_turn(ctx, turn.but({"heard": heard}, moves=turn.moves[:1]))
    return TurnResult(first_sentences(text, 1 if phase == "final" else 2) if turn.prose else text, drafts)
