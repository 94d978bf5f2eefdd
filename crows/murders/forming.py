"""Put a triaged list's items into murders, each with a thread, and say who does what."""

from collections import Counter

from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList, enter
from crows.domain.nests.speech import say
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events.views import Note
from crows.events.work import ListSorted
from crows.murders.resting import block
from crows.wording import join, shorten

_UNPLACED = "where list = ? and thread is null and state in ('queued', 'merged') order by number"


def form_murders(tx: Tx, event: ListSorted) -> None:
    todo = tx.get(TodoList, event.list)
    items = tx.all(Item, _UNPLACED, todo.id)
    if not items:  # two changes in one step both found the list sorted
        return
    work = [item for item in items if item.state == "queued" and item.kind != "yours"]
    first_time = not tx.rows("select 1 from items where list = ? and thread is not null", todo.id)
    groups = _group(tx, todo, work) if first_time and len(work) > tx.settings.work.one_murder_up_to else []

    triager = roster.first(tx, "triager")
    text = f"{triager.catchphrase(todo.id)}\n\n{_assignments(tx, items)}".strip()
    post = say(tx, todo.nest, triager.name, Note(text=text), thread=todo.thread, list=todo.id)
    for item in items:
        tx.update(item, thread=todo.thread)
    for number, group in enumerate(groups if len(groups) > 1 else [], 1):
        _open_thread(tx, todo, number, group)

    for item in items:
        if item.state == "merged":
            continue
        if item.kind == "yours":
            enter(tx, item, "yours", reason=item.advice, post=post.id)
        elif item.kind == "ask":
            block(tx, item, "question", item.advice, crow=item.owner)
        else:
            enter(tx, item, "queued")


def _numbers(items: list[Item]) -> str:
    return ", ".join(f"#{item.number}" for item in items)


def _assignments(tx: Tx, items: list[Item]) -> str:
    owners: dict[str, list[Item]] = {}
    others = []
    for item in items:
        if item.state == "merged":
            others.append(f"- #{item.number}: {item.reason}")
        elif item.kind == "yours":
            others.append(f"- **Yours:** {item.label} — {item.advice}")
        else:
            owners.setdefault(item.owner, []).append(item)
    lines = [f"- **{owner}:** {_numbers(owned)}" for owner, owned in owners.items()]
    checks = [f"- **{roster.first(tx, 'reviewer').name}** checks the work."] if owners else []
    return "\n".join(lines + checks + others)


def _group(tx: Tx, todo: TodoList, items: list[Item]) -> list[list[Item]]:
    """Group items by topic where they share one and otherwise by owner, keeping dependent items together."""
    topics = Counter(item.topic.casefold() for item in items if item.topic)
    key = {i.id: i.topic.casefold() if topics[i.topic.casefold()] > 1 else f"@{i.owner}" for i in items}
    links = "select item, needs.needs from needs join items on items.id = item where list = ? order by 1, 2"
    for waiting, needed in tx.rows(links, todo.id):
        if waiting in key and needed in key:
            old, new = key[waiting], key[needed]
            key = {item: new if held == old else held for item, held in key.items()}
    by_key: dict[str, list[Item]] = {}
    for item in items:
        by_key.setdefault(key[item.id], []).append(item)
    groups = sorted(by_key.values(), key=len, reverse=True)
    # A thread for a single item is more to open than it is worth.
    while len(groups) > tx.settings.work.murders or (len(groups) > 1 and len(groups[-1]) == 1):
        groups = sorted([*groups[:-2], groups[-2] + groups[-1]], key=len, reverse=True)
    return sorted((sorted(group, key=lambda item: item.number) for group in groups), key=lambda g: g[0].number)


def _open_thread(tx: Tx, todo: TodoList, number: int, items: list[Item]) -> None:
    lead, *others = [owner for owner, _ in Counter(item.owner for item in items).most_common()]
    topics = [topic for topic, _ in Counter(item.topic for item in items if item.topic).most_common(3)]
    name = f"L{todo.id} murder {number}" + (f": {shorten(join(topics), 60)}" if topics else "")
    crew = f"{lead} leads" + (f", with {join(others)}" if others else "")
    text = f"**{name}** (a work group)\n{crew}. {roster.first(tx, 'reviewer').name} reviews.\n{_numbers(items)}"
    root = say(tx, todo.nest, lead, Note(text=text), list=todo.id)
    thread = tx.add(Thread(nest=todo.nest, root=root.id, list=todo.id, topic=name))
    for item in items:
        tx.update(item, thread=thread.id)
