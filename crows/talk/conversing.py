"""The job in which a crow takes a turn in a conversation."""

import re
from typing import Any

from crows.engine.rows import PostRow
from crows.events.moves import Deliver, GiveBack, Pass, Say, TalkMove
from crows.events.room import Answered
from crows.flock import roster
from crows.flock.harness import Harness
from crows.items.item import ICONS, TodoList, items_of, tally
from crows.models.forms import Form, field
from crows.nests.members import members
from crows.nests.threads import Line, tail
from crows.talk import errands
from crows.talk.budget import describe_left
from crows.talk.debts import Debt, may_be_settled, owed
from crows.talk.turn import AMONG_CROWS, TalkTurn
from crows.tools.actions import tool_record
from crows.turns.claims import find_false_claim
from crows.turns.desk import Desk
from crows.turns.moves import first_sentences, optional, required

_ITEMS_IN_A_PROMPT = 20
_PASS = re.compile(r"\W*pass\b", re.IGNORECASE)
_PROGRESS = re.compile(
    r"(?=.{,160}$).*\b(still (on it|working|at it)|working on it|(nearly|almost) (there|done|ready)|bear with me)", re.I
)


async def converse(desk: Desk, turn: TalkTurn) -> Answered:
    db = desk.db
    crow, small = roster.named(db, turn.crow, "assistant"), desk.is_small("worker")
    on_duty = turn.said is not None and crow.role in ("assistant", "triager") and crow.is_at_least("fledgling")
    if on_duty and turn.said and (errand := await errands.recognise(desk, crow, turn.said, small)):
        return Answered(job=desk.job.id, move=errand)

    line, debt = db.first(Line, "where id = ?", turn.line), db.first(Debt, "where id = ?", turn.debt)
    quoted = db.first(PostRow, "where id = ?", turn.quoted)
    items = items_of(db, turn.about) if turn.about else []
    promises = owed(db, turn.thread, crow.name, "promise")
    earlier = [] if turn.cue == "banter" else tail(db, turn.thread, 4 if small else crow.context.thread_messages)
    values: dict[str, object] = {
        "cue": turn.cue,
        "line": line,
        "debt": debt,
        "may_pass": debt is not None and may_be_settled(db, debt),
        "lines": [other for other in earlier if turn.cue == "nudged" or other.id != turn.line],
        "quoted": quoted if quoted and quoted.note else None,
        "promises": promises,
        "left": describe_left(db, turn.thread) if turn.cue in AMONG_CROWS else "",
        "todo": db.first(TodoList, "where id = ?", turn.about),
        "items": sorted(items, key=lambda item: list(ICONS).index(item.state))[:_ITEMS_IN_A_PROMPT],
        "tally": tally(items),
        "flock": members(db, desk.job.nest),
    }
    ran = {action.tool for item in items[:_ITEMS_IN_A_PROMPT] for action in tool_record(db, item)}
    forms = _forms(crow, turn, debt, bool(promises), small, line.text if line and line.person else "", ran)
    if on_duty and not small:
        forms += errands.forms(desk, crow)
    prose = next(iter(forms[0].fields))
    move = await desk.ask("worker", crow, "talk/talk.j2", values, forms, prose=prose, in_voice=True)
    if small and turn.cue == "banter" and isinstance(move, Say):
        move = Say(text=first_sentences(move.text, 2))
    return Answered(job=desk.job.id, move=move)


def _forms(
    crow: Harness, turn: TalkTurn, debt: Debt | None, owes: bool, small: bool, asked: str, ran: set[str]
) -> list[Form[TalkMove]]:
    """Plain text counts as the first of them, and that is all that a small model writes."""
    may_pass = turn.cue in AMONG_CROWS

    def checked(given: dict[str, Any], name: str) -> str:
        text = re.sub(rf"^\W*{re.escape(crow.name)}\W*:\W*?(?=[\w\"])", "", required(given, name))
        if claim := find_false_claim(text, asked, ran):
            raise ValueError(f'it claims an action that never happened ("{claim[:80]}")')
        return text

    def read_say(given: dict[str, Any]) -> TalkMove:
        text = checked(given, "text")
        if may_pass and _PASS.match(text):
            return Pass()
        return Say(text=text, promise=optional(given, "promise"), corrects=given.get("corrects") is True)

    def read_delivery(given: dict[str, Any]) -> TalkMove:
        result = checked(given, "result")
        if may_pass and _PASS.match(result):
            return Pass()
        return Say(text=result) if _PROGRESS.match(result) else Deliver(result=result)

    fields = {"text": field("string", "@Name calls on another crow")}
    if turn.cue != "banter":
        fields["promise"] = field("string", 'what this commits you to deliver later, or ""')
    if may_pass:
        fields["corrects"] = field("boolean", "true if this corrects a mistake in the message that you respond to")
    say = Form("say", "Speak in the thread.", fields, read_say)
    deliver = Form("deliver", "Post what you promised.", {"result": field("string")}, read_delivery)
    withdraw: Form[TalkMove] = Form(
        "give_back",
        "Withdraw your promise, and say why.",
        {"reason": field("string")},
        lambda given: GiveBack(reason=checked(given, "reason")),
    )
    silent: Form[TalkMove] = Form("pass", "Say nothing: you have nothing to add, or owe nothing.", {}, lambda _: Pass())
    forms = [deliver, say] if debt is not None and debt.kind == "promise" else [say, deliver] if owes else [say]
    return forms[:1] if small else forms + [withdraw] * owes + [silent] * may_pass
