"""What a person can ask of the assistant or the chief of staff besides an answer, as moves for a model to pick."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from crows.agent.context import JobContext
from crows.agent.moves import optional, required
from crows.agent.tools.access import usable
from crows.chat.talk.address import find_address
from crows.chat.talk.commanding import check_addresses
from crows.chat.talk.turn import TalkTurn
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.nest import Nest
from crows.engine.tx import Db, Tx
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
from crows.models.forms import Form, field, one_of

M = TypeVar("M", bound=Errand)


class ErrandCall(NamedTuple):
    turn: TalkTurn
    said: Said
    nest: Nest


@dataclass(frozen=True)
class ErrandKind(Generic[M]):
    """What carries out one kind of move. A model is offered only those that something carries out."""

    move: type[M]
    run: Callable[[Tx, ErrandCall, M], None]


def read_change(given: dict[str, Any]) -> TalkMove:
    words = {name: optional(given, name) for name in ("name", "job", "voice", "rule")}
    return ChangeFlock.model_validate({"change": given.get("change"), **words})


REMEMBER: Form[TalkMove] = Form(
    "remember",
    "Keep a standing fact or preference that the person has just told you holds from now on.",
    {"fact": field("string", "one sentence, close to their words")},
    lambda given: Remember(fact=required(given, "fact")),
)


def _read_list(tasks: str, typed: str) -> TalkMove:
    check_addresses(tasks, typed)
    return TakeList(text=tasks)


def forms(
    ctx: JobContext, crow: Harness, said: Said, typed: str, on_duty: bool, has_material: bool
) -> list[Form[TalkMove]]:
    """The errands on offer. A crow that is not `on_duty` can only keep a fact, or start a list for a guarded tool."""
    names = [other.name for other in roster.flock(ctx.db) if other.name != crow.name]
    text = field("string")
    known = {kind.move.model_fields["move"].default for kind in ctx.db.features.declared(ErrandKind)}
    forms = [
        Form(
            "take_list",
            "Have the flock work and check tasks that the person wants done. It gets this thread and its files.",
            {"tasks": field("string", 'one a line, after "- ", in the person\'s words and with every detail')},
            lambda given: _read_list(required(given, "tasks"), typed),
        ),
        Form(
            "take_as_list",
            "What they sent or point to is a to-do list, or minutes or the like whose open tasks they want done: take"
            " it. For only some rows of a plain list, use take_list.",
            {},
            lambda _: TakeList(text=""),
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
            read_change,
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
    if not on_duty:
        guarded = any(ctx.db.setup.started.tools[name].guarded for name in usable(ctx.db, ctx.job.nest, crow))
        known &= {"remember", "take_list"} if guarded else {"remember"}
    elif has_material or "\n" in said.text.strip():
        known.add("take_as_list")
    return [form for form in forms if form.name in known]


def words_for(db: Db, crow: Harness, said: Said) -> str:
    """A message without the name that it opens with, if that is this crow's."""
    address = find_address(said, roster.everyone(db), among_crows=True)
    return address.words if address and address.crow == crow else said.text
