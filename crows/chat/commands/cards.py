"""Answering a card: `approve`, `reject`, `choose`, and `retry A7` to have one asked again."""

import re
from functools import partial

from crows.agent.approvals.approval import Approval, ask_again, can_ask_again, decide
from crows.agent.approvals.card import is_newest
from crows.agent.approvals.choice import Choice, choose
from crows.chat.command import Call, Command, CommandError, as_typed, without_courtesy
from crows.chat.grammar import NUMBER
from crows.domain.nests.nest import RESUME_FIRST, is_stopped


def _answer_card(call: Call, yes: bool) -> None:
    number, reason = re.findall(r"(?is)A(\d+)[\s:,.!–—-]*(.*)", call.rest)[0]
    approval = call.tx.first(Approval, "where nest = ? and id = ?", call.nest.id, int(number))
    if approval is None:
        call.tx.reply(f"There is no card A{number} here.")
    else:
        decide(call.tx, approval, call.person, yes, reason.strip())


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
]
