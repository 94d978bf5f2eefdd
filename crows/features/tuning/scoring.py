"""Score an attempt: by checks in code where the case has them, and by a judge for what they leave out."""

from math import inf
from statistics import mean
from typing import Any, get_args

from pydantic import TypeAdapter

from crows.agent.checks.counting import words
from crows.agent.checks.measuring import bounds
from crows.agent.checks.wording import describe
from crows.agent.context import Unusable
from crows.agent.moves import optional
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.events.checks import Measure
from crows.features.tuning.budget import Budget
from crows.features.tuning.cases import Case
from crows.features.tuning.events import Dimension, Rollout
from crows.features.tuning.rollout import Attempt
from crows.models.forms import Form, field, one_of
from crows.wording import count

Verdict = tuple[float, Dimension | None, str]
_REWARDS = {"none": 1.0, "some": 0.5, "all": 0.0}
_FLOOR = 5


async def score(budget: Budget, case: Case, attempt: Attempt, *, held_out: bool) -> Rollout:
    verdicts: list[Verdict] = [(0, *attempt.fault)] if attempt.fault else []
    judged = True
    if attempt.fault is None:
        measures = [*case.checks.measure(attempt.result), *_drawn_measures(case, attempt)]
        verdicts = [(1, None, "") if one.passed else (0, "output", _as_sentence(one.found)) for one in measures]
        # A task's own checks say too little of a result that was taken as it was.
        if case.for_the_judge or not verdicts or (case.list and not case.corrections):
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


def _drawn_measures(case: Case, attempt: Attempt) -> list[Measure]:
    """The measures of the checks that a model drew from the case.

    A length that a correction asked for gets a floor, since nobody meant one word, unless the case file has a length.
    """
    lengths = {describe(check): bounds(check)[1] for check in case.from_corrections if check.kind == "words"}
    if case.checks.max_words or case.checks.min_words:
        return [one for one in attempt.measures if one.what not in lengths]
    most = min(lengths.values(), default=inf)
    least = 0 if most == inf else min(most // _FLOOR, len(words(case.accepted)) or most)
    said = len(words(attempt.result))
    too_short = {"passed": False, "found": f"it has {count(said, 'word')}, and the least is {least:.0f}"}
    is_cut = said < least and not any(done.files for done in case.record)  # or the work is in a file
    return [one.model_copy(update=too_short) if is_cut and one.what in lengths else one for one in attempt.measures]


def _as_sentence(found: str) -> str:
    return f"{found[:1].upper()}{found[1:].removesuffix('.')}."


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
