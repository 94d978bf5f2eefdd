"""The core's commands. Each file here lists its own as `COMMANDS`, and nothing else needs to know of it."""

from importlib import import_module
from pkgutil import iter_modules

from crows.chat.command import Command


def discover() -> list[Command]:
    return [one for module in iter_modules(__path__) for one in import_module(f"{__name__}.{module.name}").COMMANDS]
