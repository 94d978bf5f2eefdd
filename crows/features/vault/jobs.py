"""The vault's jobs. Each can be run again after a crash: only `check` sends, and only bytes that are stored."""

import base64
from typing import TYPE_CHECKING

from crows.agent.context import JobContext
from crows.engine.runner import JobError
from crows.errors import CrowsError
from crows.features.vault.events import BalanceRead, PaymentChecked, PaymentSigned, Signed
from crows.features.vault.key import read_key
from crows.features.vault.ledger import FEE, Payment, sol
from crows.features.vault.paying import CheckPayment, SignPayment, find_bar
from crows.features.vault.rpc import CONFIRMED, Node, connect
from crows.features.vault.statement import ReadBalance

if TYPE_CHECKING:
    from solders.keypair import Keypair

_MEMO_PROGRAM = "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr"


def _key(ctx: JobContext) -> "Keypair":
    try:
        return read_key(ctx.settings.vault, ctx.loop.home)
    except CrowsError as error:
        raise JobError("fault", str(error)) from None


async def sign(ctx: JobContext, brief: SignPayment) -> PaymentSigned:
    key, payment = _key(ctx), ctx.db.get(Payment, brief.payment)
    from solders.hash import Hash
    from solders.instruction import Instruction
    from solders.message import Message
    from solders.pubkey import Pubkey
    from solders.system_program import transfer
    from solders.transaction import Transaction

    async with connect(ctx.settings.vault, payment.cluster) as node:
        await _check_funds(node, str(key.pubkey()), payment)
        latest = await node("getLatestBlockhash", CONFIRMED)
        blockhash, payee = Hash.from_string(latest["value"]["blockhash"]), Pubkey.from_string(payment.address)
        # Without it, two equal payments under one blockhash would be one transaction.
        memo = Instruction(Pubkey.from_string(_MEMO_PROGRAM), f"crows {payment.id} {payment.at:.0f}".encode(), [])
        moving = transfer({"from_pubkey": key.pubkey(), "to_pubkey": payee, "lamports": payment.lamports})
        message = Message.new_with_blockhash([moving, memo], key.pubkey(), blockhash)
        fee = (await node("getFeeForMessage", _encode(bytes(message)), CONFIRMED))["value"]
        if (fee or 0) > FEE:
            raise JobError("fault", f"The cluster asks a fee of {sol(fee)}, and {sol(FEE)} was approved.")
        transaction = Transaction([key], message, blockhash)
        signed = Signed(
            raw=_encode(bytes(transaction)),
            signature=str(transaction.signatures[0]),
            slot=latest["context"]["slot"],
            last_valid=latest["value"]["lastValidBlockHeight"],
        )
        return PaymentSigned(job=ctx.job.id, signed=signed)


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


async def _check_funds(node: Node, own: str, payment: Payment) -> None:
    """Refuse a payment that the balances do not allow. The cluster would refuse it too, but could keep the fee."""
    balance, least = await node.balance(own), await node("getMinimumBalanceForRentExemption", 0)
    left = balance - payment.lamports - FEE
    if left < 0:
        raise JobError("fault", f"The vault holds {sol(balance)}, which is too little. Its address is {own}.")
    if 0 < left < least:
        raise JobError("fault", f"It would leave {sol(left)} in the vault, and an account must keep {sol(least)}.")
    if await node.balance(payment.address) + payment.lamports < least:
        raise JobError("fault", f"The account of {payment.payee} is new, and takes at least {sol(least)}.")


async def check(ctx: JobContext, brief: CheckPayment) -> PaymentChecked:
    db, job = ctx.db, ctx.job.id
    payment = db.get(Payment, brief.payment)
    signed = payment.signed
    assert signed is not None
    async with connect(ctx.settings.vault, payment.cluster) as node:
        # In this order: only a status that is still empty after the expiry is final proves that it never landed.
        final = await node("getEpochInfo", {"commitment": "finalized"})
        statuses = await node("getSignatureStatuses", [signed.signature], {"searchTransactionHistory": True})
        [status] = statuses["value"]
        if status is not None:
            settled = status["confirmationStatus"] == "finalized"
            finding = "pending" if not settled else "paid" if status["err"] is None else "failed"
            return PaymentChecked(job=job, finding=finding, detail=str(status["err"] or "")[:200])
        if final["blockHeight"] <= signed.last_valid:
            if not find_bar(db, payment, ctx.clock.now()):
                await node("sendTransaction", signed.raw, {"encoding": "base64", "preflightCommitment": "confirmed"})
            return PaymentChecked(job=job, finding="pending")
        if statuses["context"]["slot"] < final["absoluteSlot"]:  # one address can stand for several nodes, and one lags
            return PaymentChecked(job=job, finding="pending")
        if await node("getFirstAvailableBlock") > signed.slot:
            return PaymentChecked(job=job, finding="unknown", detail="the Solana node's history does not go back to it")
        return PaymentChecked(job=job, finding="expired")


async def read_balance(ctx: JobContext, brief: ReadBalance) -> BalanceRead:
    address = str(_key(ctx).pubkey())
    async with connect(ctx.settings.vault, ctx.settings.vault.cluster) as node:
        return BalanceRead(job=ctx.job.id, address=address, lamports=await node.balance(address))
