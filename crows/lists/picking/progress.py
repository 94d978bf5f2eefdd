"""Start, hold and take up the picking of a list's tasks. A list with no open job for it is held."""

import re
from collections.abc import Iterator

from crows.domain.items.item import TodoList
from crows.domain.nests.nest import TERMINAL, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.cap import tell_of_cap
from crows.engine.rows import Job, of_kind
from crows.engine.tx import Db, Tx
from crows.events.files import StoredPicture
from crows.events.loop import JobFailed, Started
from crows.events.people import Attachment
from crows.events.views import Button
from crows.events.work import CapLifted, NestResumed
from crows.lists.estimate import estimate_picking
from crows.lists.picking.events import PDF, Picking, Source
from crows.lists.starting import show_board, warn_of_cap

_SCAN = re.compile(r"^\[Page (\d+): a scan or picture[^\]\n]*\]$", re.MULTILINE)
_NOT_PLAIN = "This is not plainly a list, so a model has to pick out its tasks."


def begin(tx: Tx, todo: TodoList, picking: Picking) -> None:
    # No board shows this question. It is why `crows give` asks for --yes where nobody could confirm a preview.
    state, question = ("accepted", "") if picking.confirmed else ("waiting", _NOT_PLAIN)
    tx.update(todo, state=state, question=question, context=picking.words)
    if not picking.undecided:
        picking = picking.but(sources=tuple(source for file in picking.files for source in _sources_in(file)))
        texts = [source.text for source in picking.sources if source.text]
        estimate = estimate_picking(tx, texts, pictures=len(picking.sources) - len(texts))
        if estimate.is_large(tx) and not picking.confirmed:
            dear = f"Reading {picking.name} for its tasks will take {estimate.cost}."
            show_board(tx, todo, [dear, *warn_of_cap(tx, todo.nest, estimate.tokens)])
    queue(tx, todo, picking)


def _sources_in(file: Attachment) -> Iterator[Source]:
    is_scanned = bool(file.pictures) and file.kind == "document"
    text = file.as_list or file.text if file.kind == "table" else file.text  # a long sheet's text is only its start
    if (text := _SCAN.sub("", text) if is_scanned else text).strip() or not file.pictures:
        yield Source(name=file.name, text=text)
    drawn = {picture.page: picture for picture in file.pictures}
    for page in sorted({*drawn, *map(int, _SCAN.findall(file.text) if is_scanned else ())}):
        yield Source(
            name=file.name, picture=drawn.get(page) or StoredPicture(digest=file.digest, media_type=PDF, page=page)
        )


def queue(tx: Tx, todo: TodoList, picking: Picking) -> None:
    tx.queue(picking, todo.nest, list=todo.id, rank=0)
    if _is_held(tx, todo):
        tx.drop_jobs("list = ?", todo.id)


def _is_held(db: Db, todo: TodoList) -> bool:
    return is_stopped(db, todo.nest) or bool(todo.board and todo.question)


def _newest_job(db: Db, todo: TodoList) -> Job | None:
    if todo.digest or todo.state not in ("waiting", "accepted"):
        return None
    return db.first(Job, f"where list = ? and {of_kind(Picking)} order by id desc", todo.id)


def is_picking(db: Db, todo: TodoList) -> bool:
    """Whether its tasks are still to be picked."""
    return _newest_job(db, todo) is not None


def lists_being_picked(db: Db) -> list[TodoList]:
    unfilled = db.all(TodoList, "where digest = '' and parent is null and state in ('waiting', 'accepted') order by id")
    return [todo for todo in unfilled if is_picking(db, todo)]


def _take_up(tx: Tx, todo: TodoList, states: tuple[str, ...] = ("finished", "dropped")) -> None:
    if (job := _newest_job(tx, todo)) and job.state in states and not _is_held(tx, todo):
        queue(tx, todo, tx.brief(job, Picking))


def go_ahead(tx: Tx, todo: TodoList) -> None:
    if todo.board is not None:
        show_board(tx, todo, [])
    _take_up(tx, todo)
    stopped = 'This nest is stopped, so it waits for "resume".'
    tx.reply(
        stopped if is_stopped(tx, todo.nest) else "I am reading it. Nothing starts before you have seen its tasks."
    )


def go_on(tx: Tx, event: NestResumed | CapLifted) -> None:
    for todo in lists_being_picked(tx):
        if isinstance(event, CapLifted) or event.nest == todo.nest:
            _take_up(tx, todo)


def go_on_in_terminal(tx: Tx, event: Started) -> None:
    """Take up the terminal's unfinished picking at a start, since its *Try again* button went with the last screen."""
    for todo in lists_being_picked(tx):
        if tx.value("select platform from nests where id = ?", todo.nest) == TERMINAL:
            tx.redraw(todo.board)
            _take_up(tx, todo)


def outlast_outage(tx: Tx, event: JobFailed) -> None:
    """Queue again the picking that an item's outage dropped. It has no item to retry, so it has to fail by itself."""
    for todo in lists_being_picked(tx) if event.cause == "outage" else ():
        _take_up(tx, todo, ("dropped",))


def tell_of_failure(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    if event.cause == "cap":
        tell_of_cap(tx, job.nest, event.reason)
        return
    picking = tx.brief(job, Picking)
    buttons = [
        Button(label="Try again", action=f"start L{job.list}", style="primary"),
        Button(label="Drop it", action=f"cancel L{job.list}"),
    ]
    text = f"I could not finish reading {picking.name}. {event.reason} Nothing is lost."
    announce(tx, job.nest, text, () if picking.confirmed else buttons, picking.thread)
