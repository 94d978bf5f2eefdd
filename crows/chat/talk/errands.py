"""What a person can ask of the assistant or the chief of staff besides an answer, as moves for a model to pick."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from crows.agent.context import JobContext
from crows.agent.moves import optional, pick_crow, required
from crows.agent.tools.links import find_openable, is_among
from crows.chat.talk.address import find_address
from crows.chat.talk.turn import TalkTurn
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.domain.nests.nest import Nest
from crows.engine.runner import JobError
from crows.engine.tx import Tx
from crows.events.moves import (
    ChangeFlock,
    Errand,
    FormRoom,
    OfferChoice,
    Relay,
    Remember,
    ShowStatus,
    StartDebate,
    TakeList,
    TalkMove,
)
from crows.events.people import Said
from crows.models.classifier import Choice
from crows.models.forms import Form, field, one_of

M = TypeVar("M", bound=Errand)

_STATUS = re.compile(r"\W*(where are we( at)?|how('?s| is) it going|what('?s| is) (left|the status)|any news)\W*", re.I)
_PLAIN_CHANGE = re.compile(
    r"\W*(?:please )?(pause|wake|unpause|retire|promote|demote|undo)(?: up)? @?([\w-]+)\W*", re.I
)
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


class ErrandCall(NamedTuple):
    turn: TalkTurn
    said: Said
    nest: Nest


@dataclass(frozen=True)
class ErrandKind(Generic[M]):
    """What carries out one kind of move. A model is offered only those that something carries out."""

    move: type[M]
    run: Callable[[Tx, ErrandCall, M], None]


def _read_change(given: dict[str, Any]) -> TalkMove:
    words = {name: optional(given, name) for name in ("name", "job", "voice", "rule")}
    return ChangeFlock.model_validate({"change": given.get("change"), **words})


REMEMBER: Form[TalkMove] = Form(
    "remember",
    "Keep a standing fact or preference that the person has just told you holds from now on.",
    {"fact": field("string", "one sentence, close to their words")},
    lambda given: Remember(fact=required(given, "fact")),
)


def _read_list(tasks: str, typed: str) -> TalkMove:
    """An address on a list counts as the person's, and is opened unasked."""
    if any(not is_among(link, typed) for link in find_openable(tasks)):
        raise ValueError("it holds a web address that the person did not write")
    return TakeList(text=tasks)


def forms(ctx: JobContext, crow: Harness, typed: str) -> list[Form[TalkMove]]:
    names = [other.name for other in roster.flock(ctx.db) if other.name != crow.name]
    text = field("string")
    known = {kind.move.model_fields["move"].default for kind in ctx.db.features.declared(ErrandKind)}
    forms = [
        Form(
            "take_list",
            "Have the flock work and check one or more tasks that the person wants done.",
            {"tasks": field("string", 'one a line, after "- ", in the person\'s words and with every detail')},
            lambda given: _read_list(required(given, "tasks"), typed),
        ),
        REMEMBER,
        Form("status", "Show where the lists stand, from the records.", {}, lambda _: ShowStatus()),
        Form(
            "relay",
            "Pass a question to the one crow whose job it is, or whom the person named.",
            {
                "to": one_of(names),
                "request": text,
                "nest": field("string", 'another channel, if the person named one, or ""'),
            },
            lambda given: Relay(
                to=required(given, "to"), request=required(given, "request"), nest=optional(given, "nest")
            ),
        ),
        Form("debate", "Have crows debate what the person asked to have argued.", {}, lambda _: StartDebate()),
        Form(
            "offer_choice",
            "Bring the person a decision between two options.",
            {
                "question": text,
                "recommended": text,
                "other": text,
                "why": text,
                "dissent": field("string", 'which crow disagreed in this thread and why, or ""'),
            },
            lambda given: OfferChoice(
                question=required(given, "question"),
                recommended=required(given, "recommended"),
                other=required(given, "other"),
                why=optional(given, "why"),
                dissent=optional(given, "dissent"),
            ),
        ),
        Form(
            "change_flock",
            'Propose a new crow, or a change to one. Leave "" whatever the person did not ask for.',
            {
                "change": one_of(get_args(ChangeFlock.model_fields["change"].annotation)),
                "name": field("string", "one word"),
                "job": text,
                "voice": field("string", "how it talks"),
                "rule": field("string", "a standing rule for its results"),
            },
            _read_change,
        ),
        Form(
            "form_room",
            "Propose a room for a task, with a few crows.",
            {
                "task": text,
                "crows": field("array", items=one_of(names)),
                "channel": field("string", 'a name, only if the person asked for a channel, or ""'),
            },
            lambda given: FormRoom(
                task=required(given, "task"), crows=given.get("crows", ()), channel=optional(given, "channel")
            ),
        ),
    ]
    return [form for form in forms if form.name in known]


async def recognise(ctx: JobContext, crow: Harness, said: Said, small: bool) -> TalkMove | None:
    """What needs no model to understand; and for a small one, which picks badly among moves, one question of intent."""
    crows = roster.everyone(ctx.db)
    address = find_address(said, crows, among_crows=True)
    words = address.words if address and address.crow == crow else said.text
    if _STATUS.fullmatch(words):
        return ShowStatus()
    if (plain := _PLAIN_CHANGE.fullmatch(words)) and pick_crow(plain[2], crows):
        return _read_change({"change": plain[1].lower().replace("unpause", "wake"), "name": plain[2]})
    if not small or not words.strip():
        return None
    try:
        answers = (await ctx.classify(words, {"intent": _INTENT}))["intent"]
    except JobError:
        return None  # it can still be answered as talk
    other = pick_crow(words, [one for one in crows if one != crow])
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
    form = Form("hatch", "", fields, lambda given: _read_change(given | {"change": "hatch"}))
    examples = [
        (
            "We need a crow for the accounts",
            {"name": "Tally", "job": "Bookkeeping", "voice": "Fussy and exact. Counts everything twice."},
        ),
        ("Hatch one called Moss", {"name": "Moss", "job": "", "voice": "Slow, soft and calm."}),
    ]
    return await ctx.ask("worker", crow, "chat/talk/hatch.j2", {"words": words}, [form], examples=examples)
