"""Old import paths. A module that has moved still imports under its old path, with a warning."""

import sys
import warnings
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "approvals.*": "agent.approvals",
    "audit.*": "chat.audit",
    "commands.*": "chat",
    "commands.call": "chat.command",
    "commands.hearing": "chat.gestures",
    "commands.memory": "chat.commands.memory",
    "commands.messages": "chat.router",
    "commands.nest": "chat.commands.nest",
    "commands.overview": "chat.commands.status",
    "commands.public": "features.x.command",
    "commands.room": "chat.commands.budget",
    "commands.routines": "features.routines.command",
    "commands.table": "chat.commands.items",
    "commands.tuning": "features.tuning.command",
    "commands.vault": "features.vault.command",
    "debates.*": "features.debates",
    "events.public": "features.x.events",
    "events.tuning": "features.tuning.events",
    "events.vault": "features.vault.events",
    "events.workshop": "features.workshop.events",
    "flock.*": "domain.flock",
    "items.*": "domain.items",
    "lists.small_triage": "lists.small",
    "models.chat": "models.compatible",
    "nests.*": "domain.nests",
    "public.*": "features.x",
    "record.*": "features.record",
    "record.inbox": "engine.inbox",
    "roost.*": "agent.roost",
    "roost.landings": "agent.roost.feedback",
    "routines.*": "features.routines",
    "rules": "core",
    "spend.*": "domain.spend",
    "spend.reach": "domain.spend.parking",
    "staff.*": "features.staff",
    "staff.record": "domain.flock.record",
    "store.*": "engine",
    "store.schema": "migrations.schema",
    "talk.*": "chat.talk",
    "tools.*": "agent.tools",
    "tools.mcp.*": "agent.tools.mcp",
    "tuning.*": "features.tuning",
    "turns.*": "agent",
    "turns.candidates": "agent.turn",
    "turns.desk": "agent.context",
    "turns.distilling": "agent.roost.distilling",
    "vault.*": "features.vault",
    "watching.*": "features.watching",
    "workshop.*": "features.workshop",
    "workshop.jobs": "features.workshop.feature",
    "workshop.shop": "features.workshop.context",
}
"""Within `crows`. A star stands for each module of a package that has no line of its own."""


class OldPaths:
    """A finder and loader for `sys.meta_path`. An old module is the very new one, and an old package is empty."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        old = name.removeprefix("crows.") if name.startswith("crows.") else ""
        package, _, module = old.rpartition(".")
        new = MOVED.get(old) or (f"{MOVED[f'{package}.*']}.{module}" if f"{package}.*" in MOVED else None)
        if new is None and f"{old}.*" not in MOVED:
            return None
        return ModuleSpec(name, self, loader_state=new, is_package=f"{old}.*" in MOVED)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if not hasattr(module, "__path__") and module.__spec__:
            sys.modules[module.__name__] = new = import_module(f"crows.{module.__spec__.loader_state}")
            warnings.warn(f"{module.__name__} has moved to {new.__name__}.", DeprecationWarning, stacklevel=2)
