"""Ask a model for a better harness. It is offered only the fields that tuning may change."""

import re
from collections.abc import Sequence
from typing import Any

from crows.agent.moves import optional
from crows.agent.roost.memory import Memory
from crows.agent.tools.access import named_by
from crows.agent.turn import Turn, at_temperature, run_turn
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.flock.trials import changed
from crows.engine.tx import Db
from crows.features.tuning import small
from crows.features.tuning.bank import as_yaml, tunable
from crows.features.tuning.budget import Budget
from crows.features.tuning.events import Rollout
from crows.features.tuning.privacy import Privacy
from crows.models.forms import Form, field

_LONGEST = 4000
_NOTES = 5
_NUMBERS = {
    "temperature": ("sampling", "number"),
    "turns": ("limits", "integer"),
    "excerpt_chars": ("context", "integer"),
}


def _used(tool: str, rollout: Rollout) -> bool:
    return bool(
        re.search(rf"^(?:tool|It asked to use) {re.escape(tool)}", f"{rollout.trace}\n{rollout.diagnosis}", re.M)
    )


def _without(db: Db, names: Sequence[str], dropped: list[str]) -> list[str]:
    """These tools, less the dropped ones. A group that holds one is replaced by its other tools."""
    kept = []
    for name in (name for name in names if name not in dropped):
        members = named_by(db, [name])
        kept += [one for one in members if one not in dropped] if any(one in dropped for one in members) else [name]
    return list(dict.fromkeys(kept))


async def reflect(
    budget: Budget, privacy: Privacy, live: Harness, parent: Harness, rollouts: list[Rollout]
) -> tuple[dict[str, Any], str]:
    """The fields in which the new variant departs from the live harness, and the pattern that it answers."""
    reviewer = roster.first(budget.ctx.db, "reviewer")
    ctx = budget.context_for(tuple({one.list for one in rollouts if one.list}))

    def read_harness(given: dict[str, Any]) -> tuple[dict[str, Any], str]:
        fields: dict[str, Any] = {name: given[name] for name in ("prompt", "output") if name in given}
        if not all(isinstance(given.get(name, []), list) for name in ("output", "drop_tools")):
            raise ValueError("output and drop_tools must be lists")
        # No rollout would miss a tool that these cases never use, but other work would.
        dropped = [tool for tool in given.get("drop_tools", []) if any(_used(str(tool), one) for one in rollouts)]
        fields["tools"] = _without(ctx.db, parent.tools, dropped)
        for name, (table, _) in _NUMBERS.items():
            if given.get(name) is not None:
                fields.setdefault(table, {})[name] = given[name]
        if isinstance(turns := given.get("turns"), int):
            fields["limits"]["turns"] = min(max(1, turns), max(ctx.db.settings.work.turns, live.limits.turns or 0))
        new, old, pattern = tunable(changed(parent, fields)), tunable(live), optional(given, "pattern")
        words = "\n".join([new["prompt"], *new["output"]])
        if len(words) > max(_LONGEST, len(as_yaml(old))) or len(pattern) > _LONGEST // 8:
            raise ValueError("it is too long")
        privacy.check(f"{words}\n{pattern}")
        return {name: value for name, value in new.items() if value != old[name]}, pattern

    fields = {
        "pattern": field("string", "one general sentence on what keeps going wrong"),
        "prompt": field("string", "its standing instructions, whole"),
        "output": field("array", "all the rules for its results", items=field("string")),
        "drop_tools": field("array", "tools that did harm in these cases; usually none", items=field("string")),
        **{
            name: {"anyOf": [field(kind), field("null")], "description": f"{table}; null to keep"}
            for name, (table, kind) in _NUMBERS.items()
        },
    }
    form = Form("harness", "Give the better harness.", fields, read_harness)
    notes = [note.text for note in ctx.db.all(Memory, "where kind = 'note' order by id") if note.about == live.name]
    values: dict[str, object] = {
        "tuned": live,
        "rules": parent.output,
        "harness": as_yaml(tunable(parent)),
        "rollouts": [one for one in rollouts if one.judged],
        "notes": notes[-_NOTES:],
    }
    turn = Turn(
        at_temperature(reviewer, 0.7), "features/tuning/reflect.j2", values, [form], "reviewer", small=small.reflect
    )
    return (await run_turn(ctx, turn)).move
