"""What happens at the daily cap: one notice, and an end at midnight or by an owner's word."""

from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import allowances, day_of, find_cap_reached, usage_today
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.loop import ModelCalled, Started
from crows.events.views import Button
from crows.events.work import CapLifted

_DAY = 86_400


def tell_of_cap(tx: Tx, nest_id: int, reason: str) -> None:
    """Tell the nest, unless it already knows of this very cap."""
    tx.set_deadline("midnight", 0, (tx.now // _DAY + 1) * _DAY)
    nest, news = tx.get(Nest, nest_id), f"{day_of(tx.now)} {allowances(tx, tx.now)} {reason}"
    if nest.told_of_cap == news:
        return
    tx.update(nest, told_of_cap=news)
    text = f"{reason} Work is parked until midnight UTC, or until an owner extends the cap."
    announce(tx, nest.id, text, [Button(label="Extend", action="extend", style="primary")])


def extend_cap(tx: Tx) -> None:
    tx.execute("insert into extensions values (?, 1) on conflict do update set times = times + 1", day_of(tx.now))
    tx.record(CapLifted())


def lift_at_midnight(tx: Tx, subject: int) -> None:
    tx.record(CapLifted())


def lift_if_raised(tx: Tx, event: Started) -> None:
    if tx.rows("select 1 from deadlines where kind = 'midnight'") and not find_cap_reached(tx, tx.now):
        tx.clear_deadline("midnight", 0)
        tx.record(CapLifted())


def warn_near_cap(tx: Tx, event: ModelCalled) -> None:
    cap, spent, times = tx.settings.spend, usage_today(tx, tx.now), allowances(tx, tx.now)
    share = max(spent.tokens / (cap.daily_tokens or 1), spent.dollars / (cap.daily_dollars or 1)) / times
    if not cap.warn_at <= share < 1:  # at the cap itself there is another notice
        return
    nest, news = tx.get(Nest, tx.get(Job, event.job).nest), f"{day_of(tx.now)} {times}"
    if nest.warned_of_cap != news and not is_stopped(tx, nest.id):
        tx.update(nest, warned_of_cap=news)
        announce(
            tx,
            nest.id,
            f"A word of warning: the flock has spent {share:.0%} of what it may today. At 100% it parks its work.",
        )
