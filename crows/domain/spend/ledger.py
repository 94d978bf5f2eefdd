"""Spend by day, nest and list, and the daily cap. Days are UTC days."""

from dataclasses import dataclass
from datetime import UTC, datetime

from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.loop import ModelCalled
from crows.wording import count

_ALL = 0
"""The nest number under which the day's total is kept, which every call has to check."""


@dataclass(frozen=True)
class Usage:
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float
    unpriced: int
    """Calls whose price is not known."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __str__(self) -> str:
        cost = money(self.dollars)
        if self.unpriced:
            cost = f"at least {cost}" if self.dollars else "cost unknown"
        return f"{count(self.calls, 'model call')}, {count(self.tokens, 'token')}, {cost}"


def money(dollars: float) -> str:
    return "free" if not dollars else "under $0.01" if dollars < 0.005 else f"${dollars:,.2f}"


def day_of(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).date().isoformat()


def count_call(tx: Tx, event: ModelCalled) -> None:
    job = tx.get(Job, event.job)
    tx.touch_lists(event.lists)
    for nest, todo in ((job.nest, job.list or 0), (_ALL, 0)):
        tx.execute(
            """insert into spend values (?, ?, ?, 1, ?, ?, ?, ?) on conflict do update set
            calls = calls + 1, input_tokens = input_tokens + excluded.input_tokens,
            output_tokens = output_tokens + excluded.output_tokens, dollars = dollars + excluded.dollars,
            unpriced = unpriced + excluded.unpriced""",
            *(day_of(tx.now), nest, todo),
            *(event.input_tokens, event.output_tokens, event.dollars or 0, event.dollars is None),
        )


def _usage(db: Db, clause: str, *parameters: object) -> Usage:
    sums = ", ".join(f"coalesce(sum({column}), 0)" for column in Usage.__dataclass_fields__)
    return Usage(*db.rows(f"select {sums} from spend where {clause}", *parameters)[0])


def usage_of_list(db: Db, todo: int) -> Usage:
    """What a list has cost, with the lists that serve its items."""
    tasks = "select lists.id from items join lists on parent = items.id where items.list = ?1"
    return _usage(db, f"list in (select ?1 union {tasks})", todo)


def usage_today(db: Db, now: float, nest: int = _ALL) -> Usage:
    return _usage(db, "day = ? and nest = ?", day_of(now), nest)


def allowances(db: Db, now: float) -> int:
    """How many times the daily cap may be spent today: once, and once more for each extension."""
    return 1 + int(db.value("select times from extensions where day = ?", day_of(now)) or 0)


def find_cap_reached(db: Db, now: float, nest: int | None = None) -> str | None:
    """The cap that today's spend has reached, in words."""
    spent, cap, times = usage_today(db, now), db.settings.spend, allowances(db, now)
    if spent.tokens >= cap.daily_tokens * times:
        return f"Today's cap of {count(cap.daily_tokens * times, 'token')} is spent (spend.daily_tokens)."
    if spent.dollars and spent.dollars >= cap.daily_dollars * times:
        return f"Today's cap of ${cap.daily_dollars * times:,.2f} is spent (spend.daily_dollars)."
    return None
