"""What follows from a draft's measures: it goes on to review, or back to its author, and the best one is kept."""

from collections.abc import Sequence

from crows.agent.checks.running import badness, failures, tell_failures
from crows.agent.deeds import is_deed
from crows.agent.handing_back import files_made
from crows.agent.tools.actions import recent_record
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.items.posts import heading, post_about
from crows.domain.items.trail import add_step
from crows.engine.tx import Tx
from crows.events.checks import Measure, Measured
from crows.murders.claim import proceed


def take_draft(tx: Tx, item: Item, draft: Measured) -> None:
    record = recent_record(tx, item)
    # An earlier text would not go with the files as they now are.
    earlier = [item.best] if item.best and not files_made(record) else []
    best = min([draft, *earlier], key=lambda one: badness(one.measures))
    # An author that stands by its draft appeals to the reviewer, and what has gone out cannot be written again.
    stands_by = item.drafts and draft.result == item.result and not files_made(record)
    is_final = stands_by or any(map(is_deed, record))
    if not is_final and may_go_back(tx, item, draft.measures):
        tx.update(item, best=best, **dict(draft))
        send_back_measured(tx, item, draft.measures)
    else:
        tx.update(item, best=None, unreviewed=True, reviewer="", **dict(best))
        proceed(tx, item)


def may_go_back(tx: Tx, item: Item, measures: Sequence[Measure]) -> bool:
    return bool(failures(measures)) and item.drafts + 1 < tx.settings.work.drafts


def send_back_measured(tx: Tx, item: Item, measures: Sequence[Measure]) -> None:
    reviewer, found = roster.first(tx, "reviewer").name, tell_failures(measures)
    tx.update(item, drafts=item.drafts + 1)
    add_step(tx, item, "feedback", reviewer, f"It fails a check: {found}.")
    text = f"{heading(item)} → {item.holder}\n{found[0].upper()}{found[1:]}."
    post_about(tx, item, reviewer, text, footer="Failed a check")
    proceed(tx, item)
