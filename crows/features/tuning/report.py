"""A run as one HTML page, with no script and nothing fetched."""

from collections import Counter
from pathlib import Path
from typing import get_args

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from crows.engine.tx import Db
from crows.features.tuning.bank import (
    Run,
    Score,
    Standing,
    Variant,
    compare_held_out,
    diff,
    front,
    rollouts_of,
    standings,
)
from crows.features.tuning.events import Dimension


def write_report(db: Db, run: Run) -> str:
    variants, standing = db.all(Variant, "where run = ? order by number", run.id), standings(db, run)
    scores = db.all(Score, "where run = ? order by variant, id", run.id)
    cases: dict[str, list[Score]] = {}
    for score in scores:
        cases.setdefault(score.rollout.case, []).append(score)
    failures = Counter(score.rollout.dimension for score in scores)
    page = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return page.from_string(Path(__file__).with_name("report.html.j2").read_text("utf-8")).render(
        run=run,
        variants=variants,
        standing=standing,
        tried={one.number: Standing.of(rollouts_of(db, run, one.number, held_out=False)) for one in variants},
        held={one.number: Standing.of(rollouts_of(db, run, one.number, held_out=True)) for one in variants},
        compared=compare_held_out(db, run, run.winner or 0),
        front=front(standing),
        diffs={one.number: diff(run.live, one.fields).splitlines() for one in variants},
        failures={name: failures[name] for name in get_args(Dimension)},
        cases=cases,
    )
