"""What happens at a daily cap, shared or a nest's own: one notice, and an end at midnight or by an owner's word."""

from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import (
    allowances,
    cap_of_nest,
    day_of,
    find_cap_reached,
    find_own_cap_reached,
    shared_cap,
    usage_today,
)
from crows.domain.spend.warnings import find_direct_owner, is_news, warn_owners
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.loop import ModelCalled, Started
from crows.events.views import Button
from crows.events.work import CapLifted

_DAY = 86_400


def tell_of_cap(tx: Tx, nest_id: int, reason: str) -> None:
    """Tell the nest whose work a cap has parked, unless it already knows of this very cap."""
    if not find_cap_reached(tx, tx.now, nest_id):  # it was lifted while the refusal was on its way
        tx.record(CapLifted())
        return
    tx.set_deadline("midnight", 0, (tx.now // _DAY + 1) * _DAY)
    nest = tx.get(Nest, nest_id)
    if own := find_own_cap_reached(tx, tx.now, nest.id):
        news, buttons = f"{day_of(tx.now)} {own}", []
        text = f"{own} Work here is parked until midnight UTC, or until {describe_raising(nest)}."
    else:
        news = f"{day_of(tx.now)} {allowances(tx, tx.now)} {reason}"
        buttons = [Button(label="Extend", action="extend", style="primary")]
        text = f"{reason} Work is parked until midnight UTC, or until an owner extends the cap."
    if nest.told_of_cap != news:
        tx.update(nest, told_of_cap=news)
        announce(tx, nest.id, text, buttons)
        warn_owners(tx, nest)  # a cap that was lowered is reached without a call


def describe_raising(nest: Nest) -> str:
    return f"an owner raises it with `nest cap N{nest.id} AMOUNT`"


def extend_cap(tx: Tx) -> None:
    tx.execute("insert into extensions values (?, 1) on conflict do update set times = times + 1", day_of(tx.now))
    tx.record(CapLifted())


def set_own_cap(tx: Tx, nest: Nest, tokens: int | None, dollars: float | None) -> None:
    """Give a nest its own cap. None leaves that measure to the settings. Work that now has room goes on."""
    was_reached = find_own_cap_reached(tx, tx.now, nest.id)
    tx.update(nest, cap_tokens=tokens, cap_dollars=dollars)
    if was_reached and not find_own_cap_reached(tx, tx.now, nest.id):
        tx.update(nest, told_of_cap="")
        tx.record(CapLifted())


def lift_at_midnight(tx: Tx, subject: int) -> None:
    tx.record(CapLifted())


def lift_if_raised(tx: Tx, event: Started) -> None:
    """Try parked work again under the new settings. A nest that is still at its own cap parks again, with no call."""
    if tx.rows("select 1 from deadlines where kind = 'midnight'") and not find_cap_reached(tx, tx.now):
        tx.clear_deadline("midnight", 0)
        tx.record(CapLifted())


def warn_near_cap(tx: Tx, event: ModelCalled) -> None:
    nest = tx.get(Nest, tx.get(Job, event.job).nest)
    owners_told = warn_owners(tx, nest)
    if is_stopped(tx, nest.id):
        return
    share, news = shared_cap(tx, tx.now).share(usage_today(tx, tx.now)), f"{day_of(tx.now)} {allowances(tx, tx.now)}"
    if _is_near(tx, share) and nest.warned_of_cap != news:
        tx.update(nest, warned_of_cap=news)
        if not (owners_told and find_direct_owner(tx, nest)):  # whose DM has just had the fuller warning
            spent = f"the flock has spent {share:.0%} of what it may today"
            announce(tx, nest.id, f"A word of warning: {spent}. At 100% it parks its work.")
    own = cap_of_nest(tx, nest.id)
    share = own.share(usage_today(tx, tx.now, nest.id))
    if _is_near(tx, share) and is_news(tx, f"N{nest.id} nears {own}"):
        spent = f"this nest has spent {share:.0%} of its own cap of {own} a day"
        announce(tx, nest.id, f"A word of warning: {spent}. At 100% its work is parked.")


def _is_near(tx: Tx, share: float) -> bool:
    return tx.settings.spend.warn_at <= share < 1  # at the cap itself there is another notice
