"""The time of a reminder, as a command writes it. Other wordings are a model's to put into this form."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from crows.errors import CrowsError

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = rf"\d{{4}}-\d\d-\d\d|today|tomorrow|{'|'.join(DAYS)}"
_TIME = r"\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d"
_SPAN = r"in (\d{1,6}) (minute|hour|day|week)s?"
WHEN = rf"(?:{_SPAN}|(?:on )?({_DAY})(?:,? (?:at )?({_TIME}))?|(?:at )?({_TIME}))"
_USUAL_TIME, _MOST_DAYS = time(9), 5 * 366


def read_when(text: str, now: float, zone: str) -> float:
    """The next such moment. `text` has to match `WHEN`, and only a span of time needs no zone."""
    found = re.fullmatch(WHEN, text.lower())
    assert found is not None
    amount, unit, day, clock = found[1], found[2], found[3], found[4] or found[5]
    if amount:
        at = now + timedelta(**{f"{unit}s": min(int(amount), 10**5)}).total_seconds()
    elif not zone:
        raise CrowsError("I cannot see your time zone, so nothing is set yet. Say `zone Europe/London`, or your own.")
    else:
        days = _read_days(day, datetime.fromtimestamp(now, ZoneInfo(zone)).date())
        moments = [datetime.combine(one, _read_time(clock), ZoneInfo(zone)).timestamp() for one in days]
        at = next((moment for moment in moments if moment > now), moments[0])
    if at <= now:
        raise CrowsError(f"{show_when(at, zone, now)} has already passed. Give a later day or time.")
    if at > now + _MOST_DAYS * 86_400:
        raise CrowsError("That is over five years away. Give an earlier day.")
    return at


def _read_days(day: str | None, today: date) -> list[date]:
    """The days that may be meant, the nearest first."""
    if day in DAYS:
        ahead = (DAYS.index(day) - today.weekday()) % 7
        return [today + timedelta(ahead), today + timedelta(ahead + 7)]
    if day in (None, "today", "tomorrow"):
        return [today + timedelta(ahead) for ahead in (0, 1) if day in (None, ("today", "tomorrow")[ahead])]
    try:
        return [min(max(date.fromisoformat(day or ""), date(1971, 1, 1)), date(9000, 1, 1))]
    except ValueError:
        raise CrowsError(f"There is no day {day}. Write it as year-month-day.") from None


def _read_time(clock: str | None) -> time:
    if clock is None:
        return _USUAL_TIME
    [(hours, minutes, half)] = re.findall(r"(\d+):?(\d*) ?([ap]?)", clock)
    hour, minute = int(hours), int(minutes or 0)
    if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise CrowsError(f"{clock} is no time of day. Write it as 9:00, 17:30 or 5pm.")
    return time(hour % 12 + 12 * (half == "p") if half else hour, minute)


def show_when(at: float, zone: str, now: float) -> str:
    moment, today = (datetime.fromtimestamp(one, ZoneInfo(zone) if zone else UTC) for one in (at, now))
    year = f" {moment.year}" * (moment - today > timedelta(180) or moment < today - timedelta(180))
    return f"{moment:%a} {moment.day} {moment:%b}{year}, {moment.hour}:{moment:%M}"
