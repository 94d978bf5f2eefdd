"""From a yes to one debit: reserve, sign, store, and only then send those same bytes until their fate is known."""

from typing import ClassVar

from crows.engine.rows import Brief, Job, Lane
from crows.engine.tx import Db, Tx
from crows.events.loop import DeadlinePassed, InputSetAside, JobFailed
from crows.events.vault import PaymentChecked, PaymentClosed, PaymentSigned
from crows.events.work import GuardCalled
from crows.items.item import Item
from crows.murders.acting import conclude, refuse, take_back
from crows.murders.claim import proceed
from crows.murders.failures import BROKEN, block_as_unknown
from crows.nests.nest import is_stopped
from crows.spend.ledger import day_of
from crows.tools.actions import Action
from crows.tools.toolbox import PAY, granted
from crows.vault.ledger import Payment, Transfer, find_breach, find_refusal, sol

_WAIT_SECONDS, _WAIT_AFTER_FAULT = 3, 15
_MOST_CHECKS = 100  # a blockhash is past its expiry, and that is final, after about 35


class PaymentJob(Brief):
    """It belongs to no item, so that no stop or reply can drop it while money may be moving."""

    lane: ClassVar[Lane] = "tool"

    payment: int


class SignPayment(PaymentJob):
    pass


class CheckPayment(PaymentJob):
    pass


def guard(tx: Tx, event: GuardCalled) -> None:
    """Before the review, and again at the yes. Of two that race for the last of the cap, the first yes reserves it."""
    action = tx.get(Action, event.action)
    if action.tool != PAY:
        return
    item, transfer = tx.get(Item, action.item), Transfer.model_validate_json(action.arguments)
    if refusal := find_refusal(tx, transfer, tx.now):
        refuse(tx, item, f"Nothing was paid. {refusal}")
    elif action.state == "proposed":
        proceed(tx, item)
    else:
        by = tx.value("select by from approvals where item = ? order by id desc limit 1", item.id)
        payment = tx.add(Payment(item=item.id, nest=item.nest, by=by, at=tx.now, day=day_of(tx.now), **dict(transfer)))
        tx.queue(SignPayment(payment=payment.id), item.nest, rank=0)


def find_bar(db: Db, payment: Payment, now: float) -> str:
    """Why it may no longer be sent."""
    if is_stopped(db, payment.nest):
        return "The flock was stopped."
    if PAY not in granted(db, payment.nest):
        return f"`{PAY}` was taken away from this nest."
    if now >= payment.at + (minutes := db.settings.approvals.minutes) * 60:
        return f"It did not go through within {minutes:g} minutes of the yes."
    return find_breach(db, payment)


def _payment_of(db: Db, job: int | None) -> Payment | None:
    found = db.first(Job, "where id = ? and kind in ('SignPayment', 'CheckPayment')", job)
    return db.first(Payment, "where id = ? and state = 'underway'", found.brief["payment"]) if found else None


def take_signature(tx: Tx, event: PaymentSigned) -> None:
    if payment := _payment_of(tx, event.job):
        if bar := find_bar(tx, payment, tx.now):
            _leave_unpaid(tx, payment, bar)
            return
        tx.update(payment, signed=event.signed, checks=0)
        tx.queue(CheckPayment(payment=payment.id), payment.nest, rank=0)


def take_finding(tx: Tx, event: PaymentChecked) -> None:
    payment = _payment_of(tx, event.job)
    if payment is None:
        return
    match event.finding:
        case "pending":
            _check_later(tx, payment, _WAIT_SECONDS, event.detail or "the cluster never settled it")
        case "paid":
            done = f"Paid {sol(payment.lamports)} to {payment.payee}: [the transaction]({payment.link})."
            conclude(tx, _close(tx, payment, "paid"), True, done)
        case "failed":
            failure = f"The cluster refused it ({event.detail}), and took only the fee: {payment.link}"
            conclude(tx, _close(tx, payment, "failed"), False, failure)
        case "unknown":
            _give_up(tx, payment, event.detail)
        case "expired" if bar := find_bar(tx, payment, tx.now):
            _leave_unpaid(tx, payment, bar)
        case "expired":  # the only case in which signing again cannot pay twice
            tx.update(payment, signed=None)
            tx.queue(SignPayment(payment=payment.id), payment.nest, rank=0)


def follow_failure(tx: Tx, event: JobFailed | InputSetAside) -> None:
    if payment := _payment_of(tx, event.job):
        reason = event.reason if isinstance(event, JobFailed) else BROKEN
        if payment.signed is None:
            _leave_unpaid(tx, payment, reason)
        else:
            _check_later(tx, payment, _WAIT_AFTER_FAULT, reason)


def _check_later(tx: Tx, payment: Payment, seconds: float, reason: str) -> None:
    tx.update(payment, checks=payment.checks + 1)
    if payment.checks < _MOST_CHECKS:
        tx.set_deadline("payment", payment.id, tx.now + seconds)
    else:
        _give_up(tx, payment, reason)


def check_again(tx: Tx, event: DeadlinePassed) -> None:
    if event.kind == "payment":
        tx.queue(CheckPayment(payment=event.subject), tx.get(Payment, event.subject).nest, rank=0)


def _close(tx: Tx, payment: Payment, state: str) -> Item:
    tx.update(payment, state=state, day=day_of(tx.now))  # one that landed after midnight counts for the new day
    tx.record(PaymentClosed(payment=payment.id, state=state))
    return tx.get(Item, payment.item)


def _leave_unpaid(tx: Tx, payment: Payment, reason: str) -> None:
    tx.update(payment, signed=None)
    item = _close(tx, payment, "unpaid")
    take_back(tx, item) if is_stopped(tx, item.nest) else conclude(tx, item, False, f"Nothing was paid. {reason}")


def _give_up(tx: Tx, payment: Payment, reason: str) -> None:
    block_as_unknown(tx, _close(tx, payment, "unknown"), f"{reason.rstrip('.')} ([the transaction]({payment.link}))")
