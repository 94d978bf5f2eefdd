"""Which tools a crow may use where."""

import json
from collections.abc import Collection

from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.domain.nests.nest import EVERY_TOOL
from crows.engine.tx import Db
from crows.events.views import Button

OF_EVERY_CROW = ("find_tools", "read_earlier", "open_skill")
"""They show a crow only what is its own already, so no file has to name them."""


def named_by(db: Db, names: Collection[str]) -> list[str]:
    """The tools that these names of tools and groups stand for."""
    return [name for name, tool in db.setup.started.tools.items() if name in names or tool.group in names]


def is_from_server(db: Db, tool: str) -> bool:
    facts = db.setup.started.tools.get(tool)
    return facts is not None and facts.group not in ("", "web")


def grantable(db: Db) -> list[str]:
    """What `nest grant` offers: a server as a whole, and any other tool by itself."""
    tools = db.setup.started.tools.items()
    return list(dict.fromkeys(t.group if is_from_server(db, name) else name for name, t in tools if t.needs_grant))


def granted(db: Db, nest: int) -> list[str]:
    grants, tools = json.loads(db.value("select tools from nests where id = ?", nest)), db.setup.started.tools
    return [name for name in (tools if EVERY_TOOL in grants else named_by(db, grants)) if tools[name].needs_grant]


def _held_by(db: Db, crow: Harness) -> list[str]:
    own = (name for name, tool in db.setup.started.tools.items() if tool.crow == crow.name)
    return named_by(db, [*crow.tools, *OF_EVERY_CROW, *own])


def withheld(db: Db, nest: int) -> list[str]:
    """What a worker here could use but for a grant, by the names that `nest grant` takes."""
    allowed = set(granted(db, nest))
    if not (names := [name for name in grantable(db) if allowed.isdisjoint(named_by(db, [name]))]):
        return []
    held = {name for crow in workers(db, nest) for name in _held_by(db, crow)}
    return [name for name in names if not held.isdisjoint(named_by(db, [name]))]


def describe_withheld(name: str) -> str:
    return f"`{name}` is set up, but not allowed in this channel until an owner says `nest grant {name}`."


def allow_button(name: str, item: str = "") -> Button:
    """For an owner, beside `describe_withheld`. Given an item's address, it also takes that item up again."""
    return Button(label="Allow it here", action=f"allow {item} {name}" if item else f"nest grant {name}")


def usable(db: Db, nest: int, crow: Harness) -> list[str]:
    tools, allowed, held = db.setup.started.tools, granted(db, nest), _held_by(db, crow)
    off = () if db.value("select reads from nests where id = ?", nest) else ("read_chat",)
    return [name for name in held if name not in off and (name in allowed or not tools[name].needs_grant)]


def is_owners_alone(db: Db, tool: str) -> bool:
    facts = db.setup.started.tools.get(tool)
    return facts is not None and facts.for_owner


def tools_in_reach(db: Db, nest: int) -> dict[str, list[str]]:
    """Each tool that goes beyond the nest's own files and that can really be used here, with the crows that can."""
    tools, users = db.setup.started.tools, dict[str, list[str]]()
    for crow in workers(db, nest):
        for name in usable(db, nest, crow):
            if tools[name].group or tools[name].effect == "outward":
                users.setdefault(name, []).append(crow.name)
    return users
