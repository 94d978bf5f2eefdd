"""What each command does. Typed, slashed or pressed, it takes this one path."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from crows.approvals.approval import Approval, decide
from crows.commands import overview
from crows.commands.grammar import Command, parse_targets
from crows.commands.targets import Miss, find_item, find_list
from crows.engine.tx import Tx
from crows.events.people import Commanded, Gesture, Person, Said
from crows.events.views import Button
from crows.events.work import NestChanged
from crows.items.item import ACTIVE, Item, items_of
from crows.lists.intake import accept, decline
from crows.murders import waking
from crows.nests.nest import Nest, all_stopped, ensure_nest, is_owner, is_stopped
from crows.nests.speech import announce, answer, count, join
from crows.nests.threads import thread_for_answer
from crows.spend.cap import extend_cap
from crows.spend.ledger import find_cap_reached
from crows.spend.stop import set_all_stopped, set_stopped
from crows.tools.toolbox import granted, outward_tools


@dataclass(frozen=True)
class Call:
    tx: Tx
    gesture: Gesture
    nest: Nest
    rest: str
    nearby: int | None
    """The list in whose thread it was said."""

    @property
    def person(self) -> Person:
        return self.gesture.person

    def check_owner(self, deed: str) -> None:
        if not is_owner(self.tx, self.nest.platform, self.person):
            entry = f"{self.nest.platform}:{self.person.id}"
            raise Miss(f'Only an owner can {deed}. To become one, have `"{entry}"` added to `owners` in crows.toml.')

    def announce(self, text: str, *buttons: Button) -> None:
        thread = thread_for_answer(self.tx, self.nest, self.gesture).id if isinstance(self.gesture, Said) else None
        announce(self.tx, self.nest.id, text, buttons, thread)


def run_command(tx: Tx, gesture: Gesture, command: Command, nearby: int | None) -> None:
    try:
        text = _TABLE[command.word](Call(tx, gesture, ensure_nest(tx, gesture), command.rest, nearby))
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
    tx, told = call.tx, []
    for target in parse_targets(call.rest):
        if target.number is not None:
            told.append(waking.cancel(tx, find_item(tx, call.nest, target, call.nearby), call.person))
            continue
        todo = find_list(tx, call.nest, target.list)
        if todo.state == "waiting":
            decline(tx, todo, call.person)
        for item in items_of(tx, todo.id):
            if item.state in (*ACTIVE, "blocked", "failed"):
                waking.cancel(tx, item, call.person)
        told.append(f"Dropped what was left of L{todo.id}.")
    return "\n".join(told) or "Say what to drop: `cancel 3` for an item, or `cancel L2` for a list."


def _retry(call: Call) -> str:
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
    call.check_owner("extend the daily cap")
    if not find_cap_reached(call.tx, call.tx.now):  # so that two presses do not spend twice
        return "Today's cap has not been reached."
    extend_cap(call.tx)
    call.announce(f"{call.person.name} extended today's cap by one more day's worth.")
    return None


def _nest(call: Call) -> str:
    tx, nest = call.tx, call.nest
    what, _, value = call.rest.lower().partition(" ")
    if what == "approvers" and value:
        call.check_owner("set approvers")
        people = call.gesture.mentions if isinstance(call.gesture, Said | Commanded) else ()
        if guests := [person.name for person in people if person.guest]:
            raise Miss(f"A guest cannot be an approver: {join(guests)}.")
        if not people and value != "none":
            raise Miss("Pick each approver from the @ list, or say `nest approvers none`.")
        tx.update(nest, approvers=people)
    elif what in ("grant", "revoke"):
        call.check_owner(f"{what} a tool")
        if value not in outward_tools(tx):
            known = join(outward_tools(tx)) or "none; `send_mail` needs `[smtp]` in crows.toml"
            raise Miss(f"No tool called `{value}` is set up. The tools to grant: {known}.")
        others = [tool for tool in granted(tx, nest.id) if tool != value]
        tx.update(nest, tools=[*others, value] if what == "grant" else others)
    if value:
        tx.record(NestChanged(nest=nest.id, by=call.person.name))
    return overview.describe_nest(tx, nest)


_TABLE: dict[str, Callable[[Call], str | None]] = {
    "help": lambda call: overview.HELP,
    "status": lambda call: overview.describe_status(call.tx, call.nest),
    "flock": lambda call: overview.describe_flock(call.tx),
    "budget": lambda call: overview.describe_spend(call.tx, call.nest),
    "nest": _nest,
    "stop": _stop,
    "resume": _resume,
    "extend": _extend,
    "start": _start,
    "cancel": _cancel,
    "retry": _retry,
    "approve": lambda call: _answer_card(call, yes=True),
    "reject": lambda call: _answer_card(call, yes=False),
}
