"""The board: a list's one top-level message."""

from crows.domain.items.item import ACTIVE, ICONS, PARKED, Item, TodoList, items_of, redraw_active_boards, tally
from crows.domain.nests.nest import TERMINAL, is_stopped
from crows.domain.nests.waiting import describe_wait
from crows.engine.tx import Db, Tx
from crows.events.loop import PostDelivered, Started
from crows.events.views import Board, Button, Row
from crows.events.work import ItemChanged, NestResumed, NestStopped
from crows.lists.intake import summarise
from crows.murders.hosts import host_for
from crows.wording import shorten


def redraw_for_item(tx: Tx, event: ItemChanged) -> None:
    tx.redraw(tx.value("select board from lists where id = ?", event.list))


def add_link(tx: Tx, event: PostDelivered) -> None:
    """Redraw the board once an item's post is out. Only then has it an address, after the item last changed."""
    sql = """select board from posts join lists on lists.id = posts.list
        where posts.id = ? and exists (select 1 from items where items.list = lists.id and items.post = posts.id)"""
    if event.link and (board := tx.value(sql, event.post)):
        tx.redraw(board)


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
    todo, items = db.get(TodoList, number), items_of(db, number)
    links = dict(db.rows("select items.id, link from items join posts on posts.id = post where items.list = ?", number))
    active, waiting = any(item.state in ACTIVE for item in items), todo.state == "waiting"
    stopped = active and is_stopped(db, todo.nest)

    held_up = describe_wait(db, todo.nest) if active and not waiting else ""
    sorting = any(item.state == "queued" and item.thread is None for item in items)
    if waiting or sorting:
        summary = summarise(len(items), todo.skipped) + ("" if waiting or stopped else " · sorting")
    else:
        summary = tally(items) + (f" · {todo.skipped} were already done" if todo.skipped else "")

    buttons = []
    if waiting:
        buttons.append(Button(label="Go ahead", action=f"start L{number}", style="primary"))
        buttons.append(Button(label="Drop it", action=f"cancel L{number}"))
    elif active:
        buttons.append(Button(label="Resume", action="resume") if stopped else Button(label="Stop", action="stop"))
    if any(item.state == "failed" for item in items):
        buttons.append(Button(label="Retry failed", action=f"retry L{number}"))
    return Board(
        title=f"List {todo.label}",
        summary=" · ".join(filter(None, [summary, "stopped" if stopped else held_up])),
        rows=tuple(_row(db, item, links.get(item.id, "")) for item in items),
        question=todo.question if waiting else "",
        busy=active and not waiting and not stopped,
        buttons=tuple(buttons),
    )


def _row(db: Db, item: Item, link: str) -> Row:
    note = host_for(db, item).note()
    if item.block in PARKED:  # the nest was told why, once
        note = "parked at the daily cap" if item.block == "cap" else "no model"
    elif item.helper:
        note = f"for {item.owner}"
    return Row(
        number=item.number,
        title=shorten(item.title),
        state=item.state,
        icon=ICONS[item.state],
        crow="" if item.state in ("yours", "merged", "cancelled") else f"{item.holder} {item.role}".strip(),
        note=shorten(note),
        link=link,
    )
