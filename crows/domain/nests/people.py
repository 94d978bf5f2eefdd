"""The people whom a nest knows by name: those who were mentioned, and those who have used the flock there."""

import re
from collections.abc import Sequence

from crows.engine.tx import Db
from crows.events.people import Person

_MOST_KNOWN = 500


def known_in(db: Db, nest: int, mentioned: Sequence[Person] = ()) -> list[Person]:
    sql = f"select person, name from presence where nest = ? and name != '' order by at desc limit {_MOST_KNOWN}"
    seen = [Person(id=person, name=name) for person, name in db.rows(sql, nest)]
    return [*{person.id: person for person in (*seen, *mentioned)}.values()]


def find_person(name: str, people: Sequence[Person]) -> list[Person]:
    """The people with this full name, or else those with this first name."""
    name = name.strip().removeprefix("@").casefold()
    whole = [person for person in people if person.name.casefold() == name]
    return whole or [person for person in people if person.name.casefold().split()[:1] == [name]]


def named_in(text: str, people: Sequence[Person]) -> list[Person]:
    words = set(re.findall(r"\w+", text.casefold()))
    return [person for person in people if words.intersection(re.findall(r"\w+", person.name.casefold())[:1])]
