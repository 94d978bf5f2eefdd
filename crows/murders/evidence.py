"""What stands behind a tick: an item's measures, its deeds, and how its reviewer went about it."""

from crows.agent.deeds import find_undone, in_order, measure_deeds, opening_deed
from crows.agent.tools.actions import reviewers_record, tool_record
from crows.domain.items.item import Item
from crows.engine.tx import Db
from crows.events.checks import Deed, Measure
from crows.wording import shorten

_MOST_SHOWN = 6


def deeds_asked(db: Db, item: Item) -> tuple[Deed, ...]:
    """Those that triage or the reviewer named. A feature's own host knows what its items have to do."""
    return () if item.craft else in_order(item.deeds, opening_deed(item.title))


def deeds_undone(db: Db, item: Item) -> list[Deed]:
    asked = deeds_asked(db, item)
    return find_undone(asked, tool_record(db, item), item.tool) if asked else []


def all_measures(db: Db, item: Item) -> list[Measure]:
    return [*item.measures, *measure_deeds(deeds_asked(db, item), deeds_undone(db, item))]


def describe_evidence(db: Db, item: Item) -> str:
    """What code found to hold, and then who read it."""
    found = list(dict.fromkeys(shorten(one.found, 40) for one in all_measures(db, item) if one.passed and one.found))
    shown = (
        found
        if len(found) <= _MOST_SHOWN
        else [*found[: _MOST_SHOWN - 1], f"{len(found) - _MOST_SHOWN + 1} more checks"]
    )
    has_computed = any(done.tool == "run_python" and done.state == "ran" for done in reviewers_record(db, item))
    how = "recomputed" if has_computed else "opening read" if item.skimmed else "read"
    return " · ".join([*shown, f"{how} by {item.reviewer}"])
