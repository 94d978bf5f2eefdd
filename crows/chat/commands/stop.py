"""`stop` and `resume`, for this nest or for all."""

from crows.chat.command import Call, Command, Spoken
from crows.domain.nests.nest import all_stopped, is_stopped
from crows.domain.spend.stop import set_all_stopped, set_stopped
from crows.events.views import Button
from crows.port import Menu

_RESUME = Button(label="Resume", action="resume")
_RESUME_ALL = Button(label="Resume all", action="resume all")


def _stop(call: Call) -> str | None:
    tx, name = call.tx, call.person.name
    if everywhere := call.rest.lower() == "all":
        call.check_owner("stop every nest")
    sql = "update nests set stopped_at = max(stopped_at, ?) where ? or id = ?"
    tx.execute(sql, call.gesture.at or tx.now, everywhere, call.nest.id)
    if everywhere:
        set_all_stopped(tx, True, name)
        call.announce(f"{name} stopped the flock in every nest.", _RESUME_ALL)
    elif call.nest.stopped:
        return 'Already stopped. Say "resume" to go on.'
    else:
        set_stopped(tx, call.nest, True, name)
        call.announce(f"{name} stopped the flock. Nothing is lost.", _RESUME)
    return None


def _resume(call: Call) -> str | None:
    tx = call.tx
    if not is_stopped(tx, call.nest.id):
        return "Nothing is stopped here."
    if 0 < call.gesture.at < call.nest.stopped_at:
        again = _RESUME_ALL if all_stopped(tx) else _RESUME
        call.announce(f"{call.person.name} said resume before the last stop, so the flock stays stopped.", again)
        return None
    if call.rest:
        call.check_owner("resume every nest")
        set_all_stopped(tx, False, call.person.name)
    elif all_stopped(tx):
        return 'Every nest is stopped, and only an owner can lift that, with "resume all".'
    tx.update(call.nest, stopped_at=0)
    set_stopped(tx, call.nest, False, call.person.name)
    call.announce(f"{call.person.name} let the flock go on.")
    return None


def _menu(description: str) -> Menu:
    return Menu(description, "all", "In every channel. For owners only", switch=True)


_HELP = "`stop` halts the flock here at once, and `resume` goes on"
COMMANDS = [
    Command(
        "stop",
        _stop,
        takes="(?:all|now)?",
        help=_HELP,
        place=60,
        menu=_menu("Halt the flock in this channel"),
        for_guests=True,
        spoken=Spoken("stop: halt all work in this channel"),
    ),
    Command("resume", _resume, "(?:all)?", menu=_menu("Go on after a stop")),
]
