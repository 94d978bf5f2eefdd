"""The key file, in the format of Solana's own tools. No message here repeats a byte of it."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from crows.errors import CrowsError
from crows.settings import Vault

if TYPE_CHECKING:
    from solders.keypair import Keypair


def check_extra() -> None:
    if find_spec("solders") is None:
        raise CrowsError(
            "The vault needs crows' `vault` extra. In a clone: pipx install --force '.[vault]' (or pip install)."
        )


def key_path(vault: Vault, home: Path) -> Path:
    return (home / os.path.expanduser(vault.key_file)).resolve()


def _load(path: Path) -> "Keypair":
    numbers = json.loads(path.read_text("utf-8-sig"))
    from solders.keypair import Keypair

    return Keypair.from_bytes(bytes(numbers) if isinstance(numbers, list) else b"")


def read_key(vault: Vault, home: Path) -> "Keypair":
    check_extra()
    path = key_path(vault, home)
    if any(path.is_relative_to((home / folder).resolve()) for folder in ("nests", "workshop")):
        raise CrowsError("The vault's key is in a folder that crows can read. Move it, and set vault.key_file.")
    try:
        if os.name == "posix" and path.stat().st_mode & 0o077:
            raise CrowsError(f"Others can read the vault's key. Run: chmod 600 {path}")
        return _load(path)
    except OSError as error:
        raise CrowsError(f"Cannot read {path}: {error.strerror}. `crows setup vault` makes a key.") from None
    except (ValueError, TypeError):
        raise CrowsError(f"{path} is not a Solana key file, which is a JSON list of 64 numbers.") from None


def make_key(path: Path) -> None:
    """Write a new key file. It never replaces one, since that would lose the money."""
    from solders.keypair import Keypair

    with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(Keypair().to_json())
        file.flush()
        os.fsync(file.fileno())


def spellings(vault: Vault, home: Path) -> set[str]:
    """The key's written forms, to redact from what people paste and tools return, even while the vault is off."""
    try:
        key = _load(key_path(vault, home))
    except (OSError, ValueError, TypeError, ImportError):
        return set()
    return {str(key), key.secret().hex(), ",".join(map(str, key.secret()))}
