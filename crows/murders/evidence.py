"""What stands behind a tick: an item's measures, its deeds, and how its reviewer went about it."""

from crows.agent.checks.figures import gives_any
from crows.agent.checks.numbers import find_numbers
from crows.agent.checks.running import failures
from crows.agent.deeds import find_undone, join_readings, measure_deeds, opening_deed
from crows.agent.tools.actions import recent_record, reviewers_record, tool_record
from crows.domain.items.item import Item
from crows.engine.tx import Db
from crows.events.checks import Deed, Measure
from crows.wording import shorten

_MOST_SHOWN = 6


def deeds_asked(db: Db, item: Item) -> tuple[Deed, ...]:
    """The deeds that an item asks for. None where a feature's host works it, which knows what its items have to do."""
    return () if item.craft else join_readings(item.deeds, opening_deed(item.title))


def deeds_undone(db: Db, item: Item) -> list[Deed]:
    asked = deeds_asked(db, item)
    return find_undone(asked, tool_record(db, item), [item.tool]) if asked else []


def all_measures(db: Db, item: Item) -> list[Measure]:
    """An item's measures and deeds. A deed from before a person last spoke is marked "earlier"."""
    if not (asked := deeds_asked(db, item)):
        return [*item.measures]
    not_lately = find_undone(asked, recent_record(db, item), [item.tool])
    return [*item.measures, *measure_deeds(asked, deeds_undone(db, item), not_lately)]


def describe_evidence(db: Db, item: Item) -> str:
    """What code found to hold, and then who read it."""
    found = list(dict.fromkeys(shorten(one.found, 40) for one in all_measures(db, item) if one.passed and one.found))
    shown = (
        found
        if len(found) <= _MOST_SHOWN
        else [*found[: _MOST_SHOWN - 1], f"{len(found) - _MOST_SHOWN + 1} more checks"]
    )
    how = "recomputed" if _was_recomputed(db, item) else "opening read" if item.skimmed else "read"
    return " · ".join([*shown, f"{how} by {item.reviewer}"])


def _was_recomputed(db: Db, item: Item) -> bool:
    """Whether the reviewer's own Python gave a figure of this result, or gave one where a check has failed."""
    runs = [done.output for done in reviewers_record(db, item) if done.tool == "run_python" and done.state == "ran"]
    return any(
        find_numbers(printed) and (failures(item.measures) or gives_any(item.result, printed)) for printed in runs
    )
