"""Lucidity: the share of results that landed well, which is all that nobody corrected, rejected or thumbed down."""

from itertools import groupby

from crows.agent.roost.feedback import BADLY
from crows.engine.tx import Db
from crows.wording import short_date

_DAY = 86_400
_DAYS_SHOWN = 7


def describe_lucidity(db: Db, nest: int, now: float) -> str:
    rows = db.rows(
        f"""select cast(at / {_DAY} as integer), crow, sum(signal not in {BADLY}), count(*), sum(signal = 'silence')
        from landings where nest = ? and at >= ? and measured group by 1, 2 order by 1 desc, 2""",
        *(nest, (now // _DAY - _DAYS_SHOWN + 1) * _DAY),
    )
    lines = []
    for day, group in groupby(rows, key=lambda row: row[0]):
        crows = list(group)
        well, results, silent = (sum(row[column] for row in crows) for column in (2, 3, 4))
        each = ", ".join(f"{crow} {good}/{total}" for _, crow, good, total, _ in crows)
        unheard = f"; {silent} drew no response" if silent else ""
        lines.append(f"- {short_date(day * _DAY)}: {well / results:.0%} ({each}{unheard})")
    return "\n".join(["**Lucidity** (results that landed well)", *lines]) if lines else ""
