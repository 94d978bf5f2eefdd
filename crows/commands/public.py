"""`x`: oversee the account from this nest, see how it stands, and keep its opt-outs."""

from crows.commands.call import Call, Miss
from crows.nests.speech import count
from crows.public import reading
from crows.public.answering import opt_out
from crows.public.rows import oversight, speaker, used_today
from crows.tools.toolbox import POST_TO_X, granted


def run_x(call: Call) -> str | None:
    what, _, handle = call.rest.lower().replace("@", "").partition(" ")
    if not speaker(call.tx):
        raise Miss("No account on X is set up. In a shell, an owner runs `crows setup x`, or `crows doctor`.")
    if what == "here":
        return _oversee(call)
    desk = oversight(call.tx)
    if desk is None or desk.nest != call.nest.id:
        where = "Nobody reads its mentions" if desk is None else "Another nest oversees it"
        return f"{speaker(call.tx)} runs the account on X. {where}: an owner's `x here` brings them to this nest."
    if what == "off":
        reading.end(call.tx, f"{call.person.name} turned X off")
        call.announce(f"{call.person.name} turned X off: nothing is read or answered there. List items can still post.")
        return None
    if what == "optout":
        opt_out(call.tx, "", handle)
        return f"`@{handle}` gets no more replies."
    return _describe(call)


def _oversee(call: Call) -> str | None:
    tx, nest, public = call.tx, call.nest, call.tx.settings.public
    call.check_owner("put the account on X in a nest's care")
    if POST_TO_X not in granted(tx, nest.id):
        tx.update(nest, tools=[*nest.tools, POST_TO_X])
    if (desk := oversight(tx)) is not None and desk.nest == nest.id:
        return _describe(call)
    reading.begin(tx, nest.id, call.person)
    call.announce(
        f"{call.person.name} put the account on X in this nest's care. {speaker(tx)} reads its mentions every "
        f"{public.read_minutes:g} minutes, and brings each reply here as a card. What this nest was told to remember "
        "may be said in public. X has to have approved AI-written replies, and wants the account labelled Automated. "
        "Anyone can say `/crows x off`."
    )
    return None


def _describe(call: Call) -> str:
    tx, public = call.tx, call.tx.settings.public
    today = [
        f"{used_today(tx, tx.now, what)} of {getattr(public, f'daily_{what}')} {what}"
        for what in ("posts", "drafts", "reads")
    ]
    waiting = tx.value("select count(*) from heard where state in ('new', 'asked') and state = 'new'")
    left_alone = tx.value("select count(*) from opt_outs where who like '@%'")
    return (
        f"**X**, run by {speaker(tx)} and overseen here (`x off`)\n"
        f"- Today: {', '.join(today)}\n"
        f"- Not yet looked at: {count(waiting, 'post')}\n"
        f"- Opted out: {count(left_alone, 'account')} (`x optout NAME`)"
    )
