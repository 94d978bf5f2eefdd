"""`budget` and `extend`: what the flock has left to spend, and to say among itself."""

from crows.chat.command import Call, Command, CommandError
from crows.chat.commands.status import describe_own_cap
from crows.chat.grammar import NUMBER
from crows.chat.talk.budget import describe_left, exchanges_left, extend_thread
from crows.chat.talk.speaking import pass_the_word
from crows.domain.nests.threads import find_thread, tail
from crows.domain.spend.cap import describe_raising, extend_cap
from crows.domain.spend.ledger import find_cap_reached, find_own_cap_reached, shared_cap, usage_today
from crows.engine.rows import Thread
from crows.port import Menu
from crows.wording import count, shorten

_THREADS_SHOWN = 5


def _budget(call: Call) -> str:
    tx = call.tx
    here = find_thread(tx, call.nest, call.gesture.place.thread)
    recent = tx.all(
        Thread, "where nest = ? and spent > 0 order by active_at desc limit ?", call.nest.id, _THREADS_SHOWN
    )
    lines = [
        f"- {shorten(t.topic, 50)}: {describe_left(tx, t.id)} (`extend T{t.id}`)" for t in ([here] if here else recent)
    ]
    rule = (
        f"In a thread, crows may speak to each other {count(tx.settings.room.exchanges, 'time')}, and once more for "
        "each of its items. Then they wait for a person."
    )
    cap, used = shared_cap(tx, tx.now), usage_today(tx, tx.now).tokens
    spend = [
        f"Today in this nest: {usage_today(tx, tx.now, call.nest.id)}.",
        describe_own_cap(tx, call.nest),
        f"All nests have used {used:,} of the day's {cap.tokens:,} tokens",
        f"(or ${cap.dollars:,.2f}, if that comes first).",
    ]
    return "\n".join([rule, *lines, "", " ".join(filter(None, spend))])


def _extend_exchanges(call: Call) -> str:
    tx, more = call.tx, call.tx.settings.room.exchanges
    thread = tx.first(Thread, "where nest = ? and id = ?", call.nest.id, int(call.rest[1:]))
    if thread is None:
        raise CommandError(f"There is no thread {call.rest} here.")
    if exchanges_left(tx, thread) >= more:  # so that two presses do not spend twice
        return f"That thread still has {describe_left(tx, thread.id)}."
    cut_short = thread.told_empty and not tx.open_jobs("thread = ?", thread.id)
    extend_thread(tx, thread, more)
    for line in tail(tx, thread.id, 1) if cut_short else ():
        pass_the_word(tx, line)
    return f"That thread has {count(more, 'more exchange')}."


def _extend_cap(call: Call) -> str | None:
    call.check_owner("extend the daily cap")
    if not find_cap_reached(call.tx, call.tx.now):  # so that two presses do not spend twice
        if own := find_own_cap_reached(call.tx, call.tx.now, call.nest.id):
            return f"{own} `extend` is for the shared cap, so this nest waits until {describe_raising(call.nest)}."
        return "Today's cap has not been reached."
    extend_cap(call.tx)
    call.announce(f"{call.person.name} extended today's cap by one more day's worth.")
    return None


COMMANDS = [
    Command("budget", _budget, menu=Menu("Show what the flock has left to spend and to say")),
    Command("extend", _extend_cap, menu=Menu("Let the flock go on past today's cap")),
    Command("extend", _extend_exchanges, f"T{NUMBER}"),
]
