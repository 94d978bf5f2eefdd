"""`pay`, as a crow sees it. It names a payee and an amount, and never an address."""

import re
from decimal import Decimal

from crows.agent.tools.tool import Guarded
from crows.features.vault.ledger import FEE, PAY, Transfer, sol, to_lamports
from crows.models.forms import Schema, field
from crows.settings import Vault

_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})(?: ?SOL)?", re.IGNORECASE)


class Pay(Guarded[Transfer]):
    name = PAY
    arguments = Transfer
    deed = "pay"
    for_owner = True
    asked_by = re.compile(r"^\W*(please )?(pay|send|transfer|tip)\b.*\d ?SOL\b", re.IGNORECASE)

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.description = f"Pay SOL, and no other money, once an owner approves. Payees: {', '.join(vault.payees)}."

    @property
    def fields(self) -> dict[str, Schema]:
        # Not a choice among the payees, which would turn "pay Sam" into a payment to somebody else.
        return {
            "payee": field("string", "the name that the task gives"),
            "sol": field("string", "the amount that the task gives, such as 0.25"),
        }

    def read(self, given: dict[str, object]) -> Transfer:
        number, said = given.get("sol"), " ".join(str(given.get("payee") or "").split())
        amount = _AMOUNT.fullmatch(f"{Decimal(str(number)):f}" if isinstance(number, float) else str(number).strip())
        if not said or amount is None or not Decimal(amount[1]):
            raise ValueError("it needs a payee, and sol as a number above 0 with at most 9 decimals")
        meant = (said.casefold(), said.casefold().removeprefix("the "))
        payee = next((name for one in meant for name in self._vault.payees if name.casefold() == one), said)
        address, lamports = self._vault.payees.get(payee, ""), to_lamports(Decimal(amount[1]))
        return Transfer(payee=payee, address=address, cluster=self._vault.cluster, lamports=lamports)

    def show(self, arguments: Transfer) -> str:
        money = "real money, which cannot be called back" if arguments.cluster == "mainnet" else "test money"
        return (
            f"Pay {sol(arguments.lamports)} to {arguments.payee}\nAddress: {arguments.address or 'none'}\n"
            f"Cluster: {arguments.cluster} ({money})\nFee: {sol(FEE)}"
        )
