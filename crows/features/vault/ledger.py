"""Every payment as a row, and the hard rules. Amounts are whole lamports."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from crows.domain.spend.ledger import day_of
from crows.engine.db import Stored
from crows.engine.tx import Db
from crows.features.vault.events import Signed
from crows.wording import join, shorten

PAY = "pay"
FEE = 5000
"""The fee for one signature, with no priority fee. A cluster that asks for more is not paid."""
_LAMPORTS = 10**9


def to_lamports(amount: Decimal) -> int:
    return int(amount * _LAMPORTS)


def sol(lamports: int) -> str:
    return f"{Decimal(lamports) / _LAMPORTS:f} SOL"


class Transfer(BaseModel):
    """What an owner approves. The address and the cluster are as the settings had them when it was proposed."""

    payee: str
    address: str
    cluster: str
    lamports: int


class Payment(Stored, Transfer):
    table = "payments"
    json_columns = ("signed",)

    item: int
    action: int
    nest: int
    by: str
    at: float
    day: str
    state: Literal["underway", "paid", "failed", "unpaid", "unknown"] = "underway"
    """How it stands. One that failed did so on the cluster, and cost its fee. An unpaid one never landed."""
    signed: Signed | None = None
    checks: int = 0
    halted: bool = False
    """A stop has voided its yes, so that it is only watched, even after a resume."""

    @property
    def link(self) -> str:
        cluster = "" if self.cluster == "mainnet" else f"?cluster={self.cluster}"
        return f"https://explorer.solana.com/tx/{self.signed.signature}{cluster}" if self.signed else ""


def spent_today(db: Db, now: float) -> int:
    """The lamports spent today, with fees, and with all that may still leave."""
    sql = f"""select coalesce(sum({FEE} + lamports * (state != 'failed')), 0) from payments
        where (day = ? or state = 'underway') and state != 'unpaid' and cluster = ?"""
    return int(db.value(sql, day_of(now), db.settings.vault.cluster))


def find_breach(db: Db, transfer: Transfer) -> str:
    """The hard rule that a transfer breaks, if any, leaving aside the day's cap."""
    vault = db.settings.vault
    if transfer.payee not in vault.payees:
        known = join(list(vault.payees)) or "none"
        return f'"{shorten(transfer.payee, 50)}" is not a payee. The vault pays only those in vault.payees: {known}.'
    if (transfer.address, transfer.cluster) != (vault.payees[transfer.payee], vault.cluster):
        return f"The address of {transfer.payee}, or the cluster, has changed since this was proposed."
    if transfer.lamports > (most := to_lamports(vault.payment_cap)):
        return f"{sol(transfer.lamports)} is over the cap of {sol(most)} for one payment (vault.payment_cap)."
    return ""


def find_refusal(db: Db, transfer: Transfer, now: float) -> str:
    left = max(0, to_lamports(db.settings.vault.daily_cap) - spent_today(db, now))
    over = f"With its fee it is {sol(transfer.lamports + FEE)}, and today has {sol(left)} left (vault.daily_cap)."
    return find_breach(db, transfer) or (over if transfer.lamports + FEE > left else "")
