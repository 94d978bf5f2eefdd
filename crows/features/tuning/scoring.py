"""Score an attempt: by checks in code where the case has them, and by a judge for what they leave out."""

from statistics import mean
from typing import Any, get_args

from pydantic import TypeAdapter

from crows.agent.context import Unusable
from crows.agent.moves import optional
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.features.tuning.budget import Budget
from crows.features.tuning.cases import Case
from crows.features.tuning.events import Dimension, Rollout
from crows.features.tuning.rollout import Attempt
from crows.models.forms import Form, field, one_of

Verdict = tuple[float, Dimension | None, str]
_REWARDS = {"none": 1.0, "some": 0.5, "all": 0.0}


async def score(budget: Budget, case: Case, attempt: Attempt, *, held_out: bool) -> Rollout:
    verdicts: list[Verdict] = [(0, *attempt.fault)] if attempt.fault else []
    judged = True
    if attempt.fault is None:
        verdicts = [(0, "output", fault) if fault else (1, None, "") for fault in case.all_checks.run(attempt.result)]
        if case.for_the_judge or not verdicts:
            try:
                verdicts.append(await _judge(budget, case, attempt))
            except Unusable:
                verdicts, judged = [(0, None, "The judge gave no usable verdict.")], False
    return Rollout(
        case=case.key + (f" (version {case.version})" if case.list else ""),
        list=case.list,
        held_out=held_out,
        task=case.task,
        corrections="\n".join(case.corrections),
        accepted=case.accepted,
        trace=attempt.trace,
        result=attempt.result,
        tokens=attempt.tokens,
        reward=mean(reward for reward, _, _ in verdicts),
        dimension=next((dimension for _, dimension, _ in reversed(verdicts) if dimension), None),
        diagnosis=" ".join(why for _, _, why in verdicts if why),
        judged=judged,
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
    judge, form = roster.first(budget.ctx.db, "reviewer"), Form("score", "Score it.", fields, read)
    values: dict[str, object] = {"case": case, "attempt": attempt}
    turn = Turn(judge, "features/tuning/judge.j2", values, [form], "reviewer")
    return (await run_turn(budget.context_for(case.lists), turn)).move
