"""A turn: one crow is shown a prompt, and makes one of the moves on offer. `run_turn` runs every one."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from crows.agent.asker import describe_now
from crows.agent.context import JobContext, Unusable, as_job_errors
from crows.agent.hard_rules import check_words, describe_bans
from crows.agent.prompts import render, render_parts
from crows.domain.flock.harness import Harness
from crows.events.people import Person
from crows.events.room import Draft
from crows.models.ask import Answer, Question, ask_in_full
from crows.models.client import Client
from crows.models.forms import Form
from crows.models.messages import Message, Part, exchanges, says
from crows.models.model import Options, ToolSpec
from crows.models.window import estimate_request
from crows.settings import Checks, Role

T = TypeVar("T")
Example = tuple[str, dict[str, Any] | str]
Check = Callable[[T], Awaitable[Draft | None]]
"""Judges a move. With None it has nothing to say, and the next check is asked."""

_VARIED = 0.8  # at a low temperature every draft would be the same


@dataclass(frozen=True)
class Once:
    """The first move stands."""


@dataclass(frozen=True)
class Redraft:
    """A move that fails a check is asked for again, with the fault as `objection` in the template."""

    check_second: bool = True


@dataclass(frozen=True)
class BestOf:
    """Several moves are asked for, and each is checked. An empty one is a pass."""

    count: int


class TurnResult(NamedTuple, Generic[T]):
    move: T
    """The last move that was made."""
    drafts: tuple[Draft, ...] = ()
    """What the checks said of each move."""
    answer: Answer[T] | None = None
    """The model's whole answer, which may hold further moves. A small model's strategy gives none."""


@dataclass(frozen=True)
class Turn(Generic[T]):
    crow: Harness
    template: str
    values: Mapping[str, Any]
    moves: Sequence[Form[T]]
    role: Role = "worker"
    examples: Sequence[Example] = ()
    history: Sequence[Message] = ()
    """What has happened since the prompt. It only grows at its end, so that providers' caches hit."""
    pictures: Sequence[Part] = ()
    """They follow the prompt's text."""
    at: float | None = None
    """The time that the prompt gives, if not now."""
    asker: Person | None = None
    """In whose time zone, if the job does not tell."""
    prose: str | None = None
    """The field of the first move that an answer in plain text fills."""
    most_calls: int = 1
    """How many calls of one answer its caller can follow."""
    max_tokens: int = 0
    """The longest answer, if not the model's usual. A crow's own limit comes first."""
    in_voice: bool = False
    checks: Sequence[Check[T]] = ()
    drafts: Once | Redraft | BestOf = Once()
    small: "Callable[[Any, Turn[T]], Awaitable[TurnResult[T]]] | None" = None
    """The strategy, from a `small.py`, that takes this turn over where its role has a small model."""

    def but(self, values: Mapping[str, object] = {}, **changes: Any) -> "Turn[T]":
        """This turn with other fields, and with these values among its own."""
        return replace(self, values={**self.values, **values}, **changes)


async def run_turn(ctx: JobContext, turn: Turn[T]) -> TurnResult[T]:
    """Have a crow take a turn, and return its move. Raises `Unusable` where the model gives none that can be read."""
    if turn.small and ctx.models[turn.role].profile.small:
        return await turn.small(ctx, turn.but(small=None))
    if isinstance(turn.drafts, BestOf):
        moves = await _ask_several(ctx, turn, turn.drafts.count)
        checked = [await _check(turn, move) for move in dict.fromkeys(filter(None, moves))]
        return TurnResult(moves[-1], tuple(filter(None, checked)))
    answer = await _ask(ctx, turn.but({"objection": ""}))
    drafts = [first := await _check(turn, *answer.moves)]
    if isinstance(turn.drafts, Redraft) and first and first.fault:
        answer = await _ask(ctx, turn.but({"objection": first.fault}))
        drafts += [await _check(turn, *answer.moves)] if turn.drafts.check_second else []
    return TurnResult(answer.moves[0], tuple(filter(None, drafts)), answer)


def best(drafts: Sequence[Draft]) -> Draft | None:
    return max((draft for draft in drafts if not draft.fault), key=lambda draft: draft.score, default=None)


def at_temperature(crow: Harness, temperature: float) -> Harness:
    return crow.model_copy(update={"sampling": crow.sampling.model_copy(update={"temperature": temperature})})


async def _check(turn: Turn[T], *moves: T) -> Draft | None:
    for move, check in product(moves, turn.checks):
        if draft := await check(move):
            return draft
    return None


async def _ask_several(ctx: JobContext, turn: Turn[T], count: int) -> list[T]:
    moves: list[T] = []
    for left in reversed(range(count)):
        try:
            moves.append((await _ask(ctx, turn.but(crow=at_temperature(turn.crow, _VARIED)))).moves[0])
        except Unusable:  # it broke a hard rule, or was no answer at all
            if not (left or moves):
                raise
        if len(moves) == 1 and not moves[0]:
            break  # its first thought was that it has nothing to add
    return moves


def model_for(ctx: JobContext, crow: Harness, role: Role = "worker") -> Client:
    return ctx.models[role].named(crow.model)


def estimate_turn(ctx: JobContext, turn: Turn[T]) -> int:
    """The tokens of a turn's request."""
    question = _question(ctx, turn.but({"objection": ""}))
    tools = [ToolSpec(form.name, form.description, form.schema) for form in turn.moves if form.listed]
    return estimate_request([says("system", question.system), *question.messages], tools)


async def _ask(ctx: JobContext, turn: Turn[T]) -> Answer[T]:
    forms = [_checked(form, ctx.db.settings.checks) for form in turn.moves]
    with as_job_errors():
        return await ask_in_full(model_for(ctx, turn.crow, turn.role), ctx.meter, _question(ctx, turn), forms)


def _question(ctx: JobContext, turn: Turn[T]) -> Question:
    profile, crow, checks = model_for(ctx, turn.crow, turn.role).profile, turn.crow, ctx.db.settings.checks
    today = describe_now(ctx, turn.at or ctx.clock.now(), turn.asker)
    values = {**turn.values, "crow": crow, "sizes": profile.sizes, "today": today}
    system = render(turn.template, "system", values, small=profile.small) + describe_bans(checks)
    user = render_parts(turn.template, "user", values, small=profile.small)
    shown = exchanges((asked, said if isinstance(said, str) else json.dumps(said)) for asked, said in turn.examples)
    prose_only = bool(turn.prose) and profile.small
    if turn.in_voice and prose_only:  # it imitates its own earlier answers, but copies a description
        shown += exchanges(crow.samples.items())
    elif turn.in_voice and crow.samples:
        system += "\nYou sound like this: " + " / ".join(crow.samples.values())
    options = Options(
        crow.sampling.temperature,
        crow.sampling.max_tokens or turn.max_tokens or profile.max_tokens,
        standing=1 + len(shown),
    )
    messages = [*shown, Message("user", (*user, *turn.pictures)), *turn.history]
    return Question(system, messages, options, bool(turn.examples), turn.prose, prose_only, turn.most_calls)


def _checked(form: Form[T], checks: Checks) -> Form[T]:
    """Add the hard rules to a form. Every word of every crow comes through here, so no kind of post can miss them."""

    def read(given: dict[str, Any]) -> T:
        check_words(given, checks)
        return form.read(given)

    return replace(form, read=read)
