"""`remember` and `memory`: keep a standing fact; list, search, share and forget."""

from dataclasses import replace

from crows.agent.roost.memory import Memory, MemoryKind, forget, keep, memories_numbered, newest, search
from crows.chat.command import Call, Command, CommandError, as_typed
from crows.chat.grammar import NUMBER
from crows.domain.flock import roster
from crows.domain.nests.nest import Nest
from crows.engine.tx import Db, Tx
from crows.events.people import Person
from crows.events.room import MemoryChanged
from crows.port import Menu
from crows.redaction import REMOVED, redact
from crows.wording import short_date

_SHOWN = 15
_LONGEST_FACT = 500
_HOW = "`remember …` keeps a fact. `memory search WORDS` finds, and `memory forget M3` forgets."


def remember(call: Call) -> str:
    fact = call.rest.lstrip(":, ")
    return keep_fact(call.tx, call.nest, call.person, fact[5:] if fact.lower().startswith("that ") else fact)


def _find_fault(fact: str) -> str:
    if not fact:
        return "Say what to remember: `remember we use British spelling`."
    if len(fact) > _LONGEST_FACT:
        return f"That is {len(fact):,} characters, and a fact holds {_LONGEST_FACT}. Give it in parts, or as a file."
    if REMOVED in redact(fact, ()):
        return "That holds a key or token, which would go into every prompt here, so I have not kept it."
    return ""


def keep_fact(tx: Tx, nest: Nest, person: Person, fact: str) -> str:
    fact = " ".join(fact.split())
    if fault := _find_fault(fact):
        return fault
    known = tx.first(Memory, "where nest = ? and kind = 'fact' and text = ?", nest.id, tx.keep(fact))
    memory = known or keep(
        tx, Memory(nest=nest.id, kind="fact", text=fact, source=f"{person.name}, {short_date(tx.now)}")
    )
    most = roster.first(tx, "worker").context.facts
    crowded = len(newest(tx, nest.id, "fact", most + 1)) > most
    note = f" With over {most} facts, a crow gets the newest and those nearest to its task." if crowded else ""
    return f'Kept for this nest: "{fact}" (`memory forget {memory.code}` takes it back.){note}'


def run_memory(call: Call) -> str:
    tx, nest = call.tx, call.nest.id
    what, _, rest = call.rest.partition(" ")
    if what.lower() in ("", "list"):
        kinds = tx.features.declared(MemoryKind)
        parts = [_show(kind.title, newest(tx, nest, kind.name, _SHOWN + 1), nest) for kind in kinds]
        return "\n\n".join(
            [*(filter(None, parts) if any(parts) else ["The roost (long-term memory) is empty here."]), _HOW]
        )
    if what.lower() == "search":
        found = memories_numbered(tx, nest, search(tx, nest, rest, _SHOWN + 1))
        return _show("Found", found, nest) or "No memory here has those words."
    rest, _, words = rest.partition(" ")
    memory = next(iter(memories_numbered(tx, nest, [int(rest.lstrip("Mm"))])), None)
    if memory is None:
        raise CommandError(f"There is no memory {rest.upper()} here.")
    return _edit(call, memory, words) if what.lower() == "edit" else _change(call, memory, what.lower())


def _edit(call: Call, memory: Memory, words: str) -> str:
    """Replace a memory's text. It gets a new number, since its meaning, and so its vector, is new."""
    if memory.shared:
        call.check_owner("change a shared memory")
    if fault := _find_fault(words):
        raise CommandError(fault)
    forget(call.tx, memory)
    source = f"{memory.source.partition('; edited')[0]}; edited by {call.person.name}"
    kept = keep(call.tx, memory.model_copy(update={"text": words, "source": source}))
    return f'{memory.code} is now {kept.code}: "{words}"'


def run_forget(call: Call) -> str:
    if call.rest[0] in "Ll":
        return f"A list is erased from a shell, by an owner: `crows forget {call.rest.upper()}`."
    return run_memory(replace(call, rest=f"forget {call.rest}"))


def _change(call: Call, memory: Memory, what: str) -> str:
    for kind in call.tx.features.declared(MemoryKind):
        if what == "share" and kind.name == memory.kind and kind.stays:
            raise CommandError(f"{memory.code} {kind.stays}, so it stays in this nest.")
    if what != "forget" or memory.shared:
        call.check_owner("share a memory, or change a shared one")
    if what == "forget":
        forget(call.tx, memory)
        return f"{memory.code} is forgotten, and will be in no further prompt."
    call.tx.update(memory, shared=what == "share")
    call.tx.record(MemoryChanged(memory=memory.id, change=f"{what}d"))
    return f"{memory.code} is now known in {'every nest' if memory.shared else 'its own nest alone'}."


def _show(title: str, memories: list[Memory], nest: int) -> str:
    lines = [
        f"- **{one.code}** {one.text} ({one.source}"
        + (")" if not one.shared else "; shared)" if one.nest == nest else "; shared from another nest)")
        for one in memories[:_SHOWN]
    ]
    more = ["- … and more"] if len(memories) > _SHOWN else []
    return "\n".join([f"**{title}**", *lines, *more]) if lines else ""


def _suggest(db: Db, nest: Nest | None) -> list[tuple[str, str]]:
    memories = [*newest(db, nest.id, "fact", 100), *newest(db, nest.id, "lesson", 100)] if nest else []
    return [(f"forget {one.code}: {one.text}", f"forget {one.code}") for one in memories]


COMMANDS = [
    Command(
        "remember",
        remember,
        takes=r"(?![:, ]*(?:to|me|when)\b)(?:[^;?\n]*|(?:[:,]|(?:that|we|our|I|my)\b)[^?\n]*)",
        help="`remember we use British spelling` keeps a fact, and `memory` shows what is kept",
        place=30,
        menu=Menu("Have the flock keep a standing fact", "fact", "Such as: we use British spelling"),
        tidy=as_typed,
        is_meant=lambda to: to.to_flock and not (to.to_worker and to.on_list),
    ),
    Command(
        "memory",
        run_memory,
        takes=rf"(?:list|search [^;\n]+|(?:forget|share|unshare) M?{NUMBER})?",
        menu=Menu("Show, search or forget what the flock remembers", "what", "Such as: search invite, or: forget M3"),
        suggest=_suggest,
    ),
    Command("memory", run_memory, f"edit M{NUMBER} .+", tidy=as_typed),
    Command("forget", run_forget, f"[ML]{NUMBER}"),
]
