"""Answering a card: `approve`, `reject`, `choose`, and `retry A7` or `renew` to have cards asked again."""

import re
from functools import partial

from crows.agent.approvals.approval import Approval, ask_again, can_ask_again, decide
from crows.agent.approvals.card import is_newest
from crows.agent.approvals.choice import Choice, choose
from crows.agent.approvals.doubts import is_older_than
from crows.agent.tools.actions import Action
from crows.chat.command import Call, Command, CommandError, as_typed, without_courtesy
from crows.chat.grammar import NUMBER
from crows.chat.talk.hosting import renew_card
from crows.chat.targets import find_list
from crows.domain.items.item import Item
from crows.domain.nests.nest import RESUME_FIRST, is_stopped
from crows.domain.nests.threads import find_post
from crows.engine.tx import Tx
from crows.events.people import Person, Pressed
from crows.murders.waking import retry
from crows.wording import count

_LAST_EXPIRED = """verdict = 'expired' and id in (
    select max(id) from approvals where nest = ?1
    group by item, proposal, (select talk from actions where actions.id = action))"""
_OF_LIST = """(
    item in (select id from items where list in (
        select id from lists where id = ?2 or parent in (select id from items where list = ?2)))
    or proposal in (select id from proposals where thread in (select id from threads where list = ?2))
    or (select list from talks where id = (select talk from actions where actions.id = action)) = ?2)"""
_OF_PERSON = "json_extract(requester, '$.id') = ?2"


def _answer_card(call: Call, yes: bool) -> None:
    number, reason = re.findall(r"(?is)A(\d+)[\s:,.!–—-]*(.*)", call.rest)[0]
    approval = call.tx.first(Approval, "where nest = ? and id = ?", call.nest.id, int(number))
    if approval is None:
        call.tx.reply(f"There is no card A{number} here.")
    elif isinstance(call.gesture, Pressed) and _is_on_older_card(call, call.gesture.message, approval):
        call.tx.reply(
            f"That button is on an older card of the same number, so it did not count. Use the new A{number}."
        )
    else:
        decide(call.tx, approval, call.person, yes, reason.strip())


def _is_on_older_card(call: Call, message: str, approval: Approval) -> bool:
    """A new home counts its cards from A1 again, and an earlier home's may still stand in the channel."""
    own = find_post(call.tx, call.nest, message)
    return (own is None or own.id != approval.card) and is_older_than(call.tx, message, approval.card)


def _pick(call: Call) -> None:
    number, letter = call.rest.upper().split()
    choice = call.tx.first(Choice, "where nest = ? and id = ?", call.nest.id, int(number[1:]))
    if choice is None:
        raise CommandError(f"There is no decision {number} here.")
    choose(call.tx, choice, call.person, letter)


def _ask_again(call: Call) -> str:
    tx, number = call.tx, int(call.rest[1:])
    if is_stopped(tx, call.nest.id):
        raise CommandError(RESUME_FIRST)
    clause = "where nest = ? and id = ? and proposal is not null and verdict not in ('pending', 'approved')"
    approval = tx.first(Approval, clause, call.nest.id, number)
    if approval is None or not (is_newest(tx, approval) and can_ask_again(tx, approval)):
        raise CommandError(f"A{number} is not a closed card that can be asked again. For an item, use its number.")
    return f"Asked again, as {ask_again(tx, approval).code}."


def _renew(call: Call) -> str:
    """Put up anew each card that expired, of one list or else of this person. None of them is approved by it."""
    tx, nest = call.tx, call.nest
    if is_stopped(tx, nest.id):
        raise CommandError(RESUME_FIRST)
    whose, key = (_OF_LIST, find_list(tx, nest, int(call.rest[1:])).id) if call.rest else (_OF_PERSON, call.person.id)
    renewed = 0
    for approval in tx.all(Approval, f"where {_LAST_EXPIRED} and {whose} order by id", nest.id, key):
        renewed += _renew_one(tx, approval, call.person)
    if not renewed:
        return "No expired card is waiting to be asked again."
    return f"Bringing back {count(renewed, 'card')}. {'Each' if renewed > 1 else 'It'} still needs its own yes."


def _renew_one(tx: Tx, approval: Approval, person: Person) -> bool:
    if action := tx.first(Action, "where id = ? and talk is not null", approval.action):
        return renew_card(tx, action, person)
    if item := tx.first(Item, "where id = ? and block = 'approval'", approval.item):
        retry(tx, item, person)
    elif approval.proposal and can_ask_again(tx, approval):
        ask_again(tx, approval)
    else:
        return False
    return True


# A guest's answer goes on to `decide`, the one gate for all answers.
_answer = partial(Command, is_meant=lambda to: to.to_flock or to.in_nest, for_guests=True)
_HELP = "`approve A7` or `reject A7 why` answers a card, as do its buttons, ✅ and ❌"
COMMANDS = [
    # "approve A7?" is a question.
    _answer(
        "approve",
        partial(_answer_card, yes=True),
        takes=f"A{NUMBER}",
        help=_HELP,
        place=10,
        tidy=partial(without_courtesy, marks=".! "),
    ),
    _answer("reject", partial(_answer_card, yes=False), rf"A{NUMBER}\b.*", tidy=as_typed),
    Command("choose", _pick, f"D{NUMBER} [AB]"),
    Command("retry", _ask_again, f"A{NUMBER}"),
    Command("renew", _renew, f"(?:L{NUMBER})?", help="`renew` brings back your cards that expired", place=11),
]
