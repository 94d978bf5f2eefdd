"""Cases: what a crow was asked, what people corrected, and what they accepted."""

import hashlib
import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import of_list
from crows.domain.items.item import FINISHED, Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import trail
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.people import Attachment
from crows.events.text import Text
from crows.features.tuning.events import CasesAdded, CasesCleared
from crows.settings import Section

_LENGTH = re.compile(
    r"\b(under|at most|max(?:imum)?(?: of)?|no more than|fewer than|less than) (\d{1,4}) words\b", re.I
)
_FLOOR = 5
_FILLER = re.compile(r"(?:\W|\b(?:please|keep|make|it|this|to|too|far|way|long|shorter|again|always|thanks)\b)*", re.I)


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


def _read_length(correction: str) -> int | None:
    """The word limit in a correction that is nothing but a length, which code can then check."""
    found = _LENGTH.search(correction)
    return max(1, int(found[2])) if found and _FILLER.fullmatch(_LENGTH.sub("", correction)) else None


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

    def run(self, result: str) -> list[str]:
        """For each check, what is wrong, or nothing. A length is one check, or any result would pass half of it."""
        words, plain, faults = len(result.split()), result.casefold(), []
        if self.max_words and words > self.max_words:
            faults.append(f"It has {words} words, and the most is {self.max_words}.")
        elif self.max_words or self.min_words:
            faults.append(f"It has {words} words, and the least is {self.min_words}." * (words < (self.min_words or 0)))
        faults += [f'It lacks "{text}".' * (text.casefold() not in plain) for text in self.contains]
        faults += [f'It holds "{text}".' * (text.casefold() in plain) for text in self.excludes]
        if self.matches:
            faults.append(f"It does not match {self.matches}." * (not re.search(self.matches, result)))
        return faults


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

    @property
    def lists(self) -> tuple[int, ...]:
        return (self.list,) if self.list else ()

    @property
    def subject(self) -> str:
        return " ".join(f"{self.task} {self.notes}".casefold().split())

    @property
    def all_checks(self) -> Checks:
        """Its checks, with any length that a correction asked for. That has a floor too: nobody meant one word."""
        most = min(filter(None, map(_read_length, self.corrections)), default=None)
        if most is None or self.checks.max_words or self.checks.min_words:
            return self.checks
        least = min(most // _FLOOR, len(self.accepted.split()) or most)
        return self.checks.model_copy(update={"max_words": most, "min_words": least or None})

    @property
    def for_the_judge(self) -> tuple[str, ...]:
        return tuple(words for words in self.corrections if _read_length(words) is None)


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
        record=db.all(Action, "where item = ? and state in ('ran', 'failed') order by id", item.id),
        corrections=corrections,
        accepted=item.result,
    )


def split(cases: list[Case], share: float) -> tuple[list[Case], list[Case]]:
    """Split cases into those to search on and those held out. Both get their share of the ones that went wrong."""
    order = sorted(cases, key=lambda c: (not c.corrections, hashlib.blake2b(c.subject.encode()).digest()))
    held = max(2, round(len(cases) * share))
    places = {int((n + 0.5) * len(order) / held) for n in range(held)}
    return [case for n, case in enumerate(order) if n not in places], [order[n] for n in sorted(places)]
