"""Spend by day, nest and list, and the daily caps: the shared one, and each nest's own. Days are UTC days."""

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


@dataclass(frozen=True)
class Cap:
    """The most that may be spent in a day. None sets no limit in that measure."""

    tokens: int | None
    dollars: float | None

    def __bool__(self) -> bool:
        return self.tokens is not None or self.dollars is not None

    def __str__(self) -> str:
        tokens = [] if self.tokens is None else [count(self.tokens, "token")]
        return " or ".join(tokens + ([] if self.dollars is None else [f"${self.dollars:,.2f}"]))

    def share(self, spent: Usage) -> float:
        """How much of it is spent, in the measure that is nearer its end."""
        measures = (spent.tokens, self.tokens), (spent.dollars, self.dollars)
        return max((used / most for used, most in measures if most), default=0)

    def find_reached(self, spent: Usage) -> "Cap | None":
        """The measure that is used up. No cap in dollars holds calls that are free, or whose price is unknown."""
        if self.tokens is not None and spent.tokens >= self.tokens:
            return Cap(self.tokens, None)
        if self.dollars is not None and spent.dollars and spent.dollars >= self.dollars:
            return Cap(None, self.dollars)
        return None


def money(dollars: float) -> str:
    return "free" if not dollars else "under $0.01" if dollars < 0.005 else f"${dollars:,.2f}"


def day_of(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).date().isoformat()


def _list_behind(db: Db, job: Job) -> int:
    """The list whose cost a job adds to, or 0. For an answer, that of the item meant, or else of the thread."""
    sql = "select coalesce((select list from items where id = ?), (select list from threads where id = ?), 0)"
    return job.list or int(db.value(sql, job.brief.get("item"), job.thread))


def count_call(tx: Tx, event: ModelCalled) -> None:
    job = tx.get(Job, event.job)
    tx.touch_lists(event.lists)
    for nest, todo in ((job.nest, _list_behind(tx, job)), (_ALL, 0)):
        tx.execute(
            """insert into spend values (?, ?, ?, 1, ?, ?, ?, ?) on conflict do update set
            calls = calls + 1, input_tokens = input_tokens + excluded.input_tokens,
            output_tokens = output_tokens + excluded.output_tokens, dollars = dollars + excluded.dollars,
            unpriced = unpriced + excluded.unpriced""",
            *(day_of(tx.now), nest, todo),
            *(event.input_tokens, event.output_tokens, event.dollars or 0, event.dollars is None),
        )


_SUMS = ", ".join(f"coalesce(sum({column}), 0)" for column in Usage.__dataclass_fields__)


def _usage(db: Db, clause: str, *parameters: object) -> Usage:
    return Usage(*db.rows(f"select {_SUMS} from spend where {clause}", *parameters)[0])


def usage_of_list(db: Db, todo: int) -> Usage:
    """What a list has cost, with the lists that serve its items."""
    tasks = "select lists.id from items join lists on parent = items.id where items.list = ?1"
    return _usage(db, f"list in (select ?1 union {tasks})", todo)


def usage_today(db: Db, now: float, nest: int = _ALL) -> Usage:
    return _usage(db, "day = ? and nest = ?", day_of(now), nest)


def allowances(db: Db, now: float) -> int:
    """How many times the daily cap may be spent today: once, and once more for each extension."""
    return 1 + int(db.value("select times from extensions where day = ?", day_of(now)) or 0)


def shared_cap(db: Db, now: float) -> Cap:
    spend, times = db.settings.spend, allowances(db, now)
    return Cap(spend.daily_tokens * times, spend.daily_dollars * times)


def cap_of_nest(db: Db, nest: int) -> Cap:
    """A nest's own cap: in each measure, what an owner gave it, or else the setting for every nest."""
    sql = "select coalesce(cap_tokens, ?), coalesce(cap_dollars, ?) from nests where id = ?"
    spend = db.settings.spend
    return Cap(*db.rows(sql, spend.nest_tokens, spend.nest_dollars, nest)[0])


def spenders_today(db: Db, now: float) -> list[tuple[int, Usage]]:
    """The nests that spent today, most first, in the measure in which the shared cap is nearer its end."""
    rows = db.rows(f"select nest, {_SUMS} from spend where day = ? and nest != {_ALL} group by nest", day_of(now))
    spenders, cap = [(nest, Usage(*sums)) for nest, *sums in rows], shared_cap(db, now)
    total = usage_today(db, now)
    by_cost = Cap(None, cap.dollars).share(total) > Cap(cap.tokens, None).share(total)
    return sorted(spenders, key=lambda spender: -(spender[1].dollars if by_cost else spender[1].tokens))


def tokens_left(db: Db, now: float, nest: int) -> int:
    """How many tokens a nest may still spend today, under its own cap and the shared one."""
    caps = (shared_cap(db, now), _ALL), (cap_of_nest(db, nest), nest)
    return max(0, min(cap.tokens - usage_today(db, now, of).tokens for cap, of in caps if cap.tokens is not None))


def find_own_cap_reached(db: Db, now: float, nest: int) -> str | None:
    """A nest's own cap, in words, if today's spend has reached it."""
    if (cap := cap_of_nest(db, nest)) and (reached := cap.find_reached(usage_today(db, now, nest))):
        return f"This nest's own cap of {reached} a day is spent."
    return None


def find_cap_reached(db: Db, now: float, nest: int | None = None) -> str | None:
    """The cap that today's spend has reached, in words. A nest's own comes first, since no extension lifts that."""
    if nest is not None and (own := find_own_cap_reached(db, now, nest)):
        return own
    if reached := shared_cap(db, now).find_reached(usage_today(db, now)):
        return f"Today's cap of {reached} is spent (spend.daily_{'dollars' if reached.tokens is None else 'tokens'})."
    return None
