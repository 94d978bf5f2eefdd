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
    "commands.vault": "features.vault.feature",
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
    "rules": "app",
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

MOVED_NAMES = {
    "events.room": dict.fromkeys(("Side", "DebatePlanned", "Debated"), "features.debates.events")
    | {"Watched": "features.watching.listening", "RoutineFired": "features.routines.routine"},
    "events.work": dict.fromkeys(("ForgetAsked", "ListErased", "Uploaded"), "features.record.events"),
}


def forward_moved_names(module: str) -> None:
    """Have a module that is still there give the names that have left it."""

    def find(name: str) -> object:
        if (new := MOVED_NAMES[module.removeprefix("crows.")].get(name)) is None:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        warnings.warn(f"{module}.{name} has moved to crows.{new}.", DeprecationWarning, stacklevel=2)
        return getattr(import_module(f"crows.{new}"), name)

    vars(sys.modules[module])["__getattr__"] = find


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
