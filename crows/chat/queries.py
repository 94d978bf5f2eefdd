"""What an adapter may ask of the records."""

from collections.abc import Iterator

from crows.agent.approvals.approval import Approval
from crows.chat.command import Command
from crows.domain.items.item import ACTIVE, ICONS, UNFINISHED, TodoList, items_of
from crows.domain.nests.nest import Nest, was_present
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db
from crows.lists.attention import Need, Subject, describe_need, open_for
from crows.lists.standing import count_in_words, name_of
from crows.port import Entry, OpenCard, Overview, Person, Watch
from crows.wording import count, shorten

_RECENT_SECONDS = 7 * 86_400
_MOST_THREADS = 50
_MOST_ENTRIES = 15
_MOST_UNNAMED = 5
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
    """What waits for a person, and their running lists. Of a nest that they were never seen in, only a count."""
    if person.guest:
        return Overview((), ())
    with db.one_view():
        nests = db.all(Nest, "where platform = ? order by id", platform)
        seen_in = {nest.id: nest for nest in nests if was_present(db, nest, person, 0)}
        waiting = [(nest, subjects) for nest in nests if (subjects := open_for(db, nest, person))]
        # Each nest's most pressing comes before any nest's second.
        ranked = [(n, nest, one) for nest, own in waiting if nest.id in seen_in for n, one in enumerate(own)]
        ranked.sort(key=lambda found: found[0])
        needs = [_unnamed(db, subjects) for nest, subjects in waiting if nest.id not in seen_in][:_MOST_UNNAMED]
        room = _MOST_ENTRIES - len(needs)
        shown = ranked if len(ranked) <= room else ranked[: room - 1]
        needs[:0] = [_named(db, nest, describe_need(db, subject)) for _, nest, subject in shown]
        if rest := len(ranked) - len(shown):
            needs.append(Entry(f"… and {rest:,} more, on the boards", ""))
        return Overview(tuple(needs), tuple(_running(db, platform, person)))


def _link(db: Db, post: int | None) -> str:
    return db.value("select link from posts where id = ?", post) or ""


def _where(nest: Nest) -> str:
    return f" · #{nest.name}" if nest.name and not nest.direct else ""


def _named(db: Db, nest: Nest, need: Need) -> Entry:
    words = " — ".join(filter(None, [shorten(need.title, 50), shorten(need.detail, 70)]))
    return Entry(f"{need.icon} {words}{_where(nest)}", _link(db, need.post), need.buttons, nest.channel)


def _unnamed(db: Db, subjects: list[Subject]) -> Entry:
    """A count of what waits in a nest that the person may not be in. Its link opens only for the channel's members."""
    text = f"{ICONS['yours']} {count(len(subjects), 'thing')} for you in a channel where you have not used crows yet"
    return Entry(text, _link(db, describe_need(db, subjects[0]).post))


def _running(db: Db, platform: str, person: Person) -> Iterator[Entry]:
    active = f"select list from items where nest in (select id from nests where platform = ?) and state in {ACTIVE}"
    theirs = "state = 'accepted' and json_extract(requester, '$.id') = ?"
    clause = f"where {theirs} and id in ({active}) order by id desc limit {_MOST_ENTRIES}"
    for todo in db.all(TodoList, clause, person.id, platform):
        nest = db.get(Nest, todo.nest)
        text = f"{name_of(db, todo)}: {count_in_words(todo, items_of(db, todo.id))}{_where(nest)}"
        yield Entry(text, _link(db, todo.board), channel=nest.channel)


def suggest(db: Db, nest: Nest | None, word: str, typed: str) -> list[tuple[str, str]]:
    offered = [
        one for command in db.features.declared(Command) if command.word == word for one in command.suggest(db, nest)
    ]
    options = [(one, one) if isinstance(one, str) else one for one in offered]
    fitting = [(shorten(label, 100), value) for label, value in options if typed.casefold().strip() in label.casefold()]
    return fitting[:_MOST_SUGGESTIONS]
