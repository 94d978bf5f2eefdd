"""What the vault adds to crows, and its command."""

from crows.agent.approvals.wishes import Wish
from crows.agent.tool_loop import Guard
from crows.agent.tools.access import granted
from crows.agent.tools.toolbox import Startup, Toolset
from crows.chat.command import Call, Command, CommandError
from crows.engine.feature import Feature, JobKind
from crows.events.operation import ClockSetBack, Restored
from crows.events.work import NestStopped
from crows.features.vault import events, jobs, paying, statement
from crows.features.vault.key import read_key, spellings
from crows.features.vault.ledger import PAY, sol
from crows.features.vault.setup import check_payees
from crows.features.vault.statement import ReadBalance
from crows.features.vault.tool import Pay
from crows.port import Menu


def _show_vault(call: Call) -> str | None:
    tx, nest = call.tx, call.nest.id
    if PAY not in tx.setup.started.tools:
        raise CommandError("The vault is not set up. In a shell, an owner runs `crows setup vault`, or `crows doctor`.")
    if PAY not in granted(tx, nest):
        raise CommandError(f"This nest has no use of the vault. An owner can say `nest grant {PAY}`.")
    tx.queue(ReadBalance(), nest, thread=call.thread, rank=0)
    return None


async def _set_up_tool(start: Startup) -> list[Pay]:
    start.secrets |= spellings(vault := start.settings.vault, start.home)
    if not vault.payees:
        return []
    read_key(vault, start.home)
    check_payees(vault)
    return [Pay(vault)]


_MENU = Menu("Show the vault's balance, caps and payments")

VAULT = Feature(
    "vault",
    rules={
        events.PaymentSigned: [paying.take_signature],
        events.PaymentChecked: [paying.take_finding],
        events.BalanceRead: [statement.report],
        NestStopped: [paying.halt],
        Restored: [paying.halt_all],
        ClockSetBack: [paying.rewind],
    },
    jobs=[
        JobKind(paying.SignPayment, jobs.sign, paying.follow_failure),
        JobKind(paying.CheckPayment, jobs.check, paying.follow_failure),
        JobKind(ReadBalance, jobs.read_balance, statement.report),
    ],
    deadlines={"payment": paying.check_again},
    commands=[Command("vault", _show_vault, extra=True, menu=_MENU, is_meant=lambda to: to.to_flock)],
    tools=[Toolset("The vault", [PAY], _set_up_tool), Guard(PAY, paying.guard)],
    hooks=[Wish(PAY, "pay", lambda transfer: f"{sol(transfer['lamports'])} to {transfer['payee']}")],
)
