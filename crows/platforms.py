"""The installed adapters, found by entry point, so that the core imports none of them."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from typing import Any


@cache
def installed_adapters() -> dict[str, Callable[[], Any]]:
    """Each platform's name, and a function that imports its adapter class."""
    return {entry.name: entry.load for entry in entry_points(group="crows.adapters")}


@cache
def installed_accounts() -> dict[str, Callable[[], Any]]:
    """Each public account's name, and a function that imports its class. An account holds no nest."""
    return {entry.name: entry.load for entry in entry_points(group="crows.accounts")}


def own_tables() -> list[str]:
    """The tables of `crows.toml` that an adapter or an account reads, and the core leaves alone."""
    return [*installed_adapters(), *installed_accounts()]
