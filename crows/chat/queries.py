"""What an adapter may ask of the records."""

from crows.agent.approvals.approval import Approval, is_for_owner
from crows.chat.command import Command
from crows.domain.items.item import ACTIVE, ICONS, UNFINISHED, Item, TodoList, items_of, tally
from crows.domain.nests.nest import Nest, is_owner
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db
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
    """A person's own lists, and the cards that name them. It shows no others: they may not be in those nests."""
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


def suggest(db: Db, nest: Nest | None, word: str, typed: str) -> list[tuple[str, str]]:
    offered = [
        one for command in db.features.declared(Command) if command.word == word for one in command.suggest(db, nest)
    ]
    options = [(one, one) if isinstance(one, str) else one for one in offered]
    fitting = [(shorten(label, 100), value) for label, value in options if typed.casefold().strip() in label.casefold()]
    return fitting[:_MOST_SUGGESTIONS]
