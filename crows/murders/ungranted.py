"""An item that needs a tool which is set up, but which no owner has granted to its nest."""

from crows.agent.tools.access import allow_button, describe_withheld, withheld
from crows.agent.tools.mail import SendMail
from crows.domain.items.item import Item
from crows.engine.tx import Db, Tx
from crows.events.views import Button
from crows.murders.evidence import deeds_undone


def find_ungranted(db: Db, item: Item) -> str:
    """The name to grant, if any."""
    wanted = [item.tool, SendMail.name if "send" in deeds_undone(db, item) else ""]
    return next((name for name in wanted if name and name in withheld(db, item.nest)), "")


def clear_lack(tx: Tx, nest: int, lacking: list[str]) -> None:
    """After a grant: an item that named a tool only as what it lacked would otherwise never count as finished."""
    for name in sorted({*lacking} - {*withheld(tx, nest)}):
        tx.execute("update items set tool = '' where nest = ? and tool = ? and kind != 'do'", nest, name)


def ask_for_grant(db: Db, item: Item) -> tuple[str, list[Button]]:
    """What to tell the person, and the owner's button. Both are empty where no grant would help."""
    if not (name := find_ungranted(db, item)):
        return "", []
    return describe_withheld(name), [allow_button(name, item.address)]


def offer_grant(db: Db, item: Item) -> list[Button]:
    """The owner's button for an item that has come to rest for want of a grant, wherever else the item is shown."""
    if item.state not in ("drafted", "yours") or item.assignee or item.craft:
        return []
    advice, allow = ask_for_grant(db, item)
    return allow if advice in item.reason else []
