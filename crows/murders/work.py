"""Apply the move that a crow made on an item."""

from typing import assert_never

from crows.agent.claims import find_false_claim
from crows.agent.handing_back import tell_of_unseen
from crows.agent.moves import pick_crow
from crows.agent.tool_loop import call_tool
from crows.agent.tools import attachments
from crows.agent.tools.actions import deeds_on_record, tool_record
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.items.posts import heading, post_about
from crows.domain.items.trail import add_step, add_summary, task_text
from crows.domain.nests import members
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.moves import Ask, Deliver, GiveBack, HandOff, UseTool
from crows.events.work import Moved, ResultSaved, SummedUp
from crows.murders.briefs import SaveResult, WorkTurn
from crows.murders.claim import proceed
from crows.murders.hosts import host_for
from crows.murders.resting import block, give_back, post_result, save_if_long
from crows.murders.review import send_back
from crows.murders.sources import cite_for_item
from crows.wording import excerpt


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
            _deliver(tx, item, move)
        case UseTool():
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


def _deliver(tx: Tx, item: Item, move: Deliver) -> None:
    record = tool_record(tx, item)
    task = task_text(tx, item)
    ran = deeds_on_record(tx, [action for action in record if action.recent or action.effect == "read"])
    ran |= {"read"} if attachments.of_list(tx, item.list) else set()  # its prompt shows them
    failed = tx.column("select tool from actions where item = ? and state = 'failed'", item.id)
    claim = find_false_claim(move.result, task, ran, failed) or find_false_claim(move.remark, task, ran, failed)
    if claim is not None:
        fault = f'It says "{excerpt(claim, 200)}", but the tool record shows no such thing. Claim only what was done.'
        if item.helper:
            add_step(tx, item, "notice", "", fault)
            proceed(tx, item)
        else:
            send_back(tx, item, roster.first(tx, "reviewer").name, fault)
    elif item.helper:
        hand_back(tx, item, cite_for_item(tx, item, move.result))
    else:
        result, left, remark = cite_for_item(tx, item, move.result), move.left_for_person, move.remark
        tx.update(item, result=result, left_for_person=left, remark=remark, unreviewed=True, reviewer="")
        proceed(tx, item)


def hand_off(tx: Tx, item: Item, move: HandOff) -> None:
    helper = pick_crow(move.to, [crow for crow in members.workers(tx, item.nest) if crow.name != item.owner])
    if helper is None:
        add_step(
            tx, item, "notice", "", f'"{excerpt(move.to, 40)}" cannot take a hand-off, so the task is still yours.'
        )
    else:
        add_step(tx, item, "request", item.owner, move.request)
        post_about(tx, item, item.owner, f"{heading(item)} → {helper.name}\n{move.request}")
        claim = helper.catchphrase(item.id) or "I have it."
        post_about(tx, item, helper.name, claim, footer=f"Claimed part of #{item.number} for {item.owner}")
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
