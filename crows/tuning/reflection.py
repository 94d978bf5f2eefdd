"""Ask a model for a better harness. It is offered only the fields that tuning may change."""

from typing import Any

from crows.events.tuning import Rollout
from crows.flock import roster
from crows.flock.harness import Harness
from crows.flock.trials import changed
from crows.models.forms import Form, field
from crows.roost.memory import newest
from crows.tuning.bank import as_yaml, tunable
from crows.tuning.budget import Budget
from crows.tuning.privacy import Privacy
from crows.turns.moves import optional, required

_LONGEST = 4000
_NOTES = 5
_NUMBERS = {
    "temperature": ("sampling", "number"),
    "turns": ("limits", "integer"),
    "excerpt_chars": ("context", "integer"),
    "lessons": ("context", "integer"),
}


async def reflect(
    budget: Budget, privacy: Privacy, live: Harness, parent: Harness, rollouts: list[Rollout]
) -> tuple[dict[str, Any], str]:
    """The fields in which the new variant departs from the live harness, and the pattern that it answers."""
    desk = budget.desk_for(tuple({one.list for one in rollouts if one.list}))

    def finish(fields: dict[str, Any], pattern: str) -> tuple[dict[str, Any], str]:
        new, old = tunable(changed(parent, fields)), tunable(live)
        changes = {name: value for name, value in new.items() if value != old[name]}
        words = "\n".join([new["prompt"], *new["output"]])
        if len(words) > max(_LONGEST, len(as_yaml(old))) or len(pattern) > _LONGEST // 8:
            raise ValueError("it is too long")
        privacy.check(f"{words}\n{pattern}")
        return changes, pattern

    def read_rule(given: dict[str, Any]) -> tuple[dict[str, Any], str]:
        return finish({"output": [*parent.output, required(given, "rule")]}, f"It needs to be told: {given['rule']}")

    def read_harness(given: dict[str, Any]) -> tuple[dict[str, Any], str]:
        fields: dict[str, Any] = {name: given[name] for name in ("prompt", "output", "tools") if name in given}
        if not all(isinstance(fields.get(name, []), list) for name in ("output", "tools")):
            raise ValueError("output and tools must be lists")
        for name, (table, _) in _NUMBERS.items():
            if name in given:
                fields.setdefault(table, {})[name] = given[name]
        return finish(fields, optional(given, "pattern"))

    form = Form("rule", "", {"rule": field("string")}, read_rule)
    if not desk.is_small("reviewer"):
        fields = {
            "pattern": field("string", "one general sentence on what keeps going wrong"),
            "prompt": field("string", "its standing instructions, whole"),
            "output": field("array", "all the rules for its results", items=field("string")),
            "tools": field("array", "those of its tools that it keeps", items=field("string")),
            **{
                name: {"anyOf": [field(kind), field("null")], "description": f"{table}; null to keep"}
                for name, (table, kind) in _NUMBERS.items()
            },
        }
        form = Form("harness", "Give the better harness.", fields, read_harness)
    notes = [note.text for note in newest(desk.db, desk.job.nest, "note", 10 * _NOTES) if note.about == live.name][
        :_NOTES
    ]
    values: dict[str, object] = {
        "tuned": live,
        "harness": as_yaml(tunable(parent)),
        "rollouts": rollouts,
        "notes": notes,
    }
    thinker = roster.first(desk.db, "reviewer")
    varied = thinker.model_copy(update={"sampling": thinker.sampling.model_copy(update={"temperature": 0.7})})
    return await desk.ask("reviewer", varied, "tuning/reflect.j2", values, [form])
