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
from crows.domain.items.item import UNFINISHED, TodoList, items_of
from crows.domain.items.naming import link_words, some_of
from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.spend.cap import describe_raising
from crows.domain.spend.ledger import cap_of_nest, find_cap_reached, find_own_cap_reached, shared_cap, usage_today
from crows.engine.feature import Hook
from crows.engine.outbox import link_to, resolve_parts
from crows.engine.tx import Db, Tx
from crows.events.people import Person
from crows.events.views import MAX_BUTTONS, MAX_PARTS, Button, Part, Reply
from crows.lists.attention import describe_need, open_for
from crows.lists.standing import UNPICKED, count_in_words, name_of
from crows.port import Menu
from crows.wording import count, shorten

_LISTS_SHOWN = 5
_NEEDS_SHOWN = 15
_WITH_BUTTONS = min(MAX_PARTS - 3, (MAX_BUTTONS - 1) // 2)
"""How many needs get buttons, two each. The stop notice, the heading and the rest take three of the parts."""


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


def describe_status(tx: Tx, nest: Nest, person: Person) -> Reply:
    """What waits for a person, and how the lists stand. It may be posted, so it tells of no other nest."""
    parts = []
    if is_stopped(tx, nest.id) and not nest.parked:
        resume = Button(label="Resume", action="resume", style="primary")
        parts.append(Part(text='**Stopped.** Say "resume" to go on.', buttons=(resume,)))
    subjects = open_for(tx, nest, person)
    needs = [describe_need(tx, subject) for subject in subjects[:_NEEDS_SHOWN]]
    lines = [need.as_part(60, 120) for need in needs]
    if lines:
        parts += [Part(text="**Needs you**"), *lines[:_WITH_BUTTONS]]
    others = [line.text for line in lines[_WITH_BUTTONS:]]
    if rest := len(subjects) - len(needs):
        others.append(f"… and {rest:,} more, on the boards")
    lists, room = _describe_lists(tx, nest), _describe_room(tx, nest, {need.post for need in needs})
    sections = [
        "\n".join(others),
        lists or "No lists here yet.",
        "\n".join(room),
        describe_lucidity(tx, nest.id, tx.now),
        _describe_spend(tx, nest) if lists or cap_of_nest(tx, nest.id) else "",
    ]
    parts.append(Part(text="\n\n".join(filter(None, sections))))
    return Reply(resolve_parts(tx, nest.id, parts))


def _describe_lists(db: Db, nest: Nest) -> str:
    unfinished = f"select list from items where nest = ?1 and state in {UNFINISHED}"
    lists = db.all(
        TodoList, f"where id in ({unfinished} union select ?2) order by id desc", nest.id, newest_list(db, nest)
    )
    lines = []
    for todo in lists[:_LISTS_SHOWN]:
        if not (items := items_of(db, todo.id)):
            lines.append(f"- L{todo.id} ({todo.requester.name}): {UNPICKED}")
            continue
        standing = "waiting for a go-ahead" if todo.state == "waiting" else count_in_words(todo, items)
        lines.append(f"- L{todo.id} {link_words(name_of(db, todo), todo.board)} ({todo.requester.name}): {standing}")
    if older := [f"L{todo.id}" for todo in lists[_LISTS_SHOWN:]]:
        lines.append(f"- Also unfinished: {', '.join(some_of(older, _NEEDS_SHOWN))}")
    return "\n".join(["**Lists**", *lines]) if lines else ""


def _describe_room(db: Db, nest: Nest, shown: set[int | None]) -> Iterator[str]:
    """What is open outside the lists, but for the posts that are `shown` already."""
    newest = f"order by +id desc limit {_LISTS_SHOWN}"  # the plus keeps SQLite from walking back through all of history
    for approval in db.all(Approval, "where nest = ? and verdict = 'pending' and proposal is not null", nest.id):
        if approval.card not in shown:
            title = db.get(Proposal, approval.proposal).title
            yield f"- **To answer:** {link_to(approval.code, approval.card)}, {title}"
    for choice in db.all(Choice, f"where nest = ? and item is null and chosen = '' {newest}", nest.id):
        if choice.post not in shown:
            yield f"- **To decide:** {link_words(choice.offer.question, choice.post)}"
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


def describe_own_cap(tx: Tx, nest: Nest) -> str:
    """How a nest stands against its own cap. Empty if it has none."""
    if reached := find_own_cap_reached(tx, tx.now, nest.id):
        return f"{reached} Work waits for midnight UTC, or until {describe_raising(nest)}."
    own, here = cap_of_nest(tx, nest.id), usage_today(tx, tx.now, nest.id)
    return f"This nest has used {own.share(here):.0%} of its own cap of {own} a day." if own else ""


def _describe_spend(tx: Tx, nest: Nest) -> str:
    share = shared_cap(tx, tx.now).share(usage_today(tx, tx.now))
    shared = find_cap_reached(tx, tx.now) or f"The flock has used {share:.0%} of the daily cap on its spending."
    return f"{describe_own_cap(tx, nest)} {shared} `budget` has the figures.".strip()


_HELP = "`status` shows what is running and what needs you, and `budget` what is left to spend"
_STATUS = Menu("Show the lists here and what needs you")
_FLOCK = Menu("Meet the crows, or change one", "change", "For owners, such as: pause Rook")
COMMANDS = [
    Command(
        "status", lambda call: describe_status(call.tx, call.nest, call.person), help=_HELP, place=50, menu=_STATUS
    ),
    Command("flock", lambda call: describe_flock(call.tx, call.nest), menu=_FLOCK),
]
