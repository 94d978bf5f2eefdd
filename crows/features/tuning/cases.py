"""Cases: what a crow was asked, what people corrected, and what they accepted."""

import hashlib
import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from crows.agent.checks.drawing import NUMBERED, read_checks
from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import of_list
from crows.domain.items.item import FINISHED, Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import trail
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.checks import Check, Measure
from crows.events.people import Attachment
from crows.events.text import Text
from crows.features.tuning.events import CasesAdded, CasesCleared
from crows.settings import Section


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"is no regular expression: {error}") from None
    return pattern


def _check_not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


NotBlank = Annotated[str, AfterValidator(_check_not_blank)]


class Checks(Section):
    max_words: PositiveInt | None = None
    min_words: PositiveInt | None = None
    contains: tuple[NotBlank, ...] = ()
    excludes: tuple[NotBlank, ...] = ()
    matches: Annotated[str, AfterValidator(_check_pattern)] | None = None

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.max_words and (self.min_words or 0) > self.max_words:
            raise ValueError("has min_words above max_words, so nothing could pass")
        return self

    def measure(self, result: str) -> list[Measure]:
        """Check a result. Unlike an item's checks, these count words by spaces and find text inside words.

        A length is one check, or any result would pass half of it.
        """
        words, plain, faults = len(result.split()), result.casefold(), []
        if self.max_words and words > self.max_words:
            faults.append(f"It has {words} words, and the most is {self.max_words}.")
        elif self.max_words or self.min_words:
            faults.append(f"It has {words} words, and the least is {self.min_words}." * (words < (self.min_words or 0)))
        faults += [f'It lacks "{text}".' * (text.casefold() not in plain) for text in self.contains]
        faults += [f'It holds "{text}".' * (text.casefold() in plain) for text in self.excludes]
        if self.matches:
            faults.append(f"It does not match {self.matches}." * (not re.search(self.matches, result)))
        return [Measure(what="a check of the case file", passed=not fault, found=fault) for fault in faults]


class Written(Section):
    """A case as an owner writes it."""

    task: NotBlank = Field(max_length=20_000)
    notes: str = ""
    corrections: tuple[NotBlank, ...] = ()
    accepted: str = ""
    checks: Checks = Checks()


class Case(Written):
    key: str
    list: int | None = None
    version: int = 0
    """How many changes the crow's file had had."""
    kind: str = "do"
    tool: str = ""
    context: str = ""
    files: tuple[Attachment, ...] = ()
    record: tuple[Action, ...] = ()
    drawn: tuple[Check, ...] = ()
    """The checks that a model drew from its task and its corrections."""

    @property
    def lists(self) -> tuple[int, ...]:
        return (self.list,) if self.list else ()

    @property
    def subject(self) -> str:
        return " ".join(f"{self.task} {self.notes}".casefold().split())

    @property
    def from_corrections(self) -> tuple[Check, ...]:
        return tuple(check for check in self.drawn if _is_demanded(check, *self.corrections))

    @property
    def shown(self) -> tuple[Check, ...]:
        """The checks that a rollout is told of: the task's own. One that quotes nothing may be a correction's."""
        task, hidden = (self.task, self.notes, self.context), self.from_corrections
        own = (one for one in self.drawn if (_is_demanded(one, *task) if one.quote else not self.corrections))
        return tuple(check for check in own if check not in hidden)

    @property
    def scored(self) -> tuple[Check, ...]:
        """The checks that count. Those of a nest's standing facts do not: a rollout has no memories."""
        return tuple(one for one in self.drawn if not one.quote or one in (*self.shown, *self.from_corrections))

    @property
    def for_the_judge(self) -> tuple[str, ...]:
        """The corrections that say more than a count or a length, which is all that code can wholly judge."""
        counted = {_bare(check.quote) for check in self.from_corrections if check.kind in NUMBERED}
        return tuple(words for words in self.corrections if _bare(words) not in counted)


def _bare(words: str) -> str:
    return " ".join(re.findall(r"\w+", words.casefold()))


def _is_demanded(check: Check, *words: str) -> bool:
    """Whether these words hold a check's quote, by the same rule by which it was let in."""
    as_a_point = {"kind": "judge", "quote": check.quote, "text": check.kind}
    return any(read_checks([as_a_point], one) for one in words if one.strip())


class Added(Stored):
    table = "cases"

    crow: str
    body: Text


def add_cases(tx: Tx, event: CasesAdded) -> None:
    for body in event.cases:
        tx.execute("insert or ignore into cases (crow, body) values (?, ?)", event.crow, tx.keep(body))


def clear_cases(tx: Tx, event: CasesCleared) -> None:
    tx.execute("delete from cases where crow = ?", event.crow)


def find_cases(db: Db, crow: str) -> list[Case]:
    """A crow's cases: an owner's first, then results that were corrected, then those that were taken as they were."""
    most = db.settings.tuning.most_cases
    added = db.all(Added, "where crow = ? order by id desc limit ?", crow, most)
    cases = [Case(key=f"file {one.id}", **dict(Written.model_validate_json(one.body))) for one in added]
    corrected = "exists (select 1 from steps where item = items.id and kind = 'person')"
    heard = "(select signal from landings where item = items.id and measured order by id desc) != 'disliked'"
    remembered = "(select state from lists where id = list) = 'accepted'"
    clause = f"where owner = ? and state in {FINISHED} and craft = '' and {remembered} and ({corrected} or {heard})"
    cases += [
        _rebuild(db, item) for item in db.all(Item, f"{clause} order by {corrected} desc, id desc limit ?", crow, most)
    ]
    distinct = {case.subject: case for case in reversed(cases)}  # or one is on both sides
    return [case for case in cases if case in distinct.values()][:most]


def _rebuild(db: Db, item: Item) -> Case:
    steps, notes, corrections = trail(db, item), [item.notes], []
    for before, step in zip([None, *steps], steps, strict=False):
        if step.kind == "person" and before is not None and before.kind == "question":
            notes.append(f"{before.text} {step.text}")  # an answer is part of the task, and no correction
        elif step.kind == "person" and step.text.strip():
            corrections.append(step.text)
    notes += [f"The result of {earlier.title}: {earlier.result}" for earlier in needed_by(db, item)]
    return Case(
        key=item.address,
        list=item.list,
        version=db.value("select count(*) from versions where crow = ? and last_item < ?", item.owner, item.id),
        task=item.title,
        notes="\n".join(filter(None, notes)),
        kind=item.kind or "do",
        tool=item.tool,
        context=db.get(TodoList, item.list).context,
        files=[Attachment(name=file.path, text=file.text) for file in of_list(db, item.list)],
        record=db.all(Action, "where item = ? and state in ('ran', 'failed') and not checking order by id", item.id),
        drawn=item.checks,
        corrections=corrections,
        accepted=item.result,
    )


def split(cases: list[Case], share: float) -> tuple[list[Case], list[Case]]:
    """Split cases into those to search on and those held out. Both get their share of the ones that went wrong."""
    order = sorted(cases, key=lambda c: (not c.corrections, hashlib.blake2b(c.subject.encode()).digest()))
    held = max(2, round(len(cases) * share))
    places = {int((n + 0.5) * len(order) / held) for n in range(held)}
    return [case for n, case in enumerate(order) if n not in places], [order[n] for n in sorted(places)]
