"""Events of the vault. None holds the key."""

from typing import Literal

from crows.events.event import Fact, Value
from crows.events.loop import Outcome
from crows.events.text import Text


class Signed(Value):
    """A transaction. However often these bytes are sent, they pay once."""

    raw: str
    signature: str
    slot: int
    last_valid: int
    """The block height after which it can never land."""


class PaymentSigned(Outcome, type="payment_signed"):
    """An approved payment was signed. Nothing is sent before this is stored."""

    signed: Signed


class PaymentChecked(Outcome, type="payment_checked"):
    """The cluster was asked about a payment, and was sent it where it had not seen it."""

    finding: Literal["pending", "paid", "failed", "expired", "unknown"]
    detail: Text = ""


class PaymentClosed(Fact, type="payment_closed"):
    """A payment reached its last state in the ledger."""

    payment: int
    state: str


class BalanceRead(Outcome, type="balance_read"):
    """The cluster gave the vault's balance."""

    address: str
    lamports: int
