"""How a list and its items stand, in words that need no manual."""

from collections import Counter
from collections.abc import Iterable

from crows.agent.approvals.approval import Approval
from crows.agent.tools.mail import SendMail
from crows.domain.items.item import Item, State, TodoList
from crows.engine.rows import Thread
from crows.engine.tx import Db, Tx
from crows.events.work import ListAccepted
from crows.murders.evidence import deeds_undone
from crows.wording import shorten

UNPICKED = "its tasks are still to be picked out"

_NAME = 60
_COUNTED_AS: dict[State, str] = {
    "done": "done",
    "drafted": "drafted",
    "working": "in progress",
    "reviewing": "in progress",
    "queued": "waiting",
    "asking": "need you",
    "blocked": "need you",
    "failed": "failed",
    "yours": "yours to do",
    "merged": "merged",
    "cancelled": "dropped",
}
_WITH_OTHERS = "assigned"
_ORDER = [*dict.fromkeys(_COUNTED_AS.values())]
_ORDER.insert(_ORDER.index("yours to do") + 1, _WITH_OTHERS)


def name_of(db: Db, todo: TodoList) -> str:
    """A list's own title, or else its first items. It is the same before and after items are added."""
    if todo.title:
        return shorten(todo.title, _NAME)
    if (thread := db.first(Thread, "where id = ?", todo.thread)) and thread.topic not in ("", todo.label):
        return thread.topic
    items = db.all(Item, "where list = ? order by state = 'cancelled', number limit 5", todo.id)
    items = [item for item in items if item.state != "cancelled"] or items  # one may be dropped from a preview
    first, *others = [item.title for item in items[:4]] or [""]
    name = shorten(first, _NAME)
    while others and len(longer := f"{name}, {shorten(others[0])}") <= _NAME:
        name, others = longer, others[1:]
    return f"{name.removesuffix('…')}…" if others or items[4:] else name


def keep_name(tx: Tx, event: ListAccepted) -> None:
    """Settle a list's name as that of its thread, since from now on it can gain items."""
    todo = tx.get(TodoList, event.list)
    if thread := tx.first(Thread, "where id = ?", todo.thread):
        tx.update(thread, topic=name_of(tx, todo))


def count_in_words(todo: TodoList, items: Iterable[Item]) -> str:
    counts = Counter(_WITH_OTHERS if is_a_colleagues(todo, item) else _COUNTED_AS[item.state] for item in items)
    found = [(counts[words], words) for words in _ORDER if counts[words]]
    return ", ".join("1 needs you" if one == (1, "need you") else f"{one[0]:,} {one[1]}" for one in found)


def is_a_colleagues(todo: TodoList, item: Item) -> bool:
    return item.state == "yours" and item.assignee is not None and item.assignee.id != todo.requester.id


def last_card(db: Db, item: Item) -> Approval | None:
    """The card that an item waits for, or whose end blocked it."""
    concerned = item.state == "asking" or item.block == "approval"
    return db.first(Approval, "where item = ? order by id desc", item.id) if concerned else None


def explain(db: Db, item: Item) -> str:
    """Why an item rests, where its stored reason would name a card or repeat a notice."""
    if item.block == "cap":
        return "parked at the daily cap"
    if item.block == "outage":
        return "the model is out of reach"
    if item.block == "approval" and (card := last_card(db, item)):
        why = f"{card.by} said no" if card.verdict == "rejected" else "no yes came in time"
        return f"{why}, so nothing was done"
    return ""


def advise_on_mail(db: Db, item: Item) -> str:
    """How to set mail up, if an item was left unsent where there is none."""
    is_unsent = item.state in ("drafted", "yours") and not item.assignee and "send" in deeds_undone(db, item)
    if is_unsent and SendMail.name not in db.setup.started.tools:
        return "The crows can send mail once an owner adds `[smtp]` to crows.toml. Each mail then asks for a yes."
    return ""
