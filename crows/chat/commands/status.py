"""`status` and `flock`, which only tell. They read the records and call no model."""

from collections.abc import Callable, Iterable, Iterator

from crows.agent.approvals.approval import Approval, Proposal
from crows.agent.approvals.choice import Choice
from crows.agent.roost.lucidity import describe_lucidity
from crows.chat.command import Command
from crows.chat.talk.debts import UNSETTLED, Debt
from crows.chat.targets import newest_list
from crows.domain.flock import roster
from crows.domain.flock.record import record_of, suggest_move
from crows.domain.items.item import ICONS, UNFINISHED, TodoList, items_of, tally
from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.spend.cap import describe_raising
from crows.domain.spend.ledger import allowances, cap_of_nest, find_own_cap_reached, usage_today
from crows.engine.feature import Hook
from crows.engine.outbox import link_to, resolve_links
from crows.engine.tx import Db, Tx
from crows.lists.report import line
from crows.port import Menu
from crows.wording import count, join, shorten

_LISTS_SHOWN = 5
_NEEDS_SHOWN = 10


class StatusLines(Hook[Callable[[Db, Nest], Iterable[str]]]):
    """Gives what a feature has under way in a nest, for `status`."""


def describe_flock(db: Db, nest: Nest | None) -> str:
    lines = ["The flock:"]
    for crow in roster.everyone(db):
        record, away = record_of(db, crow), nest is not None and crow.name in nest.absent
        facts = [crow.trust, *([crow.status] if crow.status != "active" else ["not in this nest"] if away else [])]
        if record.items:
            facts.append(f"{count(record.items, 'item')}, {record.items - record.sent_back} passed at first review")
        move = suggest_move(db, crow) if crow.status == "active" else None
        advice = f" {roster.first(db, 'triager').name} proposes `flock {move} {crow.name}`." if move else ""
        lines.append(f"- **{crow.name}**: {crow.job} ({'; '.join(facts)}){advice}")
    return "\n".join(lines)


def describe_status(tx: Tx, nest: Nest) -> str:
    parts = ['**Stopped.** Say "resume" to go on.'] if is_stopped(tx, nest.id) else []
    unfinished = f"select list from items where nest = ?1 and state in {UNFINISHED}"
    clause = f"where id in ({unfinished} union select ?2) order by id desc"
    lists = tx.all(TodoList, clause, nest.id, newest_list(tx, nest))
    for todo in lists[:_LISTS_SHOWN]:
        items = items_of(tx, todo.id)
        needs = [item for item in items if item.state in ("asking", "blocked", "failed")]
        standing = f"waiting for a go-ahead (`start L{todo.id}`)" if todo.state == "waiting" else tally(items)
        lines = [f"**{link_to(f'L{todo.id}', todo.board)}:** {standing}"]
        lines += [line(item) for item in needs[:_NEEDS_SHOWN]]
        if len(needs) > _NEEDS_SHOWN:
            lines.append(f"- {ICONS['blocked']} and {len(needs) - _NEEDS_SHOWN} more that need you")
        parts.append("\n".join(lines))
    if len(lists) > _LISTS_SHOWN:
        parts.append(f"Also unfinished: {join([f'L{todo.id}' for todo in lists[_LISTS_SHOWN:]])}.")
    parts += filter(None, ["\n".join(_describe_room(tx, nest)), describe_lucidity(tx, nest.id, tx.now)])
    parts.append(describe_spend(tx, nest) if lists else "No lists here yet.")
    if not lists and cap_of_nest(tx, nest.id):
        parts.append(describe_spend(tx, nest))
    return resolve_links(tx, nest.id, "\n\n".join(parts))


def _describe_room(db: Db, nest: Nest) -> Iterator[str]:
    newest = f"order by +id desc limit {_LISTS_SHOWN}"  # the plus keeps SQLite from walking back through all of history
    for approval in db.all(Approval, "where nest = ? and verdict = 'pending' and proposal is not null", nest.id):
        title = db.get(Proposal, approval.proposal).title
        yield f"- **To answer:** {link_to(approval.code, approval.card)}, {title}"
    for choice in db.all(Choice, f"where nest = ? and item is null and chosen = '' {newest}", nest.id):
        yield f"- **To decide:** {link_to(f'D{choice.id}', choice.post)}, {shorten(choice.offer.question)}"
    for hook in db.features.declared(StatusLines):
        yield from hook.call(db, nest)
    here = "(select nest from threads where id = thread) = ?"
    for debt in db.all(
        Debt, f"where {UNSETTLED} and {here} and (kind = 'promise' or state != 'open') {newest}", nest.id
    ):
        matter = f"{debt.crow}, on {shorten(debt.quote) or 'a debate'}"
        if debt.state == "stalled":
            yield f"- **Stalled:** {matter} (`retry P{debt.id}`, `cancel P{debt.id}`)"
        else:
            yield f"- **{'Owed' if debt.state == 'open' else 'Parked at the cap'}:** {matter}"


def describe_spend(tx: Tx, nest: Nest) -> str:
    cap, times = tx.settings.spend, allowances(tx, tx.now)
    used, here, standing = usage_today(tx, tx.now).tokens, usage_today(tx, tx.now, nest.id), ""
    if reached := find_own_cap_reached(tx, tx.now, nest.id):
        standing = f" {reached} Work waits for midnight UTC, or until {describe_raising(nest)}."
    elif own := cap_of_nest(tx, nest.id):
        standing = f" That is {own.share(here):.0%} of its own cap of {own} a day."
    return (
        f"Today in this nest: {here}.{standing} All nests have used {used:,} of the day's "
        f"{cap.daily_tokens * times:,} tokens (or ${cap.daily_dollars * times:,.2f}, if that comes first)."
    )


_HELP = "`status` shows what is running and what needs you, and `budget` what is left to spend"
_STATUS = Menu("Show the lists here and what needs you")
_FLOCK = Menu("Meet the crows, or change one", "change", "For owners, such as: pause Rook")
COMMANDS = [
    Command("status", lambda call: describe_status(call.tx, call.nest), help=_HELP, place=50, menu=_STATUS),
    Command("flock", lambda call: describe_flock(call.tx, call.nest), menu=_FLOCK),
]
