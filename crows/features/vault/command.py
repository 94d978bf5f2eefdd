"""`vault`."""

from crows.agent.tools.toolbox import PAY, granted
from crows.chat.command import Call, Miss
from crows.features.vault.statement import ReadBalance


def run_vault(call: Call) -> str | None:
    tx, nest = call.tx, call.nest.id
    if PAY not in tx.setup.started.tools:
        raise Miss("The vault is not set up. In a shell, an owner runs `crows setup vault`, or `crows doctor`.")
    if PAY not in granted(tx, nest):
        raise Miss(f"This nest has no use of the vault. An owner can say `nest grant {PAY}`.")
    tx.queue(ReadBalance(), nest, thread=call.thread, rank=0)
    return None
