"""Banter: now and then a crow reacts to another's finished work."""

from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.items.item import FINISHED, Item
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest
from crows.domain.nests.threads import Line
from crows.engine.tx import Tx
from crows.events.work import ItemChanged


def remark_on_result(tx: Tx, event: ItemChanged) -> None:
    if event.state not in FINISHED:
        return
    item = tx.get(Item, event.item)
    nest = tx.get(Nest, item.nest)
    tx.update(nest, finished=nest.finished + 1)
    every = 1 if nest.banter == "lively" else tx.settings.room.items_a_remark
    due = (nest.finished - 2) % every == 0  # from the second, so that a short list gets its remark
    if nest.banter == "off" or item.thread is None or not due:
        return
    # Only a flier speaks unprompted. The reviewer has had its say.
    crows = [c for c in members(tx, nest.id) if c.is_at_least("flier") and c.name not in (item.owner, item.reviewer)]
    result = tx.first(Line, "where thread = ? and speaker = ? order by id desc", item.thread, item.owner)
    if crows and result is not None:
        crow = crows[-1 - nest.finished // every % len(crows)]
        give_turn(tx, TalkTurn(crow=crow.name, thread=item.thread, cue="banter", line=result.id))
