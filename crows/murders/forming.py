"""Put a triaged list's items into murders, each with a thread, and say who does what."""

from collections import Counter

from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList, enter
from crows.domain.items.naming import as_text, mention_list, name_item, some_of
from crows.domain.nests.speech import catchphrase, say
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events.views import Note
from crows.events.work import ListSorted
from crows.murders.assigning import hand_to_person
from crows.murders.resting import block, give_back
from crows.murders.ungranted import find_ungranted
from crows.wording import join, shorten

_UNPLACED = "where list = ? and thread is null and state in ('queued', 'merged') order by number"
_NAMED_FOR_A_CROW = 5
_NAMED_IN_AN_OPENING = 10


def form_murders(tx: Tx, event: ListSorted) -> None:
    todo = tx.get(TodoList, event.list)
    items = tx.all(Item, _UNPLACED, todo.id)
    if not items:  # two changes in one step both found the list sorted
        return
    work = [item for item in items if item.state == "queued" and item.kind != "yours" and not item.assignee]
    first_time = not tx.rows("select 1 from items where list = ? and thread is not null", todo.id)
    groups = _group(tx, todo, work) if first_time and len(work) > tx.settings.work.one_murder_up_to else []

    triager = roster.first(tx, "triager")
    lines = _assignments(items, work, first_time)
    if first_time and work:
        lines.append(f"- **{roster.first(tx, 'reviewer').name}** checks the work.")
    post = None
    if lines:
        cheer = catchphrase(tx, triager, todo.thread, todo.id) if first_time else ""
        text = "\n".join([cheer, "", *lines]).strip()
        post = say(tx, todo.nest, triager.name, Note(text=text), thread=todo.thread, list=todo.id).id
    for item in items:
        tx.update(item, thread=todo.thread)
    for group in groups if len(groups) > 1 else []:
        _open_thread(tx, todo, group)

    for item in items:
        if item.state == "merged":
            continue
        if item.assignee:
            hand_to_person(tx, item)
        elif item.kind == "yours" and find_ungranted(tx, item):
            give_back(tx, item, item.advice)
        elif item.kind == "yours":
            enter(tx, item, "yours", reason=item.advice, post=post)
        elif item.kind == "ask":
            block(tx, item, "question", item.advice, crow=item.owner)
        else:
            enter(tx, item, "queued")


def _assignments(items: list[Item], work: list[Item], first_time: bool) -> list[str]:
    """Who has what. A person who is given an item is told apart from this, and a question speaks for itself."""
    if not first_time and len(items) == len(work) == 1:
        return [] if work[0].kind == "ask" else [f"{work[0].owner} takes it: {name_item(work[0])}"]
    owners: dict[str, list[str]] = {}
    for item in work:
        owners.setdefault(item.owner, []).append(name_item(item, 50))
    lines = [f"- **{owner}:** {' · '.join(some_of(names, _NAMED_FOR_A_CROW))}" for owner, names in owners.items()]
    for item in items:
        if item.state == "merged":
            lines.append(f"- {name_item(item, 50)} — {item.reason}")
        elif item.kind == "yours" and not item.assignee:
            lines.append(f"- **Yours:** {name_item(item)} — {item.advice}")
    return lines


def _group(tx: Tx, todo: TodoList, items: list[Item]) -> list[list[Item]]:
    """Group items by topic where they share one and otherwise by owner, keeping dependent items together."""
    topics = Counter(item.topic.casefold() for item in items if item.topic)
    key = {i.id: i.topic.casefold() if topics[i.topic.casefold()] > 1 else f"@{i.owner}" for i in items}
    links = "select item, needs.needs from needs join items on items.id = item where list = ? order by 1, 2"
    for waiting, needed in tx.rows(links, todo.id):
        if waiting in key and needed in key and key[waiting] != key[needed]:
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


def _open_thread(tx: Tx, todo: TodoList, items: list[Item]) -> None:
    lead, *others = [owner for owner, _ in Counter(item.owner for item in items).most_common()]
    topics = [topic for topic, _ in Counter(item.topic for item in items if item.topic).most_common(3)]
    name = shorten(join(topics), 60) or f"{lead}'s share"
    name = name[0].upper() + name[1:]
    crew = f"{lead} leads" + (f", with {join(others)}" if others else "")
    lines = [
        f"**{as_text(name)}** · from {mention_list(todo)}",
        f"{crew}. {roster.first(tx, 'reviewer').name} reviews. The results come in this thread.",
        *(f"- {line}" for line in some_of([name_item(item) for item in items], _NAMED_IN_AN_OPENING)),
    ]
    root = say(tx, todo.nest, lead, Note(text="\n".join(lines)), list=todo.id)
    thread = tx.add(Thread(nest=todo.nest, root=root.id, list=todo.id, topic=name))
    for item in items:
        tx.update(item, thread=thread.id)
