"""From a yes to one debit: reserve, sign, store, and only then send those same bytes until their fate is known."""

from typing import ClassVar

from crows.agent.approvals.approval import retire_card
from crows.agent.tool_loop import conclude
from crows.agent.tools.access import granted
from crows.agent.tools.actions import Action, open_action
from crows.domain.items.item import Item, enter
from crows.domain.items.trail import add_step
from crows.domain.nests.speech import announce
from crows.domain.rewinding import bring_back
from crows.domain.spend.ledger import day_of
from crows.engine.rows import Brief, Lane
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.operation import ClockSetBack, Restored
from crows.events.work import NestStopped
from crows.features.vault.events import PaymentChecked, PaymentClosed, PaymentSigned
from crows.features.vault.ledger import PAY, Payment, Transfer, find_breach, find_refusal, sol
from crows.murders.acting import refuse, take_back
from crows.murders.claim import proceed, release
from crows.murders.failures import block_as_unknown

_WAIT_SECONDS, _WAIT_AFTER_FAULT = 3, 15
_MOST_CHECKS = 100  # a blockhash is past its expiry, and that is final, after about 35
_WAIT_IN_DOUBT, _WATCHED_SECONDS = 600, 7 * 86_400
_IN_DOUBT = (
    "Nothing more was paid: [the earlier payment]({}) may have gone through, and crows is still looking for it. "
    "If you are sure that it did not, hand over a new item."
)


class PaymentJob(Brief):
    """A job for a payment. It belongs to no item, so that no stop or reply can drop it while money may be moving."""

    lane: ClassVar[Lane] = "tool"
    outward: ClassVar[bool] = True

    payment: int


class SignPayment(PaymentJob, kind="SignPayment"):
    pass


class CheckPayment(PaymentJob, kind="CheckPayment"):
    pass


def guard(tx: Tx, action: Action) -> None:
    """Check a payment before its review and at the yes. Of two racing for the last of the cap, the first yes wins."""
    item, transfer = tx.get(Item, action.item), Transfer.model_validate_json(action.arguments)
    if doubt := tx.first(Payment, "where item = ? and state = 'unknown'", item.id):
        tx.set_deadline("payment", doubt.id, tx.now)
        if action.id == doubt.action:  # it is kept, so that the item is finished if that payment turns up
            block_as_unknown(tx, item, _IN_DOUBT.format(doubt.link))
        else:
            refuse(tx, item, _IN_DOUBT.format(doubt.link))
    elif refusal := find_refusal(tx, transfer, tx.now):
        refuse(tx, item, f"Nothing was paid. {refusal}")
    elif action.state == "proposed":
        proceed(tx, item)
    else:
        by = tx.value("select by from approvals where item = ? order by id desc limit 1", item.id)
        fields = dict(transfer) | {"item": item.id, "action": action.id, "nest": item.nest}
        payment = tx.add(Payment(by=by, at=tx.now, day=day_of(tx.now), **fields))
        tx.queue(SignPayment(payment=payment.id), item.nest, rank=0)


def find_bar(db: Db, payment: Payment, now: float) -> str:
    """Why a payment may no longer be sent, if it may not."""
    if payment.halted or payment.state != "underway":
        return "The flock was stopped."
    if PAY not in granted(db, payment.nest):
        return f"`{PAY}` was taken away from this nest."
    if now >= payment.at + (minutes := db.settings.approvals.minutes) * 60:
        return f"It did not go through within {minutes:g} minutes of the yes."
    return find_breach(db, payment)


def halt(tx: Tx, event: NestStopped) -> None:
    tx.execute("update payments set halted = 1 where nest = ? and state = 'underway'", event.nest)


def halt_all(tx: Tx, event: Restored) -> None:
    """A signed payment is still looked for on the cluster, but none is sent or signed again without a fresh yes."""
    tx.execute("update payments set halted = 1 where state = 'underway'")


def rewind(tx: Tx, event: ClockSetBack) -> None:
    bring_back(tx, event, "payments", "at")
    tx.execute("update payments set day = ?1 where day > ?1 and ?2", day_of(tx.now), event.was_ahead)


def _payment_of(db: Db, job: int) -> Payment | None:
    return db.first(Payment, "where id = ? and state in ('underway', 'unknown')", db.brief(job, PaymentJob).payment)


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
    if payment.state == "unknown":
        _settle_late(tx, payment, event.finding)
        return
    match event.finding:
        case "pending":
            _check_later(tx, payment, _WAIT_SECONDS, event.detail or "the cluster never settled it")
        case "paid":
            conclude(tx, _close(tx, payment, "paid"), True, _receipt(payment))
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


def follow_failure(tx: Tx, event: JobFailed) -> None:
    if payment := _payment_of(tx, event.job):
        if payment.state == "unknown":
            _watch(tx, payment)
        elif payment.signed is None:
            _leave_unpaid(tx, payment, event.reason)
        else:
            _check_later(tx, payment, _WAIT_AFTER_FAULT, event.reason)


def _receipt(payment: Payment) -> str:
    return f"Paid {sol(payment.lamports)} to {payment.payee}: [the transaction]({payment.link})."


def _check_later(tx: Tx, payment: Payment, seconds: float, reason: str) -> None:
    tx.update(payment, checks=payment.checks + 1)
    if payment.checks < _MOST_CHECKS:
        tx.set_deadline("payment", payment.id, tx.now + seconds)
    else:
        _give_up(tx, payment, reason)


def check_again(tx: Tx, payment: int) -> None:
    tx.queue(CheckPayment(payment=payment), tx.get(Payment, payment).nest, rank=0)


def _close(tx: Tx, payment: Payment, state: str) -> Item:
    # One that landed after midnight counts for the new day. One that was in doubt has been counted already.
    tx.update(payment, state=state, day=payment.day if payment.state == "unknown" else day_of(tx.now))
    tx.record(PaymentClosed(payment=payment.id, state=state))
    return tx.get(Item, payment.item)


def _leave_unpaid(tx: Tx, payment: Payment, reason: str) -> None:
    tx.update(payment, signed=None)
    item = _close(tx, payment, "unpaid")
    take_back(tx, item) if payment.halted else conclude(tx, item, False, f"Nothing was paid. {reason}")


def _give_up(tx: Tx, payment: Payment, reason: str) -> None:
    block_as_unknown(tx, _close(tx, payment, "unknown"), f"{reason.rstrip('.')} ([the transaction]({payment.link}))")
    _watch(tx, payment)


def _watch(tx: Tx, payment: Payment) -> None:
    if tx.now < payment.at + _WATCHED_SECONDS:
        tx.set_deadline("payment", payment.id, tx.now + _WAIT_IN_DOUBT)


def _settle_late(tx: Tx, payment: Payment, finding: str) -> None:
    """Settle a payment that was in doubt. Its item has been at rest, and a person may have woken or dropped it."""
    if finding in ("pending", "unknown"):
        _watch(tx, payment)
        return
    item = _close(tx, payment, "unpaid" if finding == "expired" else finding)
    action, paid = tx.get(Action, payment.action), finding == "paid"
    if paid and open_action(tx, item) == action and release(tx, item, "it turned out to be paid"):
        retire_card(tx, item)
        enter(tx, item, "working")
        conclude(tx, item, True, _receipt(payment))
        return
    output = _receipt(payment) if paid else "It turned out that nothing was paid."
    tx.update(action, output=output, state="ran" if paid else action.state)
    add_step(tx, item, "news", "", f"The earlier payment is no longer in doubt. {output}")
    announce(tx, item.nest, f"The payment for {item.address} is no longer in doubt. {output}", thread=item.thread)
