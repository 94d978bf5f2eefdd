"""Which items start when: urgent first, each after what it depends on, and no more at once than there are slots."""

from crows.domain.flock import roster
from crows.domain.items.item import ACTIVE, FINISHED, PARKED, Item, enter
from crows.domain.items.needs import needed_by, waiting_on
from crows.domain.nests.nest import is_stopped
from crows.engine.tx import Tx
from crows.events.work import CapLifted, ItemChanged, NestResumed, NestStopped
from crows.murders.claim import proceed, release
from crows.murders.hosts import host_for
from crows.murders.resting import block

_READY = f"""
    where list = ? and state = 'queued' and thread is not null and not exists (
        select 1 from needs join items as needed on needed.id = needs.needs
        where needs.item = items.id and needed.state not in {FINISHED}
    ) order by priority, number"""


def unmet_needs(tx: Tx, item: Item) -> list[Item]:
    """What the item waits for that will not finish by itself."""
    return [needed for needed in needed_by(tx, item) if needed.state not in ACTIVE + FINISHED]


def follow_needs(tx: Tx, event: ItemChanged) -> None:
    changed = tx.get(Item, event.item)
    for item in (changed, *waiting_on(tx, changed)):
        held = item.block == "dependency" or (item.block == "outage" and item is not changed)
        if item.state != "queued" and not held:
            continue
        unmet = unmet_needs(tx, item)
        if not unmet and held:
            enter(tx, item, "queued", woken=True)
        elif unmet and item.state == "queued":
            _hold_back(tx, item, unmet)


def _hold_back(tx: Tx, item: Item, unmet: list[Item]) -> None:
    if unmet[0].block in PARKED:
        enter(tx, item, unmet[0].state, block=unmet[0].block, reason=unmet[0].reason)
        return
    reason = host_for(tx, item).explain_wait(tx, unmet)
    # One post for each cause. The board and the report name every item that waits.
    if told := next((near for near in (unmet[0], *waiting_on(tx, unmet[0])) if near.block == "dependency"), None):
        enter(tx, item, "blocked", block="dependency", reason=reason, post=told.post)
    else:
        block(tx, item, "dependency", reason, crow=roster.first(tx, "triager").name)


def start_ready(tx: Tx, event: ItemChanged) -> None:
    waiting = "select items.list from needs join items on items.id = item where needs.needs = ? order by 1"
    for todo in dict.fromkeys([event.list, *tx.column(waiting, event.item)]):  # an item may wait for another list's
        _fill(tx, todo)


def _fill(tx: Tx, todo: int) -> None:
    [(nest, parent)] = tx.rows("select nest, parent from lists where id = ?", todo)
    if is_stopped(tx, nest):
        return
    most = host_for(tx, tx.get(Item, parent)).seats(tx) if parent else tx.setup.started.models.concurrency
    states = ACTIVE[1:] if parent else ("working", "reviewing")  # there, one that waits for a card keeps its seat
    busy = f"select count(*) from items where list = ? and state in {states}"
    while tx.value(busy, todo) < most and (item := tx.first(Item, _READY, todo)):
        proceed(tx, item)


def put_back(tx: Tx, event: NestStopped) -> None:
    for item in tx.all(Item, "where nest = ? and state in ('working', 'reviewing', 'asking')", event.nest):
        turn_was_cut = item.state == "working"
        if release(tx, item, f"{event.by} stopped the flock"):
            enter(tx, item, "queued", turns=max(0, item.turns - turn_was_cut))


def go_on(tx: Tx, event: NestResumed) -> None:
    for todo in tx.column("select distinct list from items where nest = ? and state = 'queued'", event.nest):
        _fill(tx, todo)


def unpark(tx: Tx, event: CapLifted) -> None:
    for item in tx.all(Item, "where state = 'blocked' and block = 'cap' order by id"):
        enter(tx, item, "queued")
