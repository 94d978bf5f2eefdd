"""Which items start when: urgent first, each after what it depends on, and no more at once than there are slots."""

from crows.domain.flock import roster
from crows.domain.items.item import ACTIVE, FINISHED, PARKED, Item, enter
from crows.domain.items.needs import has_unmet, unmet_needs
from crows.domain.nests.nest import is_stopped
from crows.engine.tx import Tx
from crows.events.work import CapLifted, ItemChanged, NestResumed, NestStopped
from crows.murders.claim import proceed, release
from crows.murders.hosts import host_for
from crows.murders.resting import block

# A list may hold 125,000 needs, so no rule here loads a row for each. Needs are searched from the last, since the
# first have usually finished.
_READY = f"""
    where list = ? and state = 'queued' and thread is not null and (
        select 1 from needs cross join items as needed on needed.id = needs.needs
        where needs.item = items.id and needed.state not in {FINISHED} order by needs.needs desc limit 1
    ) is null order by priority, number"""
_WAITING = "where id in (select item from needs where needs = ?)"
_MOST_NAMED = 20


def follow_needs(tx: Tx, event: ItemChanged) -> None:
    """Hold back what waits for an item that is stuck, and release it once nothing that it needs is."""
    [(state, why)] = tx.rows("select state, block from items where id = ?", event.item)
    concerned = "block in ('dependency', 'outage')" if state in ACTIVE + FINISHED else "state = 'queued'"
    waiting = tx.column(f"select id from items {_WAITING} and {concerned} order by number", event.item)
    for number in [event.item] * (state == "queued" or why == "dependency") + waiting:
        is_queued, is_stuck = tx.value("select state = 'queued' from items where id = ?", number), has_unmet(tx, number)
        if is_queued and is_stuck:
            _hold_back(tx, tx.get(Item, number))
        elif not (is_queued or is_stuck):
            enter(tx, tx.get(Item, number), "queued", woken=True)


def _hold_back(tx: Tx, item: Item) -> None:
    unmet = unmet_needs(tx, item) if item.craft else unmet_needs(tx, item, _MOST_NAMED)  # a host may need to see all
    if unmet[0].block in PARKED:
        enter(tx, item, unmet[0].state, block=unmet[0].block, reason=unmet[0].reason)
        return
    reason = host_for(tx, item).explain_wait(tx, unmet)
    # One post for each cause. The board and the report name every item that waits.
    near = f"{_WAITING} and block = 'dependency' order by number"
    if told := unmet[0] if unmet[0].block == "dependency" else tx.first(Item, near, unmet[0].id):
        enter(tx, item, "blocked", block="dependency", reason=reason, post=told.post)
    else:
        block(tx, item, "dependency", reason, crow=roster.first(tx, "triager").name)


def start_ready(tx: Tx, event: ItemChanged) -> None:
    if event.state in ("working", "reviewing"):  # which frees no slot, and is nothing that another item waits for
        return
    waiting = "select distinct items.list from needs join items on items.id = item where needs.needs = ? order by 1"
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
