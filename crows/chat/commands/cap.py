"""`nest cap`: an owner shows, sets or clears a nest's own daily cap, from any nest."""

import re
from decimal import Decimal

from crows.chat.command import Call, Command, CommandError
from crows.chat.grammar import NUMBER
from crows.domain.nests.naming import describe_place
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import announce
from crows.domain.spend.cap import set_own_cap
from crows.domain.spend.ledger import cap_of_nest, shared_cap, spenders_today, usage_today
from crows.events.people import Said
from crows.events.work import NestChanged

_NESTS_SHOWN = 20
_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})"
_TOKENS = re.compile(rf"({_FIGURE}(?:\.\d{{1,3}}(?=[km]))?)([km]?)")
_DOLLARS = re.compile(rf"\$({_FIGURE}(?:\.\d\d?)?)")
_UNITS = {"": 1, "k": 1000, "m": 1_000_000}
_HOW = (
    "`nest cap N2 200k` caps a nest's tokens for each day, `nest cap N2 $1.50` its cost, and `nest cap N2 clear` "
    "undoes both. Without a nest's number, it is this nest."
)


def _run(call: Call) -> str | None:
    call.check_owner("see or change a nest's cap")
    words = call.rest.lower().split()[1:]
    if words == ["all"]:
        return _describe_all(call)
    nest = _find_nest(call, words.pop(0)) if words and re.fullmatch(f"n{NUMBER}", words[0]) else call.nest
    if not words:
        return f"{_describe(call, nest)}\n\n{_HOW}"
    tx, before = call.tx, cap_of_nest(call.tx, nest.id)
    tokens, dollars = (None, None) if words == ["clear"] else _read_amounts(words, nest)
    set_own_cap(tx, nest, tokens, dollars)
    tx.record(NestChanged(nest=nest.id, by=call.person.name))
    if (cap := cap_of_nest(tx, nest.id)) != before:
        change = f"set this nest's own cap to {cap} a day" if cap else "took this nest's own cap away"
        announce(tx, nest.id, f"{call.person.name} {change}.")
    unpriced = dollars is not None and tx.setup.started.models.dollars_per_token is None
    caution = " The model's price is not known, so only a cap in tokens holds its calls." if unpriced else ""
    return _describe(call, nest) + caution


def _find_nest(call: Call, code: str) -> Nest:
    if nest := call.tx.first(Nest, "where id = ?", int(code[1:])):
        return nest
    raise CommandError(f"There is no nest {code.upper()}. `nest cap all` gives the nests' numbers.")


def _read_amounts(words: list[str], nest: Nest) -> tuple[int | None, float | None]:
    """Read tokens, dollars or one of each. The measure that is not named stays as it is."""
    amounts = [word for word in words if word not in ("token", "tokens")]
    size = next(filter(None, map(_TOKENS.fullmatch, amounts)), None)
    cost = next(filter(None, map(_DOLLARS.fullmatch, amounts)), None)
    if not amounts or len(amounts) != bool(size) + bool(cost):
        raise CommandError(f"I cannot read that amount, so nothing has changed. {_HOW}")
    tokens = int(Decimal(size[1].replace(",", "")) * _UNITS[size[2]]) if size else nest.cap_tokens
    return tokens, float(cost[1].replace(",", "")) if cost else nest.cap_dollars


def _describe(call: Call, nest: Nest) -> str:
    tx, cap = call.tx, cap_of_nest(call.tx, nest.id)
    private = call.nest.direct or not isinstance(call.gesture, Said)  # the answer to a message is posted
    own = f"its own cap is {cap} a day" if cap else "it has no cap of its own"
    if cap and nest.cap_tokens is None and nest.cap_dollars is None:
        own += ", as the settings give every nest"
    return f"{describe_place(tx, nest, private=private)}: {usage_today(tx, tx.now, nest.id)} today; {own}."


def _describe_all(call: Call) -> str:
    tx = call.tx
    rest = tx.column("select id from nests order by cap_tokens is null and cap_dollars is null, id desc")
    nests = list(dict.fromkeys([*(nest for nest, _ in spenders_today(tx, tx.now)), *rest]))
    lines = [f"- {_describe(call, tx.get(Nest, nest))}" for nest in nests[:_NESTS_SHOWN]]
    if len(nests) > _NESTS_SHOWN:
        lines.append(f"- and {len(nests) - _NESTS_SHOWN:,} more, which spent no more than these")
    heading = f"All nests: {usage_today(tx, tx.now)} today; the shared cap is {shared_cap(tx, tx.now)}."
    return "\n".join([heading, *lines, "", _HOW])


COMMANDS = [Command("nest", _run, r"cap(?: [^\n]*)?", suggest=lambda db, nest: ["cap all", "cap 200k", "cap clear"])]
