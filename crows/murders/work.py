"""Apply the move that a crow made on an item."""

from typing import assert_never

from crows.agent.handing_back import tell_of_unseen
from crows.agent.moves import pick_crow
from crows.agent.tool_loop import call_tool
from crows.domain.items.item import Item
from crows.domain.items.posts import heading, post_about
from crows.domain.items.trail import add_step, add_summary
from crows.domain.nests import members
from crows.domain.nests.speech import catchphrase
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.checks import Measure, Measured
from crows.events.moves import Ask, Deliver, GiveBack, HandOff, UseTool
from crows.events.work import Moved, ResultSaved, SummedUp
from crows.murders.briefs import SaveResult, WorkTurn
from crows.murders.claim import proceed
from crows.murders.drafts import may_go_back, send_back_measured, take_draft
from crows.murders.hosts import host_for
from crows.murders.resting import block, give_back, post_result, save_if_long
from crows.murders.sources import cite_for_item
from crows.wording import excerpt

_SHAPES = ("ends", "wrapped")


def apply_move(tx: Tx, event: Moved) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    if event.recalled != item.recalled:
        tx.update(item, recalled=event.recalled)
    if event.answer:
        add_step(tx, item, "answer", item.holder, event.answer)
    if event.shortened:
        add_step(tx, item, "shortened", item.holder, event.shortened)
    tell_of_unseen(tx, item.nest, item.thread, event.unseen)
    match move := event.move:
        case Deliver():
            _deliver(tx, item, move, event.measures)
        case UseTool() if may_go_back(tx, item, event.measures):
            send_back_measured(tx, item, event.measures)
        case UseTool():
            if event.measures != item.measures:
                tx.update(item, measures=event.measures)
            call_tool(tx, item, item.holder, move, event.then)
        case HandOff():
            hand_off(tx, item, move)
        case Ask():
            block(tx, item, "question", move.question, crow=item.holder)
        case GiveBack() if item.helper:
            hand_back(tx, item, f"I can't help with that: {move.reason}")
        case GiveBack():
            give_back(tx, item, move.reason)
        case _:
            assert_never(move)


def take_summary(tx: Tx, event: SummedUp) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    add_summary(tx, item, event.text, event.last)
    host_for(tx, item).queue(tx, tx.brief(event.job, WorkTurn))  # the same turn, which it has not yet taken


def _deliver(tx: Tx, item: Item, move: Deliver, measures: tuple[Measure, ...]) -> None:
    result = cite_for_item(tx, item, move.result)
    if item.helper:
        hand_back(tx, item, result)
    else:
        remark, body = move.remark, move.result.rstrip()
        if any(check.kind in _SHAPES or check.text == "json" for check in item.checks) and result.startswith(body):
            result, remark = body, result.removeprefix(body).strip() or remark  # sources below it would spoil its shape
        draft = Measured(result=result, left_for_person=move.left_for_person, remark=remark, measures=measures)
        take_draft(tx, item, draft)


def hand_off(tx: Tx, item: Item, move: HandOff) -> None:
    helper = pick_crow(move.to, [crow for crow in members.workers(tx, item.nest) if crow.name != item.owner])
    if helper is None:
        add_step(
            tx, item, "notice", "", f'"{excerpt(move.to, 40)}" cannot take a hand-off, so the task is still yours.'
        )
    else:
        add_step(tx, item, "request", item.owner, move.request)
        post_about(tx, item, item.owner, f"{heading(item)} → {helper.name}\n{move.request}")
        claim = catchphrase(tx, helper, item.thread, item.id) or "I have it."
        post_about(tx, item, helper.name, claim, footer=f"Helping {item.owner} with #{item.number}")
        tx.update(item, helper=helper.name)
    proceed(tx, item)


def hand_back(tx: Tx, item: Item, text: str) -> None:
    if not save_if_long(tx, item, text):
        _post_part(tx, item, text, "")


def post_saved(tx: Tx, event: ResultSaved) -> None:
    job = tx.get(Job, event.job)
    item, saved = tx.get(Item, job.item), tx.brief(job, SaveResult)
    if item.helper:
        _post_part(tx, item, saved.text, event.path)
    else:
        post_result(tx, item, event.file, saved.buttons)


def _post_part(tx: Tx, item: Item, text: str, file: str) -> None:
    add_step(tx, item, "returned", item.helper, f"(Saved whole as {file}.)\n{text}" if file else text)
    post_about(tx, item, item.helper, f"{heading(item)} → {item.owner}\n{text}", footer="A part, not yet checked")
    tx.update(item, helper="")
    proceed(tx, item)
