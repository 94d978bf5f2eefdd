"""A room made for a task: a murder in a thread of its own, or a new nest if the person asked for one."""

import re

from crows.agent.approvals.approval import Proposal, as_plan, ask_proposal
from crows.agent.moves import pick_crow
from crows.chat.talk.errands import ErrandCall
from crows.domain.flock import roster
from crows.domain.nests.founding import NewChannel
from crows.domain.nests.members import workers
from crows.domain.nests.nest import TERMINAL, find_nest
from crows.domain.nests.speech import announce, say
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events.moves import FormRoom
from crows.events.views import Note
from crows.events.work import ChannelMade
from crows.features.staff.relays import put_to
from crows.wording import join, shorten


def propose_room(tx: Tx, call: ErrandCall, move: FormRoom) -> None:
    said, thread = call.said, tx.get(Thread, call.turn.thread)
    channel = "" if said.place.platform == TERMINAL else "-".join(re.findall(r"[^\W_]+", move.channel.lower()))[:80]
    present = roster.with_role(tx, "worker") if channel else workers(tx, thread.nest)
    crew = list(dict.fromkeys(crow.name for name in move.crows if (crow := pick_crow(name, present))))
    if not crew:
        announce(
            tx,
            thread.nest,
            f"Which crows should be in it? There are {join([c.name for c in present])}.",
            thread=thread.id,
        )
        return
    plan = NewChannel(name=channel, beside=said.place, person=said.person, thread=thread.id, crew=crew, task=move.task)
    proposal = Proposal(
        nest=thread.nest,
        thread=thread.id,
        crow=roster.first(tx, "triager").name,
        title=f"make the channel #{channel}" if channel else "form a work group, in a thread of its own",
        details=f"Task: {move.task}\nCrows: {', '.join(crew)}",
        plan=as_plan(tx, plan),
    )
    ask_proposal(tx, tx.add(proposal), said.person)


def form_room(tx: Tx, nest: int, plan: NewChannel) -> None:
    if plan.name:
        tx.queue(plan, nest, rank=0, once=True)
    else:
        _start_task(tx, nest, plan)


def start_in_new_nest(tx: Tx, event: ChannelMade) -> None:
    plan, nest = tx.brief(event.job, NewChannel), find_nest(tx, event.place)
    if plan.task and nest is not None:
        _start_task(tx, nest.id, plan)


def _start_task(tx: Tx, nest: int, plan: NewChannel) -> None:
    chief, (lead, *others) = roster.first(tx, "triager").name, plan.crew
    crew = f"{lead} leads" + (f", with {join(others)}" if others else "")
    root = say(tx, nest, chief, Note(text=f"**A murder** (a work group) for {plan.person.name}. {crew}."))
    thread = tx.add(Thread(nest=nest, root=root.id, topic=shorten(plan.task)))
    helpers = f"\nCall on {join([f'@{name}' for name in others], 'or')} for their part." if others else ""
    put_to(tx, thread, chief, lead, plan.task + helpers, None)
