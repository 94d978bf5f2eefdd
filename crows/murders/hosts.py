"""Find an item's host."""

from typing import TYPE_CHECKING, cast

from crows.agent.host import host_of
from crows.domain.items.item import Item
from crows.engine.tx import Db

if TYPE_CHECKING:
    from crows.murders.acting import ItemHost


def host_for(db: Db, item: Item) -> "ItemHost":
    return cast("ItemHost", host_of(db, item))
