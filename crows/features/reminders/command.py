"""`remind` and `due`: set, list and cancel reminders and due dates."""

import re
from collections.abc import Iterator

from crows.chat.command import Call, CommandError
from crows.chat.grammar import ITEM, parse_targets
from crows.chat.targets import find_items
from crows.domain.items.item import Item, TodoList
from crows.domain.nests.nest import TERMINAL, Nest, may_approve
from crows.domain.nests.zones import zone_of
from crows.engine.tx import Db
from crows.errors import CrowsError
from crows.events.people import Person
from crows.features.reminders.reminder import Reminder, end, plan, show_due
from crows.features.reminders.when import WHEN, read_when, show_when
from crows.murders.ticking import object_to_person
from crows.wording import shorten

# Loose words after the time may belong to it ("Friday evening"), so they are left to a model.
_WHAT = r"(?:(?:: ?| to | that | about )(?P<what>\S.*))?"
REMIND = rf"(?:me )?(?:(?:about |of )?(?P<item>{ITEM}) )?(?P<when>{WHEN}){_WHAT}"
DUE = rf"(?P<item>{ITEM}) (?:none|(?P<when>{WHEN}))"
_MOST_EACH, _MOST_SHOWN, _LONGEST = 100, 10, 1000


def remind(call: Call) -> str:
    found = re.fullmatch(REMIND, call.rest, re.I | re.S)
    if found is None:
        own = _of(call.tx, call.nest, call.person)
        lines = [f"- {_describe(call.tx, one, call.tx.now)}" for one in own]
        how = "You have no reminders here. Set one with `remind me Friday 9:00 to call Sam`."
        return "\n".join([*lines, "", f"`cancel {own[0].code}` ends one."]) if own else how
    item, what = _item(call, found["item"]), found["what"] or ""
    if not (item or what):
        raise CommandError(f"Say what to remind you of: `remind me {found['when']} to call Sam`.")
    if len(what) > _LONGEST:
        raise CommandError(f"That is {len(what):,} characters, and a reminder holds {_LONGEST:,}.")
    reminder = _draft(call, found["when"], item, what, is_due=False)
    same = (one for one in _of(call.tx, call.nest, call.person) if not one.is_due and one.at == reminder.at)
    if known := next((one for one in same if (one.text, one.item) == (what, reminder.item)), None):
        return f"That is already set. {_describe(call.tx, known, call.tx.now)}"
    plan(call.tx, reminder)
    about = shorten(what or (item.label if item else ""), 200)
    here = " It comes while `crows chat` is open, or when that is next opened." * (call.nest.platform == TERMINAL)
    return f"I will remind you here on {reminder.when(call.tx.now)}: {about} (`cancel {reminder.code}` ends it).{here}"


def set_due(call: Call) -> str:
    tx, found = call.tx, re.fullmatch(DUE, call.rest, re.I)
    item = _item(call, found and found["item"])
    assert found is not None and item is not None
    if objection := object_to_person(tx, item, call.person):
        return objection
    reminder = _draft(call, found["when"], item, "", is_due=True) if found["when"] else None
    for earlier in tx.all(Reminder, "where item = ? and is_due", item.id):
        end(tx, earlier)
    show_due(tx, item, show_when(reminder.at, reminder.zone, tx.now) if reminder else "")
    if reminder is None:
        return f"{item.label} has no due date now."
    plan(tx, reminder)
    return f"{item.label} is due on {reminder.when(tx.now)}."


def _item(call: Call, named: str | None) -> Item | None:
    return find_items(call, parse_targets(named))[0] if named else None


def _draft(call: Call, when: str, item: Item | None, what: str, *, is_due: bool) -> Reminder:
    tx, zone = call.tx, zone_of(call.tx, call.nest.platform, call.person)
    if len(_of(tx, call.nest, call.person)) >= _MOST_EACH:
        raise CommandError(f"You have {_MOST_EACH} reminders here, which is the most. `remind` lists them.")
    try:
        at = read_when(when, tx.now, zone)
    except CrowsError as error:
        raise CommandError(str(error)) from None
    thread = (item.thread or tx.get(TodoList, item.list).thread) if item else call.thread
    return Reminder(
        nest=call.nest.id,
        person=call.person,
        text=what,
        zone=zone,
        at=at,
        thread=thread,
        item=item and item.id,
        is_due=is_due,
    )


def cancel(call: Call) -> str:
    tx, code = call.tx, call.rest.upper()
    reminder = tx.first(Reminder, "where nest = ? and id = ? and not fired", call.nest.id, int(code[1:]))
    if reminder is None:
        raise CommandError(f"There is no reminder {code} here.")
    if not may_approve(tx, call.nest, reminder.person, call.person):
        raise CommandError(f"{code} is for {reminder.person.name}, an approver or an owner to cancel.")
    end(tx, reminder)
    if reminder.is_due:
        show_due(tx, tx.get(Item, reminder.item), "")
    return f"{code} is cancelled."


def _of(db: Db, nest: Nest, person: Person) -> list[Reminder]:
    theirs = "where nest = ? and json_extract(person, '$.id') = ? and not fired order by at, id"
    return db.all(Reminder, theirs, nest.id, person.id)


def _describe(db: Db, reminder: Reminder, now: float) -> str:
    about = shorten(reminder.text) or db.get(Item, reminder.item).label
    return f"**{reminder.code}**, {'due ' * reminder.is_due}{reminder.when(now)}: {about}"


def tell_crow(db: Db, nest: Nest, person: Person) -> Iterator[str]:
    for reminder in _of(db, nest, person)[:_MOST_SHOWN]:
        yield f"Their reminder {_describe(db, reminder, reminder.at)}"


def status_lines(db: Db, nest: Nest) -> Iterator[str]:
    if number := db.value("select count(*) from reminders where nest = ? and not fired", nest.id):
        yield f"- **Reminders and due dates:** {number} set here. `remind` lists yours."
