"""Setting the vault up, and checking it."""

from pathlib import Path

from pydantic import ValidationError

from crows.engine.runner import JobError
from crows.errors import CrowsError
from crows.features.vault.key import check_extra, key_path, make_key, read_key
from crows.features.vault.ledger import sol
from crows.features.vault.rpc import connect
from crows.port import Finding, Wizard
from crows.settings import Vault
from crows.settings_file import explain


def set_up(wizard: Wizard, current: Vault) -> dict[str, object]:
    """Ask for the vault's settings, and return the keys to store. Each run adds one payee, and never leaves devnet."""
    check_extra()
    if not (path := key_path(current, wizard.home)).exists():
        try:
            make_key(path)
        except OSError as error:
            raise CrowsError(f"Cannot write {path}: {error.strerror}. Check vault.key_file.") from None
        wizard.say(f"A new key is in {path}. Keep a copy: without it, what the vault holds is lost.")
    wizard.say(f"The vault is on {current.cluster}, and its address is {read_key(current, wizard.home).pubkey()}.")
    while True:
        payee = {wizard.ask("A payee's name, as people will write it"): wizard.ask("Their Solana address")}
        given = {
            "payment_cap": wizard.ask("The most for one payment, in SOL", default=str(current.payment_cap or "0.1")),
            "daily_cap": wizard.ask("The most for one day, in SOL", default=str(current.daily_cap or "0.5")),
            "payees": current.payees | payee,
        }
        try:
            vault = Vault.model_validate(given)
            check_payees(vault)
        except (ValidationError, CrowsError) as error:
            wizard.say(" ".join(explain(error, Vault)).strip() if isinstance(error, ValidationError) else str(error))
        else:
            wizard.say("Send it some SOL.")
            return given | {"payment_cap": float(vault.payment_cap), "daily_cap": float(vault.daily_cap)}


def check_payees(vault: Vault) -> None:
    from solders.pubkey import Pubkey

    for name, address in vault.payees.items():
        try:
            Pubkey.from_string(address)
        except ValueError:
            raise CrowsError(f"vault.payees.{name} must be a Solana address. Copy it again.") from None


async def examine(vault: Vault, home: Path) -> Finding:
    try:
        address = str(read_key(vault, home).pubkey())
        check_payees(vault)
        async with connect(vault, vault.cluster) as node:
            balance = await node.balance(address)
    except (CrowsError, JobError) as error:
        return Finding(f"Vault: {error}", "Mend that, or take the payees out of [vault] to turn it off.")
    text = f"Vault: {address} holds {sol(balance)} on {vault.cluster}."
    return Finding(text, "" if balance else "Send it some SOL.", optional=True)
