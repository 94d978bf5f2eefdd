"""Score an attempt: by checks in code where the case has them, and otherwise by a judge."""

from typing import Any, get_args

from pydantic import TypeAdapter

from crows.events.tuning import Dimension, Rollout
from crows.flock import roster
from crows.models.forms import Form, field, one_of
from crows.tuning.budget import Budget
from crows.tuning.cases import Case
from crows.tuning.rollout import Attempt
from crows.turns.moves import optional

Verdict = tuple[float, Dimension | None, str]
_REWARDS = {"none": 1.0, "some": 0.5, "all": 0.0}


async def score(budget: Budget, case: Case, attempt: Attempt, *, held_out: bool) -> Rollout:
    verdict: Verdict
    if attempt.fault is not None:
        verdict = 0, *attempt.fault
    elif checks := case.all_checks.run(attempt.result):
        verdict = checks.count("") / len(checks), "output" if any(checks) else None, " ".join(filter(None, checks))
    else:
        verdict = await _judge(budget, case, attempt)
    return Rollout(
        case=case.key + (f" (version {case.version})" if case.list else ""),
        list=case.list,
        held_out=held_out,
        task=case.task,
        corrections="\n".join(case.corrections),
        trace=attempt.trace,
        result=attempt.result,
        tokens=attempt.tokens,
        reward=verdict[0],
        dimension=verdict[1],
        diagnosis=verdict[2],
    )


async def _judge(budget: Budget, case: Case, attempt: Attempt) -> Verdict:
    def read(given: dict[str, Any]) -> Verdict:
        if (reward := _REWARDS.get(str(given.get("still_needed")))) is None:
            raise ValueError("still_needed must be none, some or all")
        if reward == 1:
            return reward, None, ""
        dimension: Dimension = TypeAdapter(Dimension).validate_python(given.get("dimension"))
        return reward, dimension, optional(given, "why")

    fields = {
        "why": field("string", "one sentence"),
        "still_needed": one_of(_REWARDS),
        "dimension": one_of(get_args(Dimension)),
    }
    desk = budget.desk_for((case.list,) if case.list else ())
    values: dict[str, object] = {"case": case, "attempt": attempt}
    return await desk.ask(
        "reviewer",
        roster.first(desk.db, "reviewer"),
        "tuning/judge.j2",
        values,
        [Form("score", "Score it.", fields, read)],
    )
