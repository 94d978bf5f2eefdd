"""What reminders add to crows."""

from crows.chat.command import Command, Spoken
from crows.chat.commands.status import StatusLines
from crows.chat.grammar import NUMBER
from crows.engine.feature import BY_ITEM, BY_THREAD, NEVER, Feature
from crows.events.operation import ClockSetBack
from crows.features.record.events import ListForgotten
from crows.features.reminders import command
from crows.features.reminders.reminder import Reminder, end_with_list, fire, plan_again
from crows.port import Menu

REMINDERS = Feature(
    "reminders",
    rules={ListForgotten: [end_with_list], ClockSetBack: [plan_again]},
    deadlines={"reminder": fire},
    commands=[
        Command(
            "remind",
            command.remind,
            takes=f"(?:list|{command.REMIND})?",
            help="`remind me Friday 9:00 to call Sam` sets a reminder, and `remind` lists yours",
            place=26,
            menu=Menu("Set a reminder, or list yours", "reminder", "Such as: Friday 9:00 to call Sam"),
            spoken=Spoken(
                "remind me 2030-05-17 09:00: WHAT, in their own time; or, of an item, remind me #3 2030-05-17 09:00",
                on_list=False,
                facts=command.tell_crow,
            ),
        ),
        Command(
            "due",
            command.set_due,
            takes=command.DUE,
            help="`due #3 Friday` gives an item a date",
            place=27,
            spoken=Spoken("due #3 2030-05-17 09:00, or due #3 none"),
        ),
        Command("cancel", command.cancel, f"N{NUMBER}", spoken=Spoken("cancel N1: end a reminder", on_list=False)),
    ],
    hooks=[StatusLines(command.status_lines)],
    erasable={Reminder: f"coalesce({BY_ITEM}, {BY_THREAD}, iif(fired, null, {NEVER}))"},
)
