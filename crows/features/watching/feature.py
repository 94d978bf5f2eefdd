"""What watching adds to crows, and `nest watch`."""

from crows.chat.command import Call, CommandError
from crows.chat.commands.nest import NestLine, nest_command
from crows.chat.router import Listener
from crows.domain.nests.nest import Nest
from crows.engine.feature import NEVER, Feature, JobKind
from crows.engine.rows import of_kind
from crows.engine.tx import Tx
from crows.events.people import Retracted
from crows.features.record.events import TalkForgotten
from crows.features.watching import listening, reading_along


def _set_watching(call: Call, value: str) -> None:
    """Turn watching on or off. It sends people's own talk to a model, so on takes an owner, and everyone is told."""
    if on := value == "on":
        call.check_owner("turn watching on")
    if on and call.nest.direct:
        raise CommandError("Here every message is already for the flock, so there is nothing to watch.")
    if on and not call.nest.watching:
        call.announce(
            f"{call.person.name} turned watching on: a model now reads new messages here, and a crow speaks up "
            "where it has something to add. Anyone can say `/crows nest watch off`."
        )
    call.tx.update(call.nest, watching=on)


def _describe(nest: Nest) -> str:
    how = "on (`nest watch off`)" if nest.watching else "off (owners: `nest watch on`)"
    return f"Watching what people say: {how}"


def _drop_overheard(tx: Tx, event: TalkForgotten) -> None:
    tx.execute("delete from overheard where nest = ?", event.nest)
    tx.drop_jobs(f"nest = ? and {of_kind(listening.ReadAlong)}", event.nest)


WATCHING = Feature(
    "watching",
    rules={
        listening.Watched: [listening.speak_up],
        Retracted: [listening.drop_deleted],
        TalkForgotten: [_drop_overheard],
    },
    jobs=[JobKind(listening.ReadAlong, reading_along.read_along)],
    deadlines={"watch": listening.queue_reading},
    commands=[
        nest_command("watch", "(?: on| off)?", _set_watching, suggest=lambda db, nest: ["watch on", "watch off"])
    ],
    erasable={listening.Overheard: NEVER},
    hooks=[
        Listener(listening.listen),
        NestLine(_describe),
    ],
)
