"""What a person's call on the flock does to a parked nest, and to one where the app may not post."""

from crows.chat.router import calls_on_flock
from crows.domain.nests.nest import ensure_nest, find_nest
from crows.domain.spend.parking import explain_parking, revive
from crows.domain.spend.stop import set_parked
from crows.engine.tx import Tx
from crows.events.people import Gesture, Said


def try_channel(tx: Tx, event: Gesture) -> None:
    """Try the nest again, or park it where the platform says that no post would arrive."""
    nest = find_nest(tx, event.place)
    if nest is None and (event.person.guest or not event.barred):
        return
    if isinstance(event, Said) and not (event.to_app or event.place.direct):
        is_shut = event.barred or (nest and nest.parked)
        if not (is_shut and calls_on_flock(tx, event)):
            return  # mere chatter must not start paid work
    if event.barred:
        set_parked(tx, ensure_nest(tx, event.place, event.person), event.barred)
        tx.reply(explain_parking("this channel", event.barred))
    elif nest is not None:
        revive(tx, nest)
