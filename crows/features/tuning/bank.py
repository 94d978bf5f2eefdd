"""The rows of tuning: each run, its variants, and how each did on each case."""

import difflib
from dataclasses import dataclass
from statistics import mean
from typing import Any, Literal

import yaml

from crows.domain.flock.harness import Harness
from crows.domain.flock.trials import changed
from crows.engine.db import Stored
from crows.engine.tx import Db
from crows.events.people import Person
from crows.events.text import Text
from crows.features.tuning.events import Rollout

TUNABLE = {"prompt", "output", "tools", "sampling", "limits", "context"}


class Run(Stored):
    table = "runs"
    json_columns = ("requester", "live")

    nest: int
    thread: int | None = None
    requester: Person
    crow: str
    live: Harness
    basis: int
    """How many changes the crow's file had had when the run was offered."""
    state: Literal["waiting", "running", "finished", "stopped", "failed"] = "waiting"
    question: str
    """The estimate, as the owner is asked to accept it."""
    budget: int
    spent: int = 0
    planned: int
    """The most rollouts that it can come to."""
    board: int | None = None
    job: int | None = None
    winner: int | None = None
    """The variant that beat the live harness on the held-out cases."""
    proposal: int | None = None

    @property
    def source(self) -> str:
        """How its notes in the roost begin to say where they came from."""
        return f"tuning {self.id} of {self.crow},"


class Variant(Stored):
    table = "variants"

    run: int
    number: int
    """Its number within the run. 0 is the live harness."""
    round: int
    changes: Text
    pattern: Text = ""

    @property
    def fields(self) -> dict[str, Any]:
        """The harness fields that it changes. Empty once a list that its run learned from is forgotten."""
        fields = yaml.safe_load(self.changes)
        return fields if isinstance(fields, dict) else {}


class Score(Stored):
    table = "scores"
    json_columns = ("rollout",)

    run: int
    variant: int
    list: int | None
    rollout: Rollout


@dataclass(frozen=True)
class Standing:
    """How a variant did on some cases: its mean reward and tokens, and how many were wholly right."""

    reward: float
    tokens: float
    perfect: int
    cases: int

    @classmethod
    def of(cls, rollouts: list[Rollout]) -> "Standing":
        rewards, tokens = [one.reward for one in rollouts], [one.tokens for one in rollouts]
        return cls(mean(rewards or [0]), mean(tokens or [0]), rewards.count(1), len(rollouts))

    def beats(self, other: "Standing") -> bool:
        """Whether this did better. Half marks on two cases do not make up for one that was right and no longer is."""
        return self.cases > 1 and self.reward > other.reward and self.perfect >= other.perfect

    def __str__(self) -> str:
        return f"reward {self.reward:.2f}, {self.perfect} of {self.cases} cases right, {self.tokens:,.0f} tokens a case"


def variant_of(db: Db, run: Run, number: int | None) -> Variant:
    return db.all(Variant, "where run = ? and number = ?", run.id, number)[0]


def rollouts_of(db: Db, run: Run, variant: int, *, held_out: bool) -> list[Rollout]:
    scores = db.all(Score, "where run = ? and variant = ? order by id", run.id, variant)
    return [score.rollout for score in scores if score.rollout.held_out == held_out]


def pair_held_out(db: Db, run: Run, variant: int) -> list[tuple[Rollout, Rollout]]:
    """The rollouts of the live harness and of a variant, for each held-out case on which both have a verdict."""
    live, new = (
        {one.case: one for one in rollouts_of(db, run, number, held_out=True) if one.judged} for number in (0, variant)
    )
    return [(live[case], new[case]) for case in live if case in new]


def compare_held_out(db: Db, run: Run, variant: int) -> tuple[Standing, Standing]:
    """How the live harness and a variant did on those cases."""
    pairs = pair_held_out(db, run, variant)
    return Standing.of([live for live, _ in pairs]), Standing.of([new for _, new in pairs])


def standings(db: Db, run: Run) -> dict[int, Standing]:
    """Each variant's standing on the search's cases, for those that were run on all of them."""
    numbers = db.column("select number from variants where run = ? order by number", run.id)
    found = {number: Standing.of(rollouts_of(db, run, number, held_out=False)) for number in numbers}
    return {number: one for number, one in found.items() if one.cases and one.cases == found[0].cases}


def front(standing: dict[int, Standing]) -> list[int]:
    """The variants that no other beats on both reward and tokens, the best reward first."""
    kept: list[int] = []
    for number in sorted(standing, key=lambda n: (-standing[n].reward, standing[n].tokens)):
        if not kept or standing[number].tokens < standing[kept[-1]].tokens:
            kept.append(number)
    return kept


def as_yaml(fields: dict[str, Any]) -> str:
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100) if fields else ""


def tunable(crow: Harness) -> dict[str, Any]:
    return crow.model_dump(mode="json", include=TUNABLE, exclude_none=True)


def diff(live: Harness, changes: dict[str, Any]) -> str:
    before, after = (as_yaml(tunable(crow)).splitlines() for crow in (live, changed(live, changes)))
    lines = list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]
    return "\n".join(line for line in lines if not line.startswith("@@"))
