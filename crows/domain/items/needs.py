"""Which items wait for which."""

import json

from crows.domain.items.item import ACTIVE, FINISHED, Item
from crows.engine.tx import Db, Tx

_STUCK = f"state not in {ACTIVE + FINISHED}"


def needed_by(db: Db, item: Item) -> list[Item]:
    return db.all(Item, "where id in (select needs from needs where item = ?) order by number", item.id)


def waiting_on(db: Db, item: Item) -> list[Item]:
    return db.all(Item, "where id in (select item from needs where needs = ?) order by number", item.id)


def unmet_needs(db: Db, item: Item, most: int = -1) -> list[Item]:
    """What the item waits for that will not finish by itself."""
    clause = f"where id in (select needs from needs where item = ?) and {_STUCK} order by number limit ?"
    return db.all(Item, clause, item.id, most)


def has_unmet(db: Db, item: int) -> bool:
    sql = f"select 1 from needs cross join items on id = needs where item = ? and {_STUCK} order by needs desc limit 1"
    return bool(db.rows(sql, item))


def add_need(tx: Tx, item: int, *needs: int) -> None:
    """Make an item wait for others, but for any that would close a circle, on which nothing could ever start."""
    sql = """
        with recursive behind(id) as (select ?1 union select item from needs join behind on needs = behind.id)
        insert or ignore into needs select ?1, value from json_each(?2) where value not in behind"""
    tx.execute(sql, item, json.dumps(needs))


def drop_need(tx: Tx, item: int, needs: int) -> None:
    tx.execute("delete from needs where item = ? and needs = ?", item, needs)
