"""The board: a list's one top-level message."""

from collections import defaultdict

from crows.domain.items.buttons import add_button, cancel_button, more_button
from crows.domain.items.item import ACTIVE, FINISHED, ICONS, Item, State, TodoList, items_of, redraw_active_boards
from crows.domain.nests.nest import TERMINAL, Nest, is_stopped
from crows.domain.nests.waiting import describe_wait
from crows.engine.tx import Db, Tx
from crows.events.loop import PostDelivered, PostFailed, Started
from crows.events.views import Board, Button, Row
from crows.events.work import ItemChanged, NestResumed, NestStopped
from crows.lists.attention import go_ahead_buttons
from crows.lists.standing import UNPICKED, count_in_words, explain, name_of
from crows.murders.hosts import host_for
from crows.wording import count, shorten

_UNDER_WAY: dict[State, str] = {"working": "working on it", "reviewing": "being checked", "asking": "asking for a yes"}


def redraw_list(tx: Tx, todo: int) -> None:
    """Have a list's board and its report shown as they now stand."""
    for post in filter(None, tx.rows("select board, report from lists where id = ?", todo)[0]):
        tx.redraw(post)


def redraw_for_item(tx: Tx, event: ItemChanged) -> None:
    redraw_list(tx, event.list)


def add_link(tx: Tx, event: PostDelivered) -> None:
    """Redraw a list once an item's post or file is out. Only then is there something to tick and to link to."""
    sql = """select board, (select id from posts where id = report and message is not null), file is null
        from posts as sent join lists on lists.id = sent.list where sent.id = ? and (
            file is not null or exists (select 1 from items where items.list = lists.id and items.post = sent.id))"""
    for board, report, is_on_board in tx.rows(sql, event.post):
        for post in filter(None, [is_on_board and board, report]):  # a report that is not out yet leaves after this
            tx.redraw(post)


def unlist_refused_file(tx: Tx, event: PostFailed) -> None:
    sql = "select report from posts join lists on lists.id = posts.list where posts.id = ? and file is not null"
    tx.redraw(tx.value(sql, event.post))


def redraw_for_nest(tx: Tx, event: NestStopped | NestResumed) -> None:
    redraw_active_boards(tx, event.nest)


def redraw_terminal(tx: Tx, event: Started) -> None:
    """Show the terminal's open boards and cards again, since a new process has an empty screen."""
    here = f"select id from nests where platform = '{TERMINAL}'"
    active = f"from items where nest in ({here}) and state in {ACTIVE}"
    for post in tx.column(f"select board from lists where id in (select list {active}) order by id"):
        tx.redraw(post)
    for post in tx.column(f"select card from approvals where nest in ({here}) and verdict = 'pending' order by id"):
        tx.redraw(post)


def draw_board(db: Db, number: int) -> Board:
    with db.one_view():
        return _draw(db, number)


def _draw(db: Db, number: int) -> Board:
    todo = db.get(TodoList, number)
    items = items_of(db, number)
    title = " · ".join(filter(None, [name_of(db, todo), f"List L{number}"]))  # two lists can have one name
    return _preview(db, todo, title, items) if todo.state == "waiting" else _progress(db, todo, title, items)


def _summary(db: Db, todo: TodoList, *facts: str) -> str:
    asker = "" if db.get(Nest, todo.nest).platform == TERMINAL else f"Asked by {todo.requester.name}"
    skipped = f"{todo.skipped:,} already done" if todo.skipped else ""
    return " · ".join(filter(None, [asker, facts[0], skipped, *facts[1:]]))


def _preview(db: Db, todo: TodoList, title: str, items: list[Item]) -> Board:
    """A list that waits for its go-ahead: each item with the words that it came from, and a way to drop it."""
    rows = [
        Row(
            number=item.number,
            title=shorten(item.title),
            state=item.state,
            icon="▫️",
            note=" · ".join(filter(None, [_whose(item), _when(item), _source(item)])),
            depth=depth,
            action=cancel_button(item).action,
        )
        for item, depth in _outline([item for item in items if item.state != "cancelled"])
    ]
    return Board(
        title=title,
        summary=_summary(db, todo, f"{count(len(rows), 'item')}, not started" if items else UNPICKED),
        rows=tuple(rows),
        question=todo.question,
        buttons=go_ahead_buttons(todo)[0 if todo.question else 1 :],
        menu="Drop an item…" if rows else "",
    )


def _source(item: Item) -> str:
    return f"“{shorten(item.quote, 120)}”" if item.quote.casefold() not in ("", item.title.casefold()) else ""


def _progress(db: Db, todo: TodoList, title: str, items: list[Item]) -> Board:
    sql = "select items.id, link, message is null from items join posts on posts.id = post where items.list = ?"
    posts = db.rows(sql, todo.id)
    links, unsent = {item: link for item, link, _ in posts}, {item for item, _, is_unsent in posts if is_unsent}
    coming = {item.id for item in items if item.id in unsent and item.state in FINISHED and not item.ticked}
    active, is_open = any(item.state in ACTIVE for item in items), todo.state == "accepted"
    stopped = active and is_stopped(db, todo.nest)
    sorting = not stopped and any(item.state == "queued" and item.thread is None for item in items)
    shown = [one.model_copy(update={"state": "reviewing", "reason": ""}) if one.id in coming else one for one in items]
    broken_up = {item.part_of for item in items}

    def row(item: Item, depth: int) -> Row:
        is_held = item.state not in ("yours", "merged", "cancelled") and not item.ticked
        doing = "about to be posted" if item.id in coming else _doing(db, item, item.id in broken_up)
        return Row(
            number=item.number,
            title=shorten(item.title),
            state=item.state,
            icon=ICONS[item.state],
            crow=f"{item.holder} {item.role}".strip() if is_held else "",
            note=" · ".join(filter(None, [_whose(item), _when(item), shorten(doing)])),
            link=links.get(item.id, ""),
            depth=depth,
            action=more_button(item).action if is_open else "",
        )

    buttons = [add_button(todo.id)] if is_open and todo.parent is None else []
    if active:
        buttons.append(Button(label="Resume", action="resume") if stopped else Button(label="Stop", action="stop"))
    if any(item.state == "failed" for item in items):
        buttons.append(Button(label="Retry failed", action=f"retry L{todo.id}"))
    held_up = "stopped" if stopped else describe_wait(db, todo.nest) if active else ""
    return Board(
        title=title,
        summary=_summary(
            db, todo, count_in_words(todo, shown) or "dropped", "deciding who does what" * sorting, held_up
        ),
        rows=tuple(row(item, depth) for item, depth in _outline(shown)),
        busy=active and not stopped,
        buttons=tuple(buttons),
        menu="Tick off or change an item…" if is_open else "",
    )


def _outline(items: list[Item]) -> list[tuple[Item, int]]:
    """Each item with its depth, and its steps straight after it."""
    present, steps = {item.id for item in items}, defaultdict[int | None, list[Item]](list)
    for item in items:
        steps[item.part_of if item.part_of in present else None].append(item)

    def under(parent: int | None, depth: int) -> list[tuple[Item, int]]:
        return [one for item in steps[parent] for one in ((item, depth), *under(item.id, 1))]

    return under(None, 0)


def _whose(item: Item) -> str:
    if item.ticked:
        return f"ticked off by {item.ticked.by.name}"
    if item.assignee and item.state in ("queued", "yours"):
        return f"for {item.assignee.name}"
    return "yours to do" if item.state == "yours" else ""


def _when(item: Item) -> str:
    return f"due {item.due}" if item.due and item.state not in ("done", "merged", "cancelled") else ""


def _doing(db: Db, item: Item, has_steps: bool) -> str:
    if item.ticked or (item.state == "yours" and item.assignee):
        return ""
    if has_steps and (item.state == "queued" or item.block == "dependency"):
        return "waiting for its steps"
    if item.helper and item.state == "working":
        return f"helping {item.owner}"
    return explain(db, item) or host_for(db, item).note() or _UNDER_WAY.get(item.state, "")
