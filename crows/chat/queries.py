"""What an adapter may ask of the records."""

from crows.agent.approvals.approval import Approval, is_for_owner
from crows.agent.roost.memory import newest
from crows.agent.tools.toolbox import grantable
from crows.domain.flock import roster
from crows.domain.items.item import ACTIVE, ICONS, UNFINISHED, Item, TodoList, items_of, tally
from crows.domain.nests.members import is_fixture
from crows.domain.nests.nest import Nest, is_owner
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db
from crows.features.routines.routine import Routine
from crows.port import Entry, OpenCard, Overview, Person, Watch
from crows.wording import shorten

_RECENT_SECONDS = 7 * 86_400
_MOST_THREADS = 50
_MOST_ENTRIES = 20
_MOST_SUGGESTIONS = 25


def watched(db: Db, platform: str, now: float) -> list[Watch]:
    return [_watch(db, nest, now) for nest in db.all(Nest, "where platform = ? order by id", platform)]


def _watch(db: Db, nest: Nest, now: float) -> Watch:
    threads = db.column(
        f"""select message from threads where nest = ?1 and message is not null and (
            list in (select list from items where nest = ?1 and state in {UNFINISHED})
            or exists (select 1 from posts where thread = threads.id and at > ?2)
        ) order by id desc limit {_MOST_THREADS}""",
        *(nest.id, now - _RECENT_SECONDS),
    )
    cards = []
    for approval in db.all(Approval, "where nest = ? and verdict = 'pending' order by id", nest.id):
        post = db.get(PostRow, approval.card)
        thread = db.first(Thread, "where id = ?", post.thread)
        if post.message is not None and approval.deadline is not None:
            cards.append(OpenCard(post.message, thread.message if thread else None, approval.deadline))
    return Watch(nest.channel, nest.name, nest.direct, nest.at, tuple(threads), tuple(cards))


def overview(db: Db, platform: str, person: Person) -> Overview:
    """Only a person's own lists, and cards that name them: they may not be in the other nests."""
    if person.guest:
        return Overview((), ())

    def entry(nest: int, text: str, post: int | None) -> Entry:
        home = db.get(Nest, nest)
        where = f" · #{home.name}" if home.name and not home.direct else ""
        return Entry(text + where, db.value("select link from posts where id = ?", post) or "")

    here = "nest in (select id from nests where platform = ?)"
    needs, running = [], []
    for approval in db.all(
        Approval, f"where verdict = 'pending' and item is not null and {here} order by id", platform
    ):
        named = (approval.requester, *db.get(Nest, approval.nest).approvers)
        if is_owner(db, platform, person) if is_for_owner(db, approval) else person.id in (who.id for who in named):
            text = f"{ICONS['asking']} {approval.code} waits for a yes or no: {db.get(Item, approval.item).label}"
            needs.append(entry(approval.nest, text, approval.card))
    unfinished = f"id in (select list from items where {here} and state in {UNFINISHED})"
    theirs = "json_extract(requester, '$.id') = ?"
    clause = f"where {theirs} and {unfinished} order by id desc limit {_MOST_ENTRIES}"
    for todo in db.all(TodoList, clause, person.id, platform):
        items = items_of(db, todo.id)
        if todo.state == "waiting":
            needs.append(entry(todo.nest, f"{ICONS['asking']} {todo.label}: {todo.question}", todo.board))
        elif any(item.state in ACTIVE for item in items):
            running.append(entry(todo.nest, f"{todo.label}: {tally(items)}", todo.board))
        for item in [item for item in items if item.state in ("blocked", "failed")][:_MOST_ENTRIES]:
            text = f"{ICONS[item.state]} L{todo.id} {item.label}: {shorten(item.reason, 120)}"
            needs.append(entry(todo.nest, text, item.post or todo.board))
    if len(needs) > _MOST_ENTRIES:
        needs[_MOST_ENTRIES:] = [Entry("… and more, which the boards show", "")]
    return Overview(tuple(needs), tuple(running))


def suggest(db: Db, nest: Nest | None, command: str, typed: str) -> list[tuple[str, str]]:
    options: list[tuple[str, str]] = []
    if command in ("cancel", "retry") and nest is not None:
        states = UNFINISHED if command == "cancel" else ("blocked", "failed")
        items = db.all(Item, f"where nest = ? and state in {states} order by list desc, number limit 500", nest.id)
        options = [(f"L{item.list}{item.label} ({item.state})", item.address) for item in items]
    elif command == "flock":
        words = {
            "active": ("pause", "promote", "demote", "retire", "undo"),
            "paused": ("wake", "retire"),
            "retired": ("wake",),
        }
        options = [(f"{word} {crow.name}",) * 2 for crow in roster.everyone(db) for word in words[crow.status]]
    elif command == "memory" and nest is not None:
        memories = [*newest(db, nest.id, "fact", 100), *newest(db, nest.id, "lesson", 100)]
        options = [(f"forget {one.code}: {one.text}", f"forget {one.code}") for one in memories]
    elif command == "every" and nest is not None:
        routines = db.all(Routine, "where nest = ? order by id", nest.id)
        options = [(f"cancel R{one.id}: {one.text}", f"cancel R{one.id}") for one in routines]
    elif command == "export" and nest is not None:
        lists = db.all(TodoList, "where nest = ? and state = 'accepted' order by id desc limit 50", nest.id)
        options = [
            (f"{one.label} as {kind}", f"L{one.id} {kind}") for one in lists for kind in ("markdown", "csv", "json")
        ]
    elif command == "x":
        options = [(word, word) for word in ("here", "off")]
    elif command == "tune":
        options = [(crow.name, crow.name) for crow in roster.with_role(db, "worker")]
    elif command == "nest":
        absent = nest.absent if nest else ()
        movable = [crow.name for crow in roster.flock(db) if not is_fixture(db, crow)]
        changes = [f"{'add' if name in absent else 'remove'} {name}" for name in movable]
        changes += [f"banter {level}" for level in ("off", "light", "lively")] + ["members all", "approvers none"]
        changes += ["watch on", "watch off", *(f"repo {name}" for name in db.settings.workshop.repos)]
        changes += [f"{what} {tool}" for tool in grantable(db) for what in ("grant", "revoke")]
        options = [(change, change) for change in changes]
    fitting = [(shorten(label, 100), value) for label, value in options if typed.casefold().strip() in label.casefold()]
    return fitting[:_MOST_SUGGESTIONS]
