"""How a small model converses. It picks badly among moves, so it is asked for the intent, and then only talks."""

import re
from dataclasses import replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.moves import pick_crow
from crows.agent.small import first_sentences
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.chat.talk.errands import read_change
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.engine.runner import JobError
from crows.events.moves import ChangeFlock, Relay, Remember, Say, ShowStatus, StartDebate, TakeList, TalkMove
from crows.models.classifier import Choice
from crows.models.forms import Form, field

_ASK_SOMEONE = re.compile(r"^\W*(?:please |(?:can|could) you )?(?:ask|tell) @?[\w-]+,? (?:to |that )?(?=\S)", re.I)
_INTENT = Choice(
    "Say what a person wants from a team of AI crows.",
    {
        "chat": "a greeting, a question or an opinion",
        "work": "one or more tasks to be done",
        "status": "how the work is going",
        "debate": "crows arguing about something",
        "relay": "a message for another crow",
        "fact": "a standing fact or preference of the team, to keep in mind",
        "hatch": "a new crow",
        "change": "a lasting change in how a crow behaves",
    },
    examples=(
        ("Good morning! What can you do?", "chat"),
        ("I need a poster for the fair and a rota for the stalls", "work"),
        ("Have two of them fight it out over renting or buying", "debate"),
        ("From now on Quill should write shorter sentences", "change"),
        ("Is my list finished?", "status"),
        ("Ask Rook what a leasehold is", "relay"),
        ("We need a crow who knows about gardening", "hatch"),
        ("We always give prices in euros", "fact"),
        ("Please draft a note to the caterer", "work"),
        ("Which is bigger, a rook or a raven?", "chat"),
    ),
)


async def talk(ctx: JobContext, turn: Turn[TalkMove]) -> TurnResult[TalkMove]:
    words, first = turn.values["errand"], turn.moves[0]
    if words.strip() and (errand := await _find_errand(ctx, turn.crow, words)):
        return TurnResult(errand)

    def read(given: dict[str, Any]) -> TalkMove:
        move = first.read(given)
        return (
            Say(text=first_sentences(move.text, 2))
            if isinstance(move, Say) and turn.values["cue"] == "banter"
            else move
        )

    return await run_turn(ctx, turn.but(moves=[replace(first, read=read)]))


async def _find_errand(ctx: JobContext, crow: Harness, words: str) -> TalkMove | None:
    try:
        answers = (await ctx.classify(words, {"intent": _INTENT}))["intent"]
    except JobError:
        return None  # it can still be answered as talk
    other = pick_crow(words, [one for one in roster.everyone(ctx.db) if one != crow])
    match max(answers, key=answers.__getitem__):
        case "work":
            return TakeList(text=words)
        case "status":
            return ShowStatus()
        case "debate":
            return StartDebate()
        case "relay":
            return Relay(to=(other or workers(ctx.db, ctx.job.nest)[0]).name, request=_ASK_SOMEONE.sub("", words))
        case "change" if other is not None:
            return ChangeFlock(change="reshape", name=other.name, rule=words)
        case "fact" | "change":
            return Remember(fact=words)
        case "hatch":
            return await _design_crow(ctx, crow, words)
    return None


async def _design_crow(ctx: JobContext, crow: Harness, words: str) -> TalkMove:
    fields = {name: field("string") for name in ("name", "job", "voice")}
    form = Form("hatch", "", fields, lambda given: read_change(given | {"change": "hatch"}))
    examples = [
        (
            "We need a crow for the accounts",
            {"name": "Tally", "job": "Bookkeeping", "voice": "Fussy and exact. Counts everything twice."},
        ),
        ("Hatch one called Moss", {"name": "Moss", "job": "", "voice": "Slow, soft and calm."}),
    ]
    return (await run_turn(ctx, Turn(crow, "chat/talk/hatch.j2", {"words": words}, [form], examples=examples))).move
