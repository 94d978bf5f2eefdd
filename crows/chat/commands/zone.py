"""`zone`: a person's time zone, where their platform does not tell it."""

from crows.chat.command import Call, Command, CommandError, Spoken, is_to_staff
from crows.domain.nests.zones import find_zone, keep_zone, zone_of
from crows.port import Menu


def _set_zone(call: Call) -> str:
    if call.rest and not find_zone(call.rest):
        raise CommandError(f"I do not know the time zone {call.rest}. Name its city, as in America/New_York.")
    keep_zone(call.tx, call.nest.platform, call.person, find_zone(call.rest))
    if told := find_zone(call.person.zone):
        return f"Your time zone is {told}. It comes from your own settings, so change it there."
    zone = zone_of(call.tx, call.nest.platform, call.person)
    return f"Your time zone is {zone}." if zone else "I cannot see your time zone. Name it: `zone Europe/London`."


COMMANDS = [
    Command(
        "zone",
        _set_zone,
        takes=r"(?:[a-z]+(?:/[\w+-]+)+|utc|gmt)?",
        help="`zone Europe/London` tells the crows your time zone",
        place=95,
        menu=Menu("Tell the crows your time zone", "name", "Such as: Europe/London"),
        is_meant=is_to_staff,
        spoken=Spoken("zone Europe/Paris: they have told you their time zone", on_list=False),
    )
]
