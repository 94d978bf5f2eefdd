"""How a small model improves a harness: by adding one rule to it."""

from typing import Any

from crows.agent.context import JobContext
from crows.agent.moves import required
from crows.agent.turn import T, Turn, TurnResult, run_turn
from crows.models.forms import Form, field


async def reflect(ctx: JobContext, turn: Turn[T]) -> TurnResult[T]:
    def read(given: dict[str, Any]) -> T:
        rule = required(given, "rule").strip()
        return turn.moves[0].read({"output": [*turn.values["rules"], rule], "pattern": f"It needs to be told: {rule}"})

    return await run_turn(ctx, turn.but(moves=[Form("rule", "", {"rule": field("string")}, read)]))
