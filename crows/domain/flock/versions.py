"""Change a crow's file, keeping the one before, so that every change can be undone."""

from pathlib import Path
from typing import Any

import yaml

from crows.domain.flock.harness import Harness, load_flock, read_files
from crows.errors import CrowsError


def save_crow(folder: Path, name: str, changes: dict[str, Any] | None, tools: set[str], most: int) -> list[Harness]:
    """Set these fields in the owner's file for a crow, or with None, put the previous version back."""
    held = {str(fields.get("name")).casefold(): (path, fields) for path, fields in read_files(folder)}
    path, fields = held.get(name.casefold(), (_free_name(folder, name), {"name": name}))
    before = path.read_bytes() if path.exists() else b""  # an empty version stands for no file
    history = folder / "history" / name.lower()
    versions = sorted(history.glob("*.yaml"))
    if changes is None and not versions:
        raise CrowsError(f"{name} has no earlier version.")
    history.mkdir(parents=True, exist_ok=True)
    # An undone version is kept too, since the owner may have edited it by hand.
    kept = history / f"{len(list(history.iterdir())) + 1:04}.{'undone' if changes is None else 'yaml'}"
    kept.write_bytes(before)
    if changes is None:
        _write(path, versions[-1].read_bytes())
    else:
        _write(path, yaml.safe_dump(fields | changes, sort_keys=False, allow_unicode=True).encode())
    try:
        flock = load_flock(folder, tools, most)
    except CrowsError:
        _write(path, before)
        kept.unlink()
        raise
    if changes is None:
        versions[-1].rename(versions[-1].with_suffix(".restored"))
    return flock


def _free_name(folder: Path, name: str) -> Path:
    path = folder / f"{name.lower()}.yaml"
    return _free_name(folder, f"{name}-2") if path.exists() else path


def _write(path: Path, content: bytes) -> None:
    if not content:
        path.unlink(missing_ok=True)
        return
    partial = path.with_name(f".{path.name}")
    partial.write_bytes(content)
    partial.replace(path)
