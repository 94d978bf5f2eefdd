"""What debates add to crows, and their commands."""

from crows.chat.command import Call, Command, CommandError, as_typed, is_to_staff
from crows.chat.commands.debts import drop_debt, find_debt
from crows.chat.commands.status import StatusLines
from crows.chat.grammar import NUMBER
from crows.chat.talk.errands import ErrandKind
from crows.chat.talk.reading import is_in_others_thread
from crows.chat.talk.turn import HoldsFloor, ask_crow
from crows.domain.flock import roster
from crows.domain.nests.nest import Nest, is_stopped
from crows.engine.feature import BY_THREAD, NEVER, Feature, JobKind
from crows.engine.tx import Db, Tx
from crows.events.moves import StartDebate
from crows.events.people import Said
from crows.events.room import DebtOverdue
from crows.events.work import NestResumed
from crows.features.debates import debate, debate_turn
from crows.features.debates.debate import Debate, DebateTurn, PlanDebate, Speech, call_off, request_debate
from crows.features.debates.events import Debated, DebatePlanned
from crows.features.record.events import ListForgotten, TalkForgotten
from crows.port import Menu
from crows.wording import shorten


def _start(call: Call) -> str | None:
    if not call.rest:
        return "Say what to debate: `debate should we rent or buy the van? Rook and Chough, three rounds`."
    tx, said = call.tx, call.gesture
    if isinstance(said, Said) and is_in_others_thread(tx, said) and not is_stopped(tx, call.nest.id):
        # Pica has to read the thread first, and her turn then starts the debate.
        ask_crow(tx, said, roster.first(tx, "assistant"), None, None, StartDebate(request=call.rest))
    else:
        request_debate(tx, said, call.nest, call.rest)
    return None


def _cancel(call: Call) -> str:
    """`cancel debate` ends the newest, and `cancel P3` the one in which that turn is owed."""
    debt = find_debt(call) if call.rest[0] in "Pp" else None
    if debt is not None and debt.kind != "round":
        return drop_debt(call)
    clause = "where nest = ? and not over and thread = coalesce(?, thread) order by id desc"
    running = call.tx.first(Debate, clause, call.nest.id, debt and debt.thread)
    if running is None:
        raise CommandError("No debate is running here.")
    call_off(call.tx, running)
    return "The debate is called off."


def _describe(db: Db, nest: Nest) -> list[str]:
    running = db.all(Debate, "where nest = ? and not over order by +id desc limit 5", nest.id)
    return [f"- **In debate:** {shorten(one.question or one.request)}" for one in running]


def _end_with_list(tx: Tx, event: ListForgotten) -> None:
    tx.execute("update debates set over = 1 where thread in (select id from threads where list = ?)", event.list)


def _end_with_talk(tx: Tx, event: TalkForgotten) -> None:
    for running in tx.all(Debate, f"where nest = ? and not over and {BY_THREAD} is null order by id", event.nest):
        call_off(tx, running)


_LIST = f"coalesce({BY_THREAD}, iif(over, null, {NEVER}))"

DEBATES = Feature(
    "debates",
    rules={
        DebatePlanned: [debate.open_debate],
        Debated: [debate.take_turn],
        DebtOverdue: [debate.move_on],
        NestResumed: [debate.go_on],
        ListForgotten: [_end_with_list],
        TalkForgotten: [_end_with_talk],
    },
    jobs=[
        JobKind(PlanDebate, debate_turn.plan, debate.fail_plan),
        JobKind(DebateTurn, debate_turn.speak, debate.fail_turn),
    ],
    commands=[
        Command(
            "debate",
            _start,
            takes=r"[^;\n]*(?:;(?=[^;\n]*\b(?:rounds?|judg\w+)\b)[^;\n]*)*",
            help="`debate rent or buy?` has two crows argue it out, and `@Corvin hatch a crow for …` adds one",
            place=20,
            menu=Menu("Have crows argue something out", "question", "Such as: rent or buy the van? Three rounds"),
            tidy=as_typed,
            is_meant=is_to_staff,
        ),
        Command("cancel", _cancel, f"P{NUMBER}|(?:the )?debate"),
    ],
    erasable={Debate: _LIST, Speech: f"(select {_LIST} from debates where debates.id = debate)"},
    hooks=[
        ErrandKind(
            StartDebate, lambda tx, call, move: request_debate(tx, call.said, call.nest, move.request or call.said.text)
        ),
        HoldsFloor(lambda db, thread: db.first(Debate, "where thread = ? and not over", thread) is not None),
        StatusLines(_describe),
    ],
)
