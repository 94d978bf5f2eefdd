"""What routines add to crows."""

from crows.chat.command import Command, is_to_staff
from crows.chat.grammar import NUMBER
from crows.domain.nests.nest import Nest
from crows.engine.feature import NEVER, Feature
from crows.engine.tx import Db
from crows.events.operation import ClockSetBack, Restored
from crows.features.routines import command
from crows.features.routines.routine import Routine, fire, fire_in_doubt, plan_again
from crows.features.routines.schedule import SCHEDULE
from crows.port import Menu


def _suggest(db: Db, nest: Nest | None) -> list[tuple[str, str]]:
    routines = db.all(Routine, "where nest = ? order by id", nest and nest.id)
    return [(f"cancel R{one.id}: {one.text}", f"cancel R{one.id}") for one in routines]


ROUTINES = Feature(
    "routines",
    rules={ClockSetBack: [plan_again], Restored: [fire_in_doubt]},
    deadlines={"routine": fire},
    commands=[
        Command(
            "every",
            command.run_every,
            takes=f"(?:list|cancel R?{NUMBER}|{SCHEDULE})?",
            help="`every weekday 9:00 plan my day` makes a routine, and `every` lists them",
            place=40,
            menu=Menu("Make, show or cancel routines", "routine", "Such as: weekday 9:00 Europe/London plan my day"),
            suggest=_suggest,
            tidy=str,
            is_meant=is_to_staff,
        ),
        Command("cancel", lambda call: command.cancel(call, call.rest), f"R{NUMBER}"),
    ],
    erasable={Routine: NEVER},
)
