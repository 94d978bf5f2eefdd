"""When a routine runs: as people write it, and as the next moment in their time zone."""

import re
from datetime import UTC, datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from apscheduler.triggers.cron import CronTrigger

from crows.domain.nests.zones import find_zone
from crows.errors import CrowsError
from crows.events.event import Value

_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SETS = {"day": range(7), "weekday": range(5), "workday": range(5), "weekend": range(5, 7)}
_SETS |= dict.fromkeys(("morning", "afternoon", "evening", "night"), range(7))
_DAY = rf"(?:{'|'.join([*_NAMES, *_SETS])}|mon|tues?|wed|thur?s?|fri|sat|sun)s?\b"
_DAYS = rf"{_DAY}(?: ?(?:,|,? and|&|/|-|to) ?{_DAY})*|month on the (?:\d\d?(?:st|nd|rd|th)?|last day)"
_TIME = r"(?:\d\d?(?:[:.]\d\d|\s?[ap]\.?m\b)|at \d)"
SCHEDULE = rf"(?:[\w,&/-]+ ){{1,8}}?{_TIME}.*|(?:{_DAYS})[^;?]*"
"""What follows "every" where a routine is meant, even one that cannot be made."""
_WHEN = re.compile(
    rf"(?:week on )?(?P<days>{_DAYS})(?: (?:morning|afternoon|evening|night))?,?\s+"
    rf"(?:at\s+)?(?P<hour>\d\d?(?=[:.]\d\d|\s?[ap]\.?m\b)|(?<=at )\d\d?)(?:[:.](?P<minute>\d\d))?"
    r"(?:\s?(?P<half>[ap])\.?m\b\.?)?"
    r"(?!\w)"
    r"(?:[ ,]+(?P<zone>[a-z]+(?:/[\w+-]+)+|(?:utc|gmt)(?:[+-]\d+)?|(?-i:[A-Z][SD]T|[CE]ES?T|A[CEKW][SD]T|[EP]T))\b)?"
    r"[ :,]*\n*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_AREAS = ("africa", "america", "asia", "atlantic", "australia", "europe", "indian", "pacific", "etc", "us")
EXAMPLE = "`every weekday 9:00 plan my day`"


class Schedule(Value):
    weekdays: tuple[int, ...] = ()
    """The days of the week on which it runs. Monday is 0."""
    day_of_month: str = ""
    hour: int
    minute: int

    def next_after(self, now: float, zone: str) -> float:
        """The next time it is due. By the bare clock, so a time that comes twice fires once, and a skipped one late."""
        days = ",".join(map(str, self.weekdays)) or None
        trigger = CronTrigger(
            day=self.day_of_month or None, day_of_week=days, hour=self.hour, minute=self.minute, timezone=UTC
        )
        clock = datetime.fromtimestamp(now, ZoneInfo(zone)).replace(tzinfo=UTC) - timedelta(days=1)
        while True:
            clock = trigger.get_next_fire_time(None, clock + timedelta(seconds=1))
            if (at := clock.replace(tzinfo=ZoneInfo(zone), fold=0).timestamp()) > now:
                return float(at)

    def __str__(self) -> str:
        named = next((name for name, days in _SETS.items() if tuple(days) == self.weekdays), None)
        days = named or ", ".join(_NAMES[day] for day in self.weekdays)
        month = "month on the last day" if self.day_of_month == "last" else f"month on day {self.day_of_month}"
        return f"every {month if self.day_of_month else days} at {self.hour}:{self.minute:02}"

    @classmethod
    def read(cls, text: str) -> tuple[Self, str, str]:
        """The schedule, any time zone that was named, and the rest of the text."""
        found = _WHEN.fullmatch(text)
        if found is None:
            raise CrowsError(
                f"A routine needs a time, and days such as day, weekday, Monday or month on the 1st: {EXAMPLE}. "
                'If that was a task, start it with "- ".'
            )
        hour, minute, half = int(found["hour"]), int(found["minute"] or 0), (found["half"] or "").lower()
        if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
            raise CrowsError("That is no time of day. Write it as 9:00, 17:30 or 5pm.")
        if re.match(rf"(?:and|&|to|-) ?{_TIME}", found["rest"], re.IGNORECASE):
            raise CrowsError("A routine has one time of day. Make one for each.")
        if not half and hour < 12 and re.search("afternoon|evening|night", text[: found.start("hour")], re.IGNORECASE):
            half = "p"
        hour = hour % 12 + 12 * (half == "p") if half else hour
        zone, rest, days = found["zone"] or "", found["rest"], found["days"].lower()
        if "/" in zone and not find_zone(zone) and zone.partition("/")[0].lower() not in _AREAS:
            zone, rest = "", text[found.start("zone") :]  # "read/answer the mail"
        if zone and not find_zone(zone):
            raise CrowsError(
                f"I do not know the time zone {zone}. Name its city, as in Europe/London or America/New_York."
            )
        month = _read_day_of_month(days) if days.startswith("month") else ""
        weekdays = () if month else _read_weekdays(days)
        return cls(weekdays=weekdays, day_of_month=month, hour=hour, minute=minute), find_zone(zone), rest


def _read_day_of_month(days: str) -> str:
    number = re.search(r"\d+", days)
    if number and not 1 <= int(number[0]) <= 28:
        raise CrowsError("Not every month has that day. Use the 1st to the 28th, or `every month on the last day`.")
    return str(int(number[0])) if number else "last"


def _read_weekdays(days: str) -> tuple[int, ...]:
    chosen: list[int] = []
    for dash, word in re.findall(rf"(-|to)? ?({_DAY})", days, re.IGNORECASE):
        named = _SETS.get(word.removesuffix("s")) or [[name[:3].lower() for name in _NAMES].index(word[:3])]
        chosen += [(chosen[-1] + step) % 7 for step in range((named[0] - chosen[-1]) % 7)] if dash and chosen else []
        chosen += named
    return tuple(sorted(set(chosen)))
