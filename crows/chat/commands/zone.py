"""`zone`: a person's time zone, where their platform does not tell it."""

from crows.chat.command import Call, Command, CommandError, NotPlain, Spoken, is_to_staff
from crows.domain.nests.zones import find_zone, keep_zone, zone_of
from crows.port import Menu

_AREAS = ("", "Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")


def _set_zone(call: Call) -> str:
    named = next(filter(None, (find_zone(area + call.rest.replace(" ", "_")) for area in _AREAS)), "")
    if call.rest and not named:
        error = CommandError if "/" in call.rest else NotPlain  # "zone defence" is a task, and a model can place Leeds
        raise error(f"I do not know the time zone {call.rest}. Name its city, as in America/New_York.")
    keep_zone(call.tx, call.nest.platform, call.person, named)
    if told := find_zone(call.person.zone):
        return f"Your time zone is {told}. It comes from your own settings, so change it there."
    zone = zone_of(call.tx, call.nest.platform, call.person)
    return f"Your time zone is {zone}." if zone else "I cannot see your time zone. Name it: `zone Europe/London`."


COMMANDS = [
    Command(
        "zone",
        _set_zone,
        takes=r"(?:[a-z]+(?:/[\w+-]+)+(?: [a-z]+)?|[a-z_]+(?: [a-z]+)?)?",
        help="`zone Europe/London` tells the crows your time zone",
        place=95,
        menu=Menu("Tell the crows your time zone", "name", "Such as: Europe/London"),
        is_meant=is_to_staff,
        spoken=Spoken("zone Europe/Paris: they have told you their time zone", on_list=False),
    )
]
