"""Which items wait for which."""

from crows.domain.items.item import Item
from crows.engine.tx import Db, Tx


def needed_by(db: Db, item: Item) -> list[Item]:
    return db.all(Item, "where id in (select needs from needs where item = ?) order by number", item.id)


def waiting_on(db: Db, item: Item) -> list[Item]:
    return db.all(Item, "where id in (select item from needs where needs = ?) order by number", item.id)


def add_need(tx: Tx, item: int, needs: int) -> None:
    """Make one item wait for another, unless that would close a circle, on which nothing could ever start."""
    reachable = """
        with recursive reach(id) as (select ? union select needs from needs join reach on item = reach.id)
        select 1 from reach where id = ?"""
    if not tx.rows(reachable, needs, item):
        tx.execute("insert or ignore into needs values (?, ?)", item, needs)


def drop_need(tx: Tx, item: int, needs: int) -> None:
    tx.execute("delete from needs where item = ? and needs = ?", item, needs)
