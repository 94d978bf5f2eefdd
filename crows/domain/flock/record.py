"""A crow's record, and the move on the trust ladder that it suggests. Nudges are no part of it."""

from dataclasses import dataclass

from crows.domain.flock.harness import LADDER, Harness
from crows.engine.tx import Db

_ENOUGH = 10


@dataclass(frozen=True)
class Record:
    items: int
    sent_back: int


def record_of(db: Db, crow: Harness, since_item: int = 0) -> Record:
    """A crow's record over the items that it finished, or that failed their reviews."""
    sent_back = "exists (select 1 from steps where item = items.id and kind = 'feedback')"
    judged = "(state in ('done', 'drafted') and (ticked is null or result) or block = 'review')"
    sql = f"select count(*), coalesce(sum({sent_back}), 0) from items where owner = ? and id > ? and {judged}"
    return Record(*db.rows(sql, crow.name, since_item)[0])


def suggest_move(db: Db, crow: Harness) -> str | None:
    """Suggest a promotion or demotion. Only work since its last move counts, so no good run is rewarded twice."""
    sql = "select max(last_item) from versions where crow = ? and what in ('promote', 'demote') and not undone"
    record = record_of(db, crow, db.value(sql, crow.name) or 0)
    if record.items >= _ENOUGH and record.sent_back * 10 <= record.items and crow.trust != LADDER[-1]:
        return "promote"
    if record.items >= _ENOUGH and record.sent_back * 2 >= record.items and crow.trust != LADDER[0]:
        return "demote"
    return None
