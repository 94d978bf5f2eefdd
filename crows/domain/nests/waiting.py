"""Waiting for a model's provider. The jobs stay queued, the boards say why, and work goes on by itself."""

from crows.domain.items.item import is_active, redraw_active_boards
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.engine.db import Stored
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.loop import Delay, JobDelayed, ModelCalled, Started

_WORTH_A_NOTICE = 120
"""The seconds of a rate limit that the board alone explains."""
_LINGERS = 60
_SHOWN: dict[Delay, str] = {
    "down": "waiting for the model, which is out of reach",
    "limit": "waiting for the model's rate limit",
    "slow": "slowed by the model's rate limit",
}


class Wait(Stored):
    """A pause of one kind of a nest's jobs. Other kinds may use another endpoint, so they go on."""

    table = "waits"

    nest: int
    kind: str
    why: Delay | None
    """None once it is over. The row lingers, so that a relapse brings no second notice."""
    held: bool = False
    """While it is, the runner starts none of them."""
    told: bool = False


def find_wait(db: Db, job: Job) -> Wait | None:
    return db.first(Wait, "where nest = ? and kind = ?", job.nest, job.kind)


def describe_wait(db: Db, nest: int) -> str:
    waits = db.column("select why from waits where nest = ?", nest)
    return next((words for why, words in _SHOWN.items() if why in waits), "")


def hold_jobs(tx: Tx, event: JobDelayed) -> None:
    job = tx.get(Job, event.job)
    before, held = describe_wait(tx, job.nest), event.why != "slow"
    wait = find_wait(tx, job) or tx.add(Wait(nest=job.nest, kind=job.kind, why=None))
    if held or not wait.held:
        tx.update(wait, why=event.why, held=held)
        tx.set_deadline("wait", wait.id, tx.now + (event.seconds if held else _LINGERS))
    _redraw_if_changed(tx, job.nest, before)
    has_board = job.list is not None and is_active(tx, job.list)
    is_long = event.why == "down" or event.lasted + event.seconds >= (_WORTH_A_NOTICE if has_board else 30)
    knows = tx.rows("select 1 from waits where nest = ? and told", job.nest)
    if held and is_long and (has_board or job.rank == 0) and not is_stopped(tx, job.nest):
        tx.update(wait, told=True)
        if not knows:
            announce(tx, job.nest, f"{event.reason} Nothing is lost: I keep trying, and work goes on when it answers.")


def try_again(tx: Tx, subject: int) -> None:
    wait = tx.get(Wait, subject)
    before = describe_wait(tx, wait.nest)
    if wait.held or (wait.why in ("down", "limit") and tx.open_jobs("nest = ? and kind = ?", wait.nest, wait.kind)):
        tx.update(wait, held=False)
        tx.set_deadline("wait", wait.id, tx.now + _LINGERS)
    else:
        tx.execute("delete from waits where id = ?", wait.id)
    _redraw_if_changed(tx, wait.nest, before)


def note_answer(tx: Tx, event: ModelCalled) -> None:
    wait = find_wait(tx, tx.get(Job, event.job))
    if wait and wait.why in ("down", "limit") and not (wait.held or event.estimated):
        before = describe_wait(tx, wait.nest)
        tx.update(wait, why=None)
        _redraw_if_changed(tx, wait.nest, before)


def end_waits(tx: Tx, event: Started) -> None:
    """Try at once after a start, since the settings may have been put right."""
    for wait in tx.all(Wait, "order by id"):
        before = describe_wait(tx, wait.nest)
        tx.update(wait, held=False, why=None)
        tx.set_deadline("wait", wait.id, tx.now + _LINGERS)
        _redraw_if_changed(tx, wait.nest, before)


def _redraw_if_changed(tx: Tx, nest: int, before: str) -> None:
    if describe_wait(tx, nest) != before:
        redraw_active_boards(tx, nest)
