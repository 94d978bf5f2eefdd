"""A figure from a small model. It writes the steps as Python, and the sandbox does the arithmetic."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from crows.agent.checks.measuring import FENCED
from crows.agent.context import JobContext, Unusable
from crows.agent.moves import required
from crows.agent.narrow.fitting import fit
from crows.agent.narrow.making import END, SHOWS, shown_output
from crows.agent.narrow.request import Request
from crows.agent.tools.actions import Action
from crows.agent.turn import Example, Turn, at_temperature, run_turn
from crows.events.moves import Deliver, UseTool
from crows.models.forms import Form, field

_PROBLEMS = (
    "A hall costs 84 an hour. We need it for 3 hours, and snacks cost 4.50 each for 14 people. "
    "If a grant pays a third of the hall, what does each person pay?",
    "Mia has 250318 stamps. Tom has 12 fewer than twice as many. He sells 15% of his. "
    "How many more stamps does he now have than Mia?",
    "A shop sold 3 times as many pens as books, and 4120 of them in all. A pen brings 2 and a book 9. "
    "What did it take in?",
)
_SHOW = """
def _show(value):
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    if abs(value - round(value)) < 1e-6:
        return f"{round(value):,}"
    return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.4g}"
"""
_TRIES, _MOST_STEPS = 2, 30


@dataclass(frozen=True)
class Way:
    """One way of setting a problem out. Where two that differ agree, the figure is seldom wrong."""

    charge: str
    programs: tuple[str, ...]
    temperature: float = 0

    @property
    def examples(self) -> list[Example]:
        return list(zip(_PROBLEMS, self.programs, strict=False))


_IN_STEPS = Way(
    "Solve the problem in Python, one named step a line. Leave all arithmetic to Python. The last line is the answer.",
    (
        "hall_cost = 84 * 3\ngrant = hall_cost / 3\nsnacks_cost = 4.50 * 14\n"
        "total_to_share = hall_cost - grant + snacks_cost\ncost_per_person = total_to_share / 14",
        "mia_stamps = 250318\ntom_stamps = 2 * mia_stamps - 12\ntom_sold = tom_stamps * 15 / 100\n"
        "tom_left = tom_stamps - tom_sold\ndifference = tom_left - mia_stamps",
        "items_sold = 4120\nbooks = items_sold / (3 + 1)\npens = 3 * books\ntakings = pens * 2 + books * 9",
    ),
)
_AFRESH = Way(_IN_STEPS.charge, _IN_STEPS.programs, 0.8)
_GIVENS_FIRST = Way(
    "Solve the problem in Python. Name every given number first, and then use only names. The last line is the answer.",
    (
        "hourly_rate = 84\nhours = 3\nsnack_price = 4.50\npeople = 14\ngrant_share = 1 / 3\n"
        "hall_after_grant = hourly_rate * hours * (1 - grant_share)\n"
        "each_pays = (hall_after_grant + snack_price * people) / people",
        "mia = 250318\nfewer = 12\nshare_sold = 0.15\ntom_before = 2 * mia - fewer\n"
        "tom_now = tom_before * (1 - share_sold)\ntom_has_more = tom_now - mia",
    ),
)
_REASONED = Way(
    "Solve the problem in Python. Reason in comments, and leave all arithmetic to Python. The last line is the answer.",
    (
        "# The hall is 84 an hour for 3 hours, and the grant leaves two thirds.\nhall = 84 * 3 * 2 / 3\n"
        "# Snacks are 4.50 for each of 14 people.\nsnacks = 4.50 * 14\n"
        "# The 14 people share both.\neach_pays = (hall + snacks) / 14",
        "# Tom has 12 fewer than twice Mia's.\nmia = 250318\ntom = 2 * mia - 12\n"
        "# He sells 15%, so he keeps 85%.\ntom_now = tom * 85 / 100\n"
        "# Take Mia's from his.\nmore_stamps = tom_now - mia",
    ),
)
TO_CHECK = (_GIVENS_FIRST, _REASONED)


async def work_out(ctx: JobContext, request: Request, others: Sequence[Action] = ()) -> UseTool | Deliver | None:
    """The next step of an author's sum, or None once no program would run. `others` are the reviewer's own runs."""
    tried, runs = request.for_this_draft("run_python"), [one for one in request.record if one.recent and is_sum(one)]
    if runs and tried and tried[-1] in runs:
        # A second attempt is worth more than the first only if it agrees with the reviewer's.
        agreed = [one for one in runs if figure_of(one.output) in {figure_of(other.output) for other in others}]
        return Deliver(result=shown_output((agreed or runs)[0]))
    first = Deliver(result=shown_output(runs[0])) if runs else None
    failed = [one for one in request.record if one.recent and one.tool == "run_python" and one.state == "failed"]
    if len(failed) >= _TRIES or not request.can_use("run_python"):
        return first
    checked = [one for one in others if is_sum(one)]
    if len(checked) > 1 and len({figure_of(one.output) for one in checked}) == 1:  # two ways against one
        return request.call("run_python", **json.loads(checked[0].arguments))
    sources = (await fit(ctx, request)).values["sources"]
    for way in (_AFRESH,) if runs else (_IN_STEPS, _REASONED)[len(failed) :]:
        if code := await write_program(ctx, request.turn.but({"sources": sources}), request.words, way):
            return request.call("run_python", code=code)
    return first


async def write_program(ctx: JobContext, turn: Turn[Any], words: str, way: Way) -> str:
    """A program that prints its working and its answer. Empty where the model wrote none."""
    form = Form("program", "", {"code": field("string")}, lambda given: _with_working(required(given, "code")))
    values = {
        "way": way,
        "words": words.strip(),
        "sources": turn.values["sources"],
        "needed": turn.values.get("needed", ()),
    }
    writing = Turn(at_temperature(turn.crow, way.temperature), "agent/narrow/sums.j2", values, [form], turn.role)
    with suppress(Unusable):
        return (await run_turn(ctx, writing.but(examples=way.examples, prose="code", max_tokens=320))).move
    return ""


def _with_working(text: str) -> str:
    """Have each step print itself. What the person reads then comes from the run, and from no model."""
    try:
        body = ast.parse(fenced[1] if (fenced := FENCED.search(text)) else text).body
    except (SyntaxError, RecursionError):
        raise ValueError("it has to be Python alone") from None
    body = [one for one in body if not isinstance(one, ast.Expr)]
    named = [one for one in body if _name_set_by(one)]
    if not named or len(body) > _MOST_STEPS:
        raise ValueError("it has to be a few lines that each set a name")
    lines = [_SHOW.strip()]
    for step in body:
        lines.append(ast.unparse(step))
        if isinstance(step, ast.Assign) and step in named:
            sums = "" if isinstance(step.value, ast.Constant) else f"{_in_words(ast.unparse(step.value))} = "
            lines.append(f"print({f'- {_label(step)}: {sums}'!r} + _show({_name_set_by(step)}))")
    answer = f"print({f'{chr(10)}**{_label(named[-1])}: '!r} + _show({_name_set_by(named[-1])}) + '**')"
    return "\n".join([*lines, answer, f"print({END!r})"])


def _name_set_by(step: ast.stmt) -> str:
    target = (
        step.targets[0] if isinstance(step, ast.Assign) else step.target if isinstance(step, ast.AugAssign) else None
    )
    return target.id if isinstance(target, ast.Name) else ""


def _label(step: ast.stmt) -> str:
    return _in_words(_name_set_by(step)).capitalize()


def _in_words(code: str) -> str:
    return code.replace("_", " ").replace(" ** ", "^").replace("*", "×")


def is_sum(run: Action) -> bool:
    return run.tool == "run_python" and run.state == "ran" and SHOWS in run.arguments


def figure_of(working: str) -> Decimal | None:
    """The answer at the end of a program's working."""
    last = working.removesuffix(END).strip().rpartition(": ")[2]
    return next((Decimal(one) for one in re.findall(r"^-?\d+(?:\.\d+)?", last.replace(",", ""))), None)
