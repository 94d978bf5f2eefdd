"""The job in which a crow takes a turn in a conversation."""

import re
from functools import partial
from typing import Any

from crows.agent.claims import find_false_claim
from crows.agent.context import JobContext
from crows.agent.moves import is_pass, optional, required
from crows.agent.tools import attachments
from crows.agent.tools.actions import deeds_on_record, tool_record
from crows.agent.turn import Redraft, Turn, run_turn
from crows.agent.vetting import judge_for
from crows.chat.talk import errands, small
from crows.chat.talk.budget import describe_left
from crows.chat.talk.debts import Debt, may_be_settled, owed
from crows.chat.talk.turn import AMONG_CROWS, TalkTurn
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import ICONS, TodoList, items_of, tally
from crows.domain.nests.members import members
from crows.domain.nests.threads import Line, tail
from crows.engine.rows import PostRow
from crows.engine.runner import JobError
from crows.events.moves import Deliver, GiveBack, Pass, Say, TalkMove
from crows.events.room import Answered, Draft
from crows.models.forms import Form, field

_ITEMS_IN_A_PROMPT = 20
_FILES_IN_A_PROMPT = 3
_TO_PEOPLE = ("asked", "relayed", "nudged")
_PROGRESS = re.compile(
    r"(?=.{,160}$).*\b(still (on it|working|at it)|working on it|(nearly|almost) (there|done|ready)|bear with me)", re.I
)


async def converse(ctx: JobContext, turn: TalkTurn) -> Answered:
    db, crow, sizes = ctx.db, roster.named(ctx.db, turn.crow, "assistant"), ctx.models["worker"].profile.sizes
    on_duty = turn.said is not None and crow.role in ("assistant", "triager") and crow.is_at_least("fledgling")
    words = errands.words_for(db, crow, turn.said) if on_duty and turn.said else ""
    if errand := errands.recognise(db, words):
        return Answered(job=ctx.job.id, move=errand)

    line, debt = db.first(Line, "where id = ?", turn.line), db.first(Debt, "where id = ?", turn.debt)
    quoted = db.first(PostRow, "where id = ?", turn.quoted)
    items = items_of(db, turn.about) if turn.about else []
    promises = owed(db, turn.thread, crow.name, "promise")
    earlier = [] if turn.cue == "banter" else tail(db, turn.thread, sizes.lines or crow.context.thread_messages)
    to_person = turn.cue in _TO_PEOPLE and line is not None
    memories = await ctx.roost.recall(ctx.job.nest, line.text, crow.context) if to_person and line else []
    values: dict[str, object] = {
        "memories": memories,
        "errand": words,
        "cue": turn.cue,
        "line": line,
        "debt": debt,
        "may_pass": debt is not None and may_be_settled(db, debt),
        "lines": [other for other in earlier if turn.cue == "nudged" or other.id != turn.line],
        "quoted": quoted if quoted and quoted.note else None,
        "files": attachments.of_thread(db, turn.thread, earlier[0].id)[-_FILES_IN_A_PROMPT:] if earlier else [],
        "file_chars": sizes.file or db.settings.limits.item_chars,
        "promises": promises,
        "left": describe_left(db, turn.thread) if turn.cue in AMONG_CROWS else "",
        "todo": db.first(TodoList, "where id = ?", turn.about),
        "items": sorted(items, key=lambda item: list(ICONS).index(item.state))[:_ITEMS_IN_A_PROMPT],
        "tally": tally(items),
        "flock": members(db, ctx.job.nest),
    }
    ran = deeds_on_record(db, [action for item in items[:_ITEMS_IN_A_PROMPT] for action in tool_record(db, item)])
    forms = _forms(crow, turn, debt, bool(promises), line.text if line and line.person else "", ran)
    if on_duty:
        forms += errands.forms(ctx, crow, "\n".join(one.text for one in earlier if one.person))
    elif turn.said is not None:
        forms.append(errands.REMEMBER)
    checks, prose = [partial(_judge, ctx, crow, earlier)] * to_person, next(iter(forms[0].fields))
    speaking = Turn(crow, "chat/talk/talk.j2", values, forms, prose=prose, in_voice=True, small=small.talk)
    move, drafts, _ = await run_turn(ctx, speaking.but(checks=checks, drafts=Redraft()))
    if isinstance(move, Say | Deliver) and drafts and drafts[-1].fault:
        raise JobError("barred", f"Two drafts were held back: {drafts[-1].fault}.")
    return Answered(job=ctx.job.id, move=move, drafts=drafts, recalled=[memory.id for memory in memories])


async def _judge(ctx: JobContext, crow: Harness, lines: list[Line], move: TalkMove) -> Draft | None:
    if not isinstance(move, Say | Deliver):
        return None
    text = move.text if isinstance(move, Say) else move.result
    try:
        return await judge_for(ctx, crow).answer(lines, text)
    except JobError:  # with the judge down, a person still gets the answer, which has passed the hard rules
        return Draft(text=text, score=0)


def _forms(
    crow: Harness, turn: TalkTurn, debt: Debt | None, owes: bool, asked: str, ran: set[str]
) -> list[Form[TalkMove]]:
    """The moves on offer in this turn. Plain text counts as the first of them."""
    may_pass = turn.cue in AMONG_CROWS

    def checked(given: dict[str, Any], name: str) -> str:
        text = re.sub(rf"^\W*{re.escape(crow.name)}\W*:\W*?(?=[\w\"])", "", required(given, name))
        if claim := find_false_claim(text, asked, ran):
            raise ValueError(f'it claims an action that never happened ("{claim[:80]}")')
        return text

    def read_say(given: dict[str, Any]) -> TalkMove:
        text = checked(given, "text")
        if may_pass and is_pass(text):
            return Pass()
        return Say(text=text, promise=optional(given, "promise"), corrects=given.get("corrects") is True)

    def read_delivery(given: dict[str, Any]) -> TalkMove:
        result = checked(given, "result")
        if may_pass and is_pass(result):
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
    return forms + [withdraw] * owes + [silent] * may_pass
