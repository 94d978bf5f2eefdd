"""Find threads that went quiet with something owed or not yet judged, and set them going again."""

import json

from crows.agent.judge import SURE_AT
from crows.chat.audit.judging import JudgeThread
from crows.chat.audit.promises import NUDGE_AT
from crows.chat.talk.debts import UNSETTLED, Debt, close_debt, open_debt, owed, stall
from crows.chat.talk.turn import TalkTurn, give_turn, owed_turn
from crows.domain.nests.members import is_member
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.threads import Line
from crows.domain.spend.ledger import find_cap_reached
from crows.engine.rows import Job, Thread, of_kind
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.room import DebtOverdue, Heartbeat, Judged, Suspicion
from crows.wording import shorten

_TRIES_AT_JUDGING = 3

_OPEN_DEBT = f"{UNSETTLED} and state = 'open' and kind != 'order'"
_FREE = "kind in ('round', 'answer')"  # these are pressed even when the thread's exchanges are used up
_QUIET = f"""
    where id in (
        select thread from lines where not judged
        and (select nest from threads where id = thread) not in (select value from json_each(?))
        union all select thread from debts
        where {_OPEN_DEBT} and ({_FREE} or not (select told_empty from threads where id = thread))
    ) and active_at <= ?
    and not exists (select 1 from jobs where state in ('queued', 'begun') and thread = threads.id)
    and not exists (
        select 1 from items where list = threads.list and thread = threads.id and state in ('working', 'reviewing')
    ) and not exists (
        select 1 from approvals join posts on posts.id = card where verdict = 'pending' and posts.thread = threads.id
    )"""


def _at_cap(db: Db, now: float, nest: int) -> bool:
    """Whether a daily cap holds this nest. Judging then waits, so that no promise goes unseen."""
    return find_cap_reached(db, now, nest) is not None


def quiet_threads(db: Db, now: float, only: int | None = None) -> list[Thread]:
    among = "id = coalesce(?, id)"
    sql = f"select distinct nest from threads where id in (select thread from lines where not judged) and {among}"
    capped = json.dumps([nest for nest in db.column(sql, only) if _at_cap(db, now, nest)])
    threads = db.all(Thread, f"{_QUIET} and {among} order by id", capped, now - db.settings.room.quiet_seconds, only)
    return [thread for thread in threads if not is_stopped(db, thread.nest)]


def beat(tx: Tx, event: Heartbeat) -> None:
    for thread in quiet_threads(tx, tx.now):
        if thread.id not in event.threads:
            continue
        lines = tx.column("select id from lines where thread = ? and not judged order by id", thread.id)
        if lines and not _at_cap(tx, tx.now, thread.nest):
            tx.queue(JudgeThread(lines=lines), thread.nest, thread=thread.id, rank=5)
        else:
            _chase_oldest_debt(tx, thread)


def _chase_oldest_debt(tx: Tx, thread: Thread) -> None:
    clause = f"where thread = ? and {_OPEN_DEBT} and ({_FREE} or not ?) order by kind = 'round', id"
    debt = tx.first(Debt, clause, thread.id, thread.told_empty)
    if debt is not None and not is_stopped(tx, thread.nest):
        tx.update(thread, active_at=tx.now)
        tx.record(DebtOverdue(debt=debt.id, exhausted=debt.nudges >= tx.settings.room.nudges))


def apply_judgement(tx: Tx, event: Judged) -> None:
    for suspicion in event.suspicions:
        _follow(tx, tx.get(Line, suspicion.line), suspicion)
    _finish_judging(tx, tx.get(Job, event.job), for_good=True)


def _follow(tx: Tx, line: Line, suspicion: Suspicion) -> None:
    kind, crow = suspicion.kind, suspicion.crow
    known = owed(tx, line.thread, crow, kind)
    if suspicion.probability < (NUDGE_AT if kind == "promise" else SURE_AT):
        for debt in known:
            if kind == "promise" and debt.suspected:
                close_debt(tx, debt, "kept")
    elif not any(debt.state == "open" or line.id == debt.line for debt in known):
        debt = Debt(thread=line.thread, kind=kind, crow=crow, line=line.id, quote=line.text, suspected=True)
        if kind == "role":
            debt.quote = suspicion.role
        # A "delivery" that only promises again is the same matter, and its nudges have been had.
        again = "where thread = ? and crow = ? and kind = ? order by id desc"
        if line.kind == "delivery" and (last := tx.first(Debt, again, line.thread, crow, kind)):
            debt.nudges, debt.quote, debt.back_to = last.nudges, last.quote, last.back_to
        elif asked := tx.first(Debt, "where thread = ? and line = ? and kind = 'answer'", line.thread, line.answers):
            debt.back_to = asked.back_to if kind == "promise" else None
        open_debt(tx, debt)


def go_on_unjudged(tx: Tx, event: JobFailed) -> None:
    """Go on after a judging job failed, so that the checks in code still run while the classifier is down."""
    job = tx.get(Job, event.job)
    tried = f"select count(*) from jobs where thread = ? and {of_kind(JudgeThread)}"
    tries = tx.value(
        f"{tried} and json_extract(brief, '$.lines[0]') = ?", job.thread, tx.brief(job, JudgeThread).lines[0]
    )
    _finish_judging(tx, job, for_good=tries >= _TRIES_AT_JUDGING and not _at_cap(tx, tx.now, job.nest))
    tx.execute("update threads set active_at = ? where id = ?", tx.now, job.thread)


def _finish_judging(tx: Tx, job: Job, for_good: bool) -> None:
    if for_good:
        last = tx.brief(job, JudgeThread).lines[-1]
        tx.execute("update lines set judged = 1 where thread = ? and id <= ?", job.thread, last)
    for thread in quiet_threads(tx, tx.now, only=job.thread):
        _chase_oldest_debt(tx, thread)


def nudge(tx: Tx, event: DebtOverdue) -> None:
    """Nudge a crow about an overdue debt, or stall it. A nudge goes only to the crow, and never touches its trust."""
    debt = tx.get(Debt, event.debt)
    if debt.kind == "round":
        return  # the debate's own rule moves it on
    matter = {"promise": f'deliver on "{shorten(debt.quote, 200)}"', "answer": "answer"}.get(
        debt.kind, "put that right"
    )
    if not is_member(tx, tx.get(Thread, debt.thread).nest, debt.crow):
        stall(tx, debt, f"Stalled: {debt.crow} is no longer here to {matter}.")
    elif event.exhausted:
        stall(tx, debt, f"Stalled: {debt.crow} was nudged {debt.nudges} times, and did not {matter}.")
    elif give_turn(tx, owed_turn(tx, debt) if debt.kind == "answer" else _nudge_for(debt)):
        tx.update(debt, nudges=debt.nudges + 1)


def _nudge_for(debt: Debt) -> TalkTurn:
    return TalkTurn(
        crow=debt.crow, thread=debt.thread, cue="nudged", line=debt.line, request=debt.request, debt=debt.id
    )
