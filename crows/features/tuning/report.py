"""A run as one HTML page, with no script and nothing fetched."""

from collections import Counter
from pathlib import Path

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from crows.engine.tx import Db
from crows.features.tuning.bank import (
    Run,
    Score,
    Standing,
    Variant,
    diff,
    front,
    rollouts_of,
    standings,
)
from crows.features.tuning.events import Dimension
from crows.features.tuning.report_findings import advise, find_best

_CAUSES: dict[Dimension, str] = {
    "context": "Its instructions lacked something",
    "tools": "It used the wrong tool, or none",
    "decoding": "It was too random, too flat, or cut off",
    "orchestration": "It took too many or too few steps",
    "memory": "It lacked something that it had been told before",
    "output": "The form, length or tone was wrong",
}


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
        finding=find_best(db, run),
        advice=advise(db, run),
        causes=_CAUSES,
        front=front(standing),
        diffs={one.number: diff(run.live, one.fields).splitlines() for one in variants},
        failures={name: times for name, times in failures.most_common() if name},
        cases=cases,
    )
