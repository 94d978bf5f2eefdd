"""Sum up the oldest parts of a long job, once the whole no longer fits the model's window."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crows.agent.context import JobContext
from crows.agent.moves import required
from crows.agent.prompt_size import FITS_ANY, room_in_tokens
from crows.agent.turn import Turn, estimate_turn, model_for, run_turn
from crows.domain.items.trail import ASIDES, Step
from crows.models.forms import Form, field
from crows.models.window import estimate_tokens

_FOR_PICTURE = 1500
_LEAST_ROOM = 300
_MOST_WORDS = 2000
_SUM_UP = Form("summary", "Hand in the notes.", {"notes": field("string")}, lambda given: required(given, "notes"))


class Piece(NamedTuple):
    place: int
    parts: Sequence[str]
    """Its text. Where room is short, each part is cut by itself."""
    tokens: int


class Summary(NamedTuple):
    text: str
    last: int
    """The place of the last piece that it covers."""


def pieces_of(steps: Sequence[Step]) -> list[Piece]:
    def piece(step: Step) -> Piece:
        if step.kind == "picture":
            return Piece(step.id, ["(A picture.)"], _FOR_PICTURE)
        return Piece(step.id, [f"{step.who}: ", *step.parts()], estimate_tokens(step.text))

    kept = ("person", "question", "request", "summary", *(kind for kind in ASIDES if kind != "picture"))
    return [piece(step) for step in steps if step.kind not in kept]


async def sum_up_if_full(
    ctx: JobContext, turn: Turn[Any], pieces: Sequence[Piece], before: str, task: str
) -> Summary | None:
    """Sum up as much as one call can read, until half of the room is free. None if it fits, or this cannot help."""
    model, left = model_for(ctx, turn.crow), sum(piece.tokens for piece in pieces)
    if model.profile.small or left * 4 < FITS_ANY:
        return None
    room = await room_in_tokens(model)
    if (whole := estimate_turn(ctx, turn)) <= room or (free := room - (whole - left)) < _LEAST_ROOM:
        return None
    taken: list[Piece] = []
    for piece in pieces[: -1 if pieces[-1].tokens <= free else None]:  # the newest has not been seen yet
        if left <= free / 2 or (taken and sum(one.tokens for one in taken) + piece.tokens > room * 0.8):
            break
        taken.append(piece)
        left -= piece.tokens
    if not taken:
        return None
    values = {"pieces": taken, "before": before, "task": task, "words": min(_MOST_WORDS, max(60, free // 5))}
    result = await run_turn(ctx, Turn(turn.crow, "agent/summing.j2", values, [_SUM_UP], prose="notes"))
    return Summary(result.move, taken[-1].place)
