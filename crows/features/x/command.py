"""`x`: oversee the account from this nest, see how it stands, and keep its opt-outs."""

import re

from crows.agent.tools.access import granted
from crows.chat.command import Call, CommandError
from crows.domain.nests.nest import is_stopped
from crows.features.x import reading
from crows.features.x.answering import ask_afresh, opt_out
from crows.features.x.rows import POST_TO_X, oversight, speaker, used_today
from crows.wording import count

_HANDLE = re.compile(r"(?:https?://(?:www\.)?(?:x|twitter)\.com/)?(\w{1,15})(?:[/?]\S*)?", re.ASCII)


def run_x(call: Call) -> str | None:
    what, _, rest = call.rest.lower().replace("@", "").partition(" ")
    if not speaker(call.tx):
        raise CommandError("No account on X is set up. In a shell, an owner runs `crows setup x`, or `crows doctor`.")
    if what in ("here", "on"):
        return _oversee(call)
    overseer = oversight(call.tx)
    if overseer is None or overseer.nest != call.nest.id:
        where = "Nobody reads its mentions" if overseer is None else "Another nest oversees it"
        return f"{speaker(call.tx)} runs the account on X. {where}: an owner's `x here` brings them to this nest."
    if what == "off":
        reading.end(call.tx, f"{call.person.name} turned X off")
        call.announce(f"{call.person.name} turned X off: nothing is read or answered there. List items can still post.")
        return None
    if what == "again":
        if is_stopped(call.tx, call.nest.id) or not (card := ask_afresh(call.tx, call.nest.id, int(rest[1:]))):
            raise CommandError(
                f"{rest.upper()} cannot be asked again: it was sent, is a day old, or the flock is stopped."
            )
        return f"Asked again, as {card.code}."
    return _set_opt_out(call, what, rest) if what else _describe(call)


def _set_opt_out(call: Call, what: str, account: str) -> str:
    found = _HANDLE.fullmatch(account)
    if found is None:
        raise CommandError(f"Name one account on X: `x {what} NAME`.")
    if what == "optout":
        opt_out(call.tx, "", found[1])
        return f"`@{found[1]}` gets no more replies."
    call.check_owner("take back an opt-out")
    if not call.tx.execute("delete from opt_outs where handle = ?", found[1]):
        raise CommandError(f"`@{found[1]}` has not opted out.")
    return f"`@{found[1]}` may be answered again."


def _oversee(call: Call) -> str | None:
    tx, nest, public = call.tx, call.nest, call.tx.settings.public
    call.check_owner("put the account on X in a nest's care")
    if POST_TO_X not in granted(tx, nest.id):
        tx.update(nest, tools=[*nest.tools, POST_TO_X])
    if (overseer := oversight(tx)) is not None and overseer.nest == nest.id:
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
    waiting = tx.value("select count(*) from heard where state = 'new'")
    left_alone = tx.value("select count(*) from opt_outs where who like '@%'")
    return (
        f"**X**, run by {speaker(tx)} and overseen here (`x off`)\n"
        f"- Today: {', '.join(today)}\n"
        f"- Not yet looked at: {count(waiting, 'post')}\n"
        f"- Opted out: {count(left_alone, 'account')} (`x optout NAME`, `x optin NAME`)"
    )
