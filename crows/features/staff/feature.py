"""What the staff's errands add to crows, and what follows their cards."""

from crows.agent.approvals.approval import Approval, Proposal, ProposalKind
from crows.chat.command import Call, Command, CommandError
from crows.chat.talk.errands import ErrandKind
from crows.chat.talk.turn import TalkTurn, ask_crow
from crows.domain.flock import roster
from crows.domain.nests.founding import NewChannel
from crows.engine.feature import Feature, JobKind
from crows.engine.rows import Job, of_kind
from crows.engine.tx import Tx
from crows.events.moves import ChangeFlock, FormRoom, Relay
from crows.events.room import FlockSaved
from crows.events.work import ChannelMade
from crows.features.staff import changes, relays, rooms
from crows.features.staff.changes import SaveCrow

_CHANGES = {
    "active": ("pause", "promote", "demote", "retire", "undo"),
    "paused": ("wake", "retire"),
    "retired": ("wake",),
}


def _change_flock(call: Call) -> None:
    """Change the flock at an owner's own command, which needs no card."""
    change, _, name = call.rest.partition(" ")
    call.check_owner("change the flock directly; Corvin can put it to them")
    try:
        plan = changes.draw_up(call.tx, ChangeFlock.model_validate({"change": change.lower(), "name": name}))
    except changes.Refusal as refusal:
        raise CommandError(str(refusal)) from None
    changes.carry_out(call.tx, call.nest.id, call.thread, plan, call.person.name)


def _follow_card(tx: Tx, approval: Approval, proposal: Proposal, plan: SaveCrow | NewChannel) -> None:
    if approval.verdict == "approved" and isinstance(plan, SaveCrow):
        changes.carry_out(tx, proposal.nest, proposal.thread, plan, approval.by)
    elif approval.verdict == "approved" and isinstance(plan, NewChannel):
        rooms.form_room(tx, proposal.nest, plan)
    elif (
        approval.verdict == "rejected" and approval.reason and not (isinstance(plan, SaveCrow) and plan.what == "tune")
    ):
        _revise(tx, proposal, approval)


def _revise(tx: Tx, proposal: Proposal, approval: Approval) -> None:
    """Put the request again, with the card and the reason added. Only a card that came of talk may go back to it."""
    asked = f"where thread = ? and {of_kind(TalkTurn)} and json_extract(brief, '$.said') is not null order by id desc"
    job = tx.first(Job, asked, proposal.thread)
    if job is not None and (said := tx.brief(job, TalkTurn).said):
        text = f"{said.text}\n\n{approval.by} rejected this:\n{proposal.details}\nWhat to change: {approval.reason}"
        ask_crow(
            tx,
            said.model_copy(update={"text": text, "files": (), "attached": ""}),
            roster.first(tx, "triager"),
            None,
            None,
        )


STAFF = Feature(
    "staff",
    rules={FlockSaved: [changes.note_change], ChannelMade: [rooms.start_in_new_nest]},
    jobs=[JobKind(SaveCrow, changes.save, changes.explain_failure)],
    proposals=[ProposalKind(SaveCrow, _follow_card), ProposalKind(NewChannel, _follow_card)],
    commands=[
        Command(
            "flock",
            _change_flock,
            takes=r"undo|(?:pause|wake|retire|promote|demote|undo) @?[\w-]+",
            suggest=lambda db, nest: [
                f"{word} {crow.name}" for crow in roster.everyone(db) for word in _CHANGES[crow.status]
            ],
        )
    ],
    hooks=[
        ErrandKind(Relay, relays.relay),
        ErrandKind(ChangeFlock, changes.propose_change),
        ErrandKind(FormRoom, rooms.propose_room),
    ],
)
