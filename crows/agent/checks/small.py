"""How a small model draws checks: a sentence at a time. Shown a whole task, it does the task, or finds no rule."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

from crows.agent.checks import rules
from crows.agent.checks.measuring import bounds
from crows.agent.checks.wording import describe
from crows.agent.context import JobContext, Unusable
from crows.agent.turn import Example, Turn, at_temperature, run_turn
from crows.domain.flock.harness import Harness
from crows.events.checks import Check
from crows.models.forms import Form, Schema, field, one_of, record

Row = dict[str, Any]

_COMPARE = {"exactly": "exactly", "at least": "at least", "at most": "at most", "about": "about"}
_COMPARE |= {"less than": "under", "more than": "over"}
_QUOTE_OR_END = re.compile(r'"[^"\n]{1,400}"|\b\w\.(?:\w\.)+|[.!?](?= +["A-Z])|\n')
_DIVIDER = re.compile(r"(?<![^\s(:\"'])([*=_~#-])\1{2,}(?![\w*])")
_MARKS = re.compile(r"(([<(\[{])\2)[^\n]{0,60}?(([>)\]}])\4)")
_FIRST, _LAST, _LONGEST = 4, 4, 400


def _rule(name: str, *more: object, text: str = "") -> Row:
    return {"rule": name} | ({"text": text} if text else {}) | dict(zip(("is", "n"), more, strict=False))


_EXAMPLES: list[Example] = [
    (f"Sentence: «{sentence}»", {"rules": found})
    for sentence, *found in (
        ("Write a toast for a retirement party.",),
        (
            "Describe our lamp in fewer than 60 words, and never say cheap or basic.",
            _rule("word_count", "less than", 60),
            _rule("must_avoid", text="cheap"),
            _rule("must_avoid", text="basic"),
        ),
        ("Draft a note inviting the neighbours to our barbecue.", _rule("personal_message")),
        ("Give five bullets, with no uppercase at all.", _rule("bullet_count", "exactly", 5), _rule("all_lowercase")),
        ("Reply only in Swahili, and leave out commas.", _rule("language", text="Swahili"), _rule("no_commas")),
        ("Outline a two-hour workshop on knots.", _rule("total_minutes", "exactly", 120)),
        (
            'Mention Assam, and finish with "Time for tea!"',
            _rule("must_include", text="Assam"),
            _rule("ends_with", text="Time for tea!"),
        ),
        ("Put it ALL IN CAPITALS, inside quote marks.", _rule("all_capitals"), _rule("in_quotation_marks")),
        ("Why do French bees dance?",),
        (
            "Use the word leaf three times or more, and the letter z at most once.",
            _rule("times_used", "at least", 3, text="leaf"),
            _rule("times_used", "at most", 1, text="z"),
        ),
        ("First restate my question unchanged, and then answer it.", _rule("restate_task_first")),
        ("Give it a heading, and a P.S. at the bottom.", _rule("title"), _rule("must_include", text="P.S.")),
    )
]


async def draw_rows(ctx: JobContext, crow: Harness, task: str) -> list[Row]:
    """The rows that a large model would give. What a long task demands stands before or after its material."""
    said = [one for one in _sentences(task) if len(one.split()) > 1]
    rows: dict[tuple[str, str, str], Row] = {}
    for sentence in dict.fromkeys([*said[:_FIRST], *said[-_LAST:]]):
        for row in filter(None, (_as_row(one, sentence, task) for one in await _ask(ctx, crow, sentence[-_LONGEST:]))):
            side = {"at least": "least", "over": "least", "at most": "most", "under": "most"}.get(
                row.get("compare", "")
            )
            alone = row["kind"] in ("case", "starts", "ends", "language")
            rows.setdefault((row["kind"], "" if alone else row["text"], side or ""), row)  # a later one is an example
    return list(rows.values())


def _sentences(task: str) -> list[str]:
    """Split a task into sentences. What is quoted stays whole, however many it has."""
    marks = _QUOTE_OR_END.finditer(task)
    ends = [one.end() for one in marks if len(one[0]) == 1 or re.match(r'[.!?]" +[A-Z]', task[one.end() - 2 :][:6])]
    return [task[start:end].strip() for start, end in pairwise([0, *ends, len(task)])]


async def _ask(ctx: JobContext, crow: Harness, sentence: str) -> list[Row]:
    def read(given: Row) -> list[Row]:
        return [one for one in given.get("rules", ()) if isinstance(one, dict) and one.get("rule") in rules.NAMES]

    if not (offered := _offered(sentence)):
        return []
    form = Form("rules", "", {"rules": field("array", items={"anyOf": offered}, maxItems=6)}, read)
    values = {"sentence": sentence, "rules": rules.NAMES}
    turn = Turn(at_temperature(crow, 0), "agent/checks/rules.j2", values, [form], "triage", _EXAMPLES, max_tokens=300)
    with suppress(Unusable):
        return (await run_turn(ctx, turn)).move
    return []


def _offered(sentence: str) -> list[Schema]:
    def counted(name: str, numbers: list[int], **more: Schema) -> list[Schema]:
        fields = {"rule": one_of([name]), **more, "is": one_of(_COMPARE), "n": field("integer", enum=numbers)}
        return [record(fields)] if numbers else []

    def chosen(names: list[str], texts: list[str]) -> list[Schema]:
        return [record({"rule": one_of(names), "text": one_of(texts)})] if texts else []

    offered = [one for name, rule in rules.COUNTS.items() for one in counted(name, rules.numbers_for(rule, sentence))]
    if (words := rules.words_in(sentence)) and rules.names(rules.TIMES, sentence):
        offered += counted(rules.TIMES_USED, rules.numbers_in(sentence), text=one_of(words))
    phrases = {name: rules.phrases_in(sentence) for name, rule in rules.PHRASES.items() if rules.names(rule, sentence)}
    offered += [one for name in phrases for one in chosen([name], phrases[name])]
    offered += chosen(["must_avoid"] if rules.names(rules.TIMES, sentence) else [*rules.TEXTS], words)
    offered += chosen([rules.LANGUAGE], [*rules.languages_in(sentence)])
    flags = [name for name, rule in rules.FLAGS.items() if rules.names(rule, sentence)]
    return offered + [record({"rule": one_of(flags)})] * bool(flags)


def _as_row(given: Row, sentence: str, task: str) -> Row | None:
    name, text = given["rule"], str(given.get("text", "")).strip()
    row = {
        "quote": sentence,
        "text": "",
        "compare": _COMPARE.get(given.get("is", ""), "exactly"),
        "number": given.get("n"),
    }
    if name == "part_count" and rules.names(rules.COUNTS["highlight_count"], sentence):
        return None  # it counts the parts to be stressed
    if name in rules.COUNTS:
        kind, divider = rules.COUNTS[name].kind, _DIVIDER.search(task)
        if kind in ("paragraphs", "parts") and divider:
            return row | {"kind": "parts", "text": divider[0]}
        if kind == "words" and row["compare"] == "exactly" and "exact" not in sentence.lower():
            row["compare"] = "about"
        return row | {"kind": kind} if kind != "parts" else None
    if name in rules.FLAGS:
        rule, marks = rules.FLAGS[name], _MARKS.search(task)
        text = {"title": marks[1] + marks[3] if marks else "", "starts": _request_in(task, sentence)}.get(
            rule.kind, rule.text
        )
        return row | {"kind": rule.kind, "text": text} if rules.names(rule, sentence) else None
    if name == rules.LANGUAGE:
        return row | {"kind": "language", "text": rules.languages_in(sentence).get(text, "")}
    if name in rules.PHRASES:
        return row | {"kind": rules.PHRASES[name].kind, "text": text}
    return row | {"kind": "uses" if name == rules.TIMES_USED else rules.TEXTS[name].kind, "text": text}


def _request_in(task: str, sentence: str) -> str:
    """The request that a sentence says to restate: what comes before it, or else the lines after it."""
    before, _, after = task.partition(sentence)
    return before.strip() or after.partition("\n")[2].strip()


def aim_for(check: Check) -> str:
    """A check as a small author is told it. It cannot count as it writes, so it is aimed well inside a limit."""
    least, most = bounds(check)
    if check.kind == "words" and not (least and most < float("inf")):
        return f"{describe(check)}, so about {round(least * 1.4 or most * 0.6)}"
    if check.kind == "minutes":
        return "a list of parts, each with its length as (N minutes), and no clock times"
    if check.kind == "facts":
        return "true to the task, with [brackets] for any name, time or place that it does not give"
    return describe(check)
