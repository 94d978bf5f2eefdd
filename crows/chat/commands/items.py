"""What each command does. Typed, slashed or pressed, it takes this one path."""

import re
from collections.abc import Callable

from crows.agent.approvals.approval import Approval, decide
from crows.chat.command import Call, Miss
from crows.chat.commands import budget as room
from crows.chat.commands import memory
from crows.chat.commands import status as overview
from crows.chat.commands.nest import run_nest
from crows.chat.grammar import Command, parse_targets
from crows.chat.targets import find_item, find_list, newest_list
from crows.domain.items.item import UNFINISHED, Item, items_of
from crows.domain.nests.nest import all_stopped, ensure_nest, is_stopped
from crows.domain.nests.speech import answer
from crows.domain.spend.cap import extend_cap
from crows.domain.spend.ledger import find_cap_reached
from crows.domain.spend.stop import set_all_stopped, set_stopped
from crows.engine.tx import Tx
from crows.events.people import Gesture
from crows.events.views import Button
from crows.features.record.export import FORMATS, post_export
from crows.features.routines import command as routines
from crows.features.tuning import command as tuning
from crows.features.vault import command as vault
from crows.features.workshop.shipping import offer
from crows.features.x import command as public
from crows.lists.intake import accept, decline
from crows.murders import waking
from crows.wording import count


def run_command(tx: Tx, gesture: Gesture, command: Command, nearby: int | None) -> None:
    try:
        text = _TABLE[command.word](
            Call(tx, gesture, ensure_nest(tx, gesture.place, gesture.person), command.rest, nearby)
        )
    except Miss as miss:
        text = str(miss)
    if text:
        answer(tx, gesture, text)


def _stop(call: Call) -> str | None:
    tx, name = call.tx, call.person.name
    if call.rest:
        call.check_owner("stop every nest")
        set_all_stopped(tx, True, name)
        call.announce(f"{name} stopped the flock in every nest.", Button(label="Resume all", action="resume all"))
    elif call.nest.stopped:
        return 'Already stopped. Say "resume" to go on.'
    else:
        set_stopped(tx, call.nest, True, name)
        call.announce(f"{name} stopped the flock. Nothing is lost.", Button(label="Resume", action="resume"))
    return None


def _resume(call: Call) -> str | None:
    tx = call.tx
    if not is_stopped(tx, call.nest.id):
        return "Nothing is stopped here."
    if call.rest:
        call.check_owner("resume every nest")
        set_all_stopped(tx, False, call.person.name)
    elif all_stopped(tx):
        return 'Every nest is stopped, and only an owner can lift that, with "resume all".'
    set_stopped(tx, call.nest, False, call.person.name)
    call.announce(f"{call.person.name} let the flock go on.")
    return None


def _answer_card(call: Call, yes: bool) -> None:
    number, reason = re.findall(r"(?is)A(\d+)[\s:,.!–—-]*(.*)", call.rest)[0]
    approval = call.tx.first(Approval, "where nest = ? and id = ?", call.nest.id, int(number))
    if approval is None:
        call.tx.reply(f"There is no card A{number} here.")
    else:
        decide(call.tx, approval, call.person, yes, reason.strip())


def _start(call: Call) -> str | None:
    todo = find_list(call.tx, call.nest, parse_targets(call.rest)[0].list)
    if todo.state != "waiting":
        return f"L{todo.id} has already started."
    accept(call.tx, todo)
    return None


def _cancel(call: Call) -> str:
    if call.rest[:1].upper() == "R":
        return routines.cancel(call, call.rest)
    if call.rest[:1].upper() in ("P", "D", "T"):
        return room.drop_matter(call)
    tx, told = call.tx, []
    for target in parse_targets(call.rest):
        if target.number is not None:
            told.append(waking.cancel(tx, find_item(tx, call.nest, target, call.nearby), call.person))
            continue
        todo = find_list(tx, call.nest, target.list)
        if todo.state == "waiting":
            decline(tx, todo, call.person)
        for item in items_of(tx, todo.id):
            if item.state in UNFINISHED:
                waking.cancel(tx, item, call.person)
        told.append(f"Dropped what was left of L{todo.id}.")
    return "\n".join(told) or "Say what to drop: `cancel 3` for an item, or `cancel L2` for a list."


def _retry(call: Call) -> str:
    if call.rest[:1].upper() in ("A", "P"):
        return room.retry_matter(call)
    tx, targets = call.tx, parse_targets(call.rest)
    told = [waking.retry(tx, find_item(tx, call.nest, t, call.nearby), call.person) for t in targets if t.number]
    lists = [find_list(tx, call.nest, target.list).id for target in targets if not target.number]
    for todo in lists if targets else [call.nearby]:
        failed = tx.all(Item, "where nest = ? and state = 'failed' and list = coalesce(?, list)", call.nest.id, todo)
        for item in failed:
            waking.retry(tx, item, call.person)
        told.append(f"Trying {count(len(failed), 'failed item')} again." if failed else "Nothing has failed.")
    return "\n".join([*told, 'This nest is stopped until "resume".'] if is_stopped(tx, call.nest.id) else told)


def _extend(call: Call) -> str | None:
    if call.rest:
        return room.extend_exchanges(call)
    call.check_owner("extend the daily cap")
    if not find_cap_reached(call.tx, call.tx.now):  # so that two presses do not spend twice
        return "Today's cap has not been reached."
    extend_cap(call.tx)
    call.announce(f"{call.person.name} extended today's cap by one more day's worth.")
    return None


def _export(call: Call) -> str | None:
    named = [target.list for target in parse_targets(call.rest)]
    todo = find_list(call.tx, call.nest, named[0] if named else call.nearby or newest_list(call.tx, call.nest))
    word = next((word for word in re.findall("[a-z]+", call.rest.lower()) if word in FORMATS), "md")
    post_export(call.tx, todo, FORMATS[word], call.thread)
    return None


_TABLE: dict[str, Callable[[Call], str | None]] = {
    "help": lambda call: overview.HELP,
    "status": lambda call: overview.describe_status(call.tx, call.nest),
    "flock": room.flock,
    "budget": room.budget,
    "debate": room.debate,
    "choose": room.pick,
    "remember": memory.remember,
    "memory": memory.run_memory,
    "forget": memory.run_forget,
    "every": routines.run_every,
    "export": _export,
    "tune": tuning.run_tune,
    "vault": vault.run_vault,
    "x": public.run_x,
    "merge": lambda call: offer(call.tx, call.nest, int(call.rest[1:]), call.person, "merge"),
    "push": lambda call: offer(call.tx, call.nest, int(call.rest[1:]), call.person, "push"),
    "nest": run_nest,
    "stop": _stop,
    "resume": _resume,
    "extend": _extend,
    "start": _start,
    "cancel": _cancel,
    "retry": _retry,
    "approve": lambda call: _answer_card(call, yes=True),
    "reject": lambda call: _answer_card(call, yes=False),
}
