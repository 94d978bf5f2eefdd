"""Run the errand that Pica or Corvin chose for a person. It is what the person's own command would do."""

from typing import Any, assert_never

from crows.agent.approvals.approval import Approval, Proposal
from crows.agent.approvals.choice import Choice, put_choice
from crows.chat.commands.memory import keep_fact
from crows.chat.commands.status import describe_status
from crows.chat.talk.turn import TalkTurn, ask_crow
from crows.domain.flock import roster
from crows.domain.nests.founding import NewChannel
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import answer
from crows.engine.rows import Job, Thread
from crows.engine.tx import Tx
from crows.events import moves
from crows.events.room import Answered
from crows.events.work import ApprovalClosed
from crows.features.debates.debate import request_debate
from crows.features.staff.changes import SaveCrow, carry_out, propose_change
from crows.features.staff.relays import relay
from crows.features.staff.rooms import form_room, propose_room
from crows.features.workshop.shipping import ship
from crows.lists.intake import take_list


def run_errand(tx: Tx, event: Answered) -> None:
    turn, move = tx.brief(tx.get(Job, event.job), TalkTurn), event.move
    if turn.said is None or not isinstance(move, moves.Errand):
        return
    said, thread = turn.said, tx.get(Thread, turn.thread)
    nest = tx.get(Nest, thread.nest)
    match move:
        case moves.Remember():
            answer(tx, said, keep_fact(tx, nest, said.person, move.fact))
        case moves.TakeList():
            take_list(tx, said, move.text)
        case moves.ShowStatus():
            answer(tx, said, describe_status(tx, nest))
        case moves.Relay():
            relay(tx, turn, said.person, move)
        case moves.StartDebate():
            request_debate(tx, said, nest, said.text)
        case moves.OfferChoice():
            put_choice(tx, Choice(nest=nest.id, thread=thread.id, requester=said.person, crow=turn.crow, offer=move))
        case moves.ChangeFlock():
            propose_change(tx, thread, said.person, move)
        case moves.FormRoom():
            propose_room(tx, thread, said, move)
        case _:
            assert_never(move)


def follow_verdict(tx: Tx, event: ApprovalClosed) -> None:
    approval = tx.get(Approval, event.approval)
    if approval.proposal is None:
        return
    proposal = tx.get(Proposal, approval.proposal)
    plan = proposal.plan
    if approval.verdict == "approved":
        if "Ship" in plan:
            ship(tx, proposal)
        elif "SaveCrow" in plan:
            carry_out(tx, proposal.nest, proposal.thread, tx.load(SaveCrow, plan["SaveCrow"]), approval.by)
        elif "NewChannel" in plan:
            form_room(tx, proposal.nest, tx.load(NewChannel, plan["NewChannel"]))
    elif approval.verdict == "rejected" and approval.reason and _came_of_talk(plan):
        _revise(tx, proposal, approval)


def _came_of_talk(plan: dict[str, Any]) -> bool:
    """No other card may reach a turn that can run errands: a draft for X, for one, can echo a stranger."""
    return "NewChannel" in plan or ("SaveCrow" in plan and plan["SaveCrow"]["what"] != "tune")


def _revise(tx: Tx, proposal: Proposal, approval: Approval) -> None:
    """The request is put again, with the card and the reason added."""
    asked = "where thread = ? and kind = 'TalkTurn' and json_extract(brief, '$.said') is not null order by id desc"
    job = tx.first(Job, asked, proposal.thread)
    if job is not None and (said := tx.brief(job, TalkTurn).said):
        text = f"{said.text}\n\n{approval.by} rejected this:\n{proposal.details}\nWhat to change: {approval.reason}"
        ask_crow(tx, said.model_copy(update={"text": text}), roster.first(tx, "triager"), None, None)
