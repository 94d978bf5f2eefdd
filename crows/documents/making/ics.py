"""An iCalendar file, from events or from its own text."""

import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import icalendar
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from crows.documents.making.made import CannotMake, Made
from crows.wording import count

_ENTRIES = ("VEVENT", "VTODO", "VJOURNAL")


def _read_moment(value: object) -> date:
    if isinstance(value, str):
        return date.fromisoformat(value) if len(value) <= 10 else datetime.fromisoformat(value)
    if not isinstance(value, date):
        raise ValueError('must be a date, a datetime or text such as "2027-03-01 09:30"')
    return value


Moment = Annotated[Any, BeforeValidator(_read_moment)]


class _Event(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    title: str = Field(min_length=1, validation_alias=AliasChoices("title", "summary"))
    start: Moment
    end: Moment = None
    minutes: float = Field(default=60, ge=0, le=1_000_000)
    all_day: bool = False
    zone: ZoneInfo | None = Field(default=None, validation_alias=AliasChoices("zone", "timezone", "tz"))
    location: str = ""
    description: str = ""
    repeat: str = Field(default="", pattern=r"^[\w=;:,+-]*$", validation_alias=AliasChoices("repeat", "rrule"))
    remind_minutes: int | None = Field(default=None, ge=0, le=1_000_000)
    uid: str = ""


def make_calendar(events: Sequence[Mapping[str, object]], zone: str, now: datetime) -> Made:
    """Make a calendar. A time that names no zone is in `zone`, or if that is empty, local wherever it is opened."""
    calendar = icalendar.Calendar()
    for number, given in enumerate(events, 1):
        try:
            event = _Event.model_validate({name: value for name, value in given.items() if value not in (None, "")})
            calendar.add_component(_component(event, event.zone or (ZoneInfo(zone) if zone else None)))
        except ValidationError as error:
            fault = error.errors()[0]
            said = "is not a key of an event" if fault["type"] == "extra_forbidden" else fault["msg"]
            raise CannotMake(f"Event {number}: {fault['loc'][0]}: {said.removeprefix('Value error, ')}.") from None
        except (ValueError, OverflowError) as error:
            raise CannotMake(f"Event {number}: {str(error).rstrip('.')}.") from None
    return _finish(calendar, now)


def _component(event: _Event, zone: ZoneInfo | None) -> icalendar.Event:
    def place(moment: date) -> datetime:
        if not isinstance(moment, datetime):
            raise ValueError("start has a time of day, so end needs one")
        if moment.tzinfo is None:
            return moment.replace(tzinfo=zone)
        return moment.astimezone(zone or UTC)  # iCalendar cannot say a bare offset

    start: date
    if event.all_day or not isinstance(event.start, datetime):
        start, last = (date(day.year, day.month, day.day) for day in (event.start, event.end or event.start))
        end = last + timedelta(days=1)
    else:
        start = place(event.start)
        end = last = place(event.end) if event.end else start + timedelta(minutes=event.minutes)
    if last < start:
        raise ValueError("it ends before it starts")
    component = icalendar.Event()
    texts = {"summary": event.title, "location": event.location, "description": event.description, "uid": event.uid}
    for name, value in (texts | {"dtstart": start, "dtend": end}).items():
        if value:
            component.add(name, value)
    if event.repeat:
        rule = icalendar.vRecur.from_ical(event.repeat.upper().removeprefix("RRULE:"))
        if "FREQ" not in rule:
            raise ValueError('repeat must be a rule such as "FREQ=WEEKLY;COUNT=6"')
        component.add("rrule", rule)
    if event.remind_minutes is not None:
        alarm = icalendar.Alarm(action="DISPLAY", description=event.title)
        alarm.add("trigger", -timedelta(minutes=event.remind_minutes))
        component.add_component(alarm)
    return component


def tidy_calendar(text: str, now: datetime) -> Made:
    """Check iCalendar text, and add what calendars insist on and authors forget."""
    try:
        # As bytes, since the library would open a file that a string names.
        calendar = icalendar.Calendar.from_ical(text.strip("\ufeff \r\n").encode())
    except ValueError as error:
        raise CannotMake(f"It is not valid iCalendar: {str(error)[:200].rstrip('.')}.") from None
    if not isinstance(calendar, icalendar.Calendar):
        raise CannotMake("It must be enclosed in BEGIN:VCALENDAR and END:VCALENDAR.")
    for part in calendar.walk():
        for name, fault in part.errors:
            raise CannotMake(f"It is not valid iCalendar: {name or part.name}: {fault[:200].rstrip('.')}.")
        if part.name == "VEVENT" and not isinstance(part.get("dtstart"), icalendar.vDDDTypes):
            raise CannotMake("Each VEVENT needs one DTSTART.")
    return _finish(calendar, now)


def _until(last: date, start: date) -> date:
    """A rule's end in the form that its start demands. Given a bare date, calendars drop the last day, or the rule."""
    if not isinstance(start, datetime):
        return date(last.year, last.month, last.day)
    if not isinstance(last, datetime):
        last = datetime.combine(last, time(23, 59, 59))
    if start.tzinfo is None:
        return last.replace(tzinfo=None)
    return last.replace(tzinfo=last.tzinfo or start.tzinfo).astimezone(UTC)


def _finish(calendar: icalendar.Calendar, now: datetime) -> Made:
    entries: list[Any] = [part for part in calendar.subcomponents if part.name in _ENTRIES]
    seen = Counter[str]()
    if not entries:
        raise CannotMake("A calendar needs at least one event.")
    calendar.setdefault("version", "2.0")
    calendar.setdefault("prodid", "-//crows//EN")
    starts = [entry["dtstart"].dt for entry in entries if "dtstart" in entry]
    for entry in entries:
        if "uid" not in entry:  # the same for the same event, so that importing it again makes no second one
            seen[key := f"{entry.get('summary')} {entry['dtstart'].dt if 'dtstart' in entry else ''}"] += 1
            entry.add("uid", str(uuid.uuid5(uuid.NAMESPACE_OID, f"{key} {seen[key]}")))
        if isinstance(rule := entry.get("rrule"), icalendar.vRecur) and "UNTIL" in rule and "dtstart" in entry:
            rule["UNTIL"] = [_until(rule["UNTIL"][0], entry["dtstart"].dt)]
        if "dtstamp" not in entry:
            entry.add("dtstamp", now)
    years = [start.year for start in starts] or [now.year]
    calendar.add_missing_timezones(date(max(min(years) - 1, 1), 1, 1), date(min(max(years) + 10, 9998), 1, 1))
    for unknown in calendar.get_missing_tzids():
        raise CannotMake(f"{unknown} is not a time zone. Use a name such as Europe/London.")
    calendar.subcomponents.sort(key=lambda part: part.name != "VTIMEZONE")  # some readers need zones first
    zones = ", ".join(sorted(calendar.get_used_tzids()))
    return Made(calendar.to_ical(), count(len(entries), "event") + (f", in {zones}" if zones else ""))
