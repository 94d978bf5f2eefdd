"""Decide where a message goes: to a command, to the list reader, to one crow's turn, or to nobody.

Only its form decides that: whom it names, where it stands and what it answers. What it means is for the turn.
"""

import re
from collections.abc import Callable

from crows.agent.roost.feedback import note_feedback
from crows.agent.tools.attachments import attach
from crows.chat.command import Audience, CommandError
from crows.chat.commands.status import describe_flock
from crows.chat.gestures import is_turned_away, run_command
from crows.chat.grammar import find_cited, parse_command, parse_item_reply, parse_stop, parse_tick
from crows.chat.listing import is_plainly_a_list, split_message, tell_of_unreadable
from crows.chat.surroundings import Surroundings
from crows.chat.talk.address import Address, find_address
from crows.chat.talk.list_scene import feedback_in
from crows.chat.talk.reading import is_in_others_thread
from crows.chat.talk.speaking import ASKS_FOR_A_JOB
from crows.chat.talk.turn import ask_crow, files_of, unanswered
from crows.chat.targets import find_item, newest_list
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item
from crows.domain.items.needs import needed_by
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import answer
from crows.domain.nests.threads import hear_person, tail
from crows.engine.feature import Hook
from crows.engine.tx import Db, Tx
from crows.events.moves import TakeList
from crows.events.people import Said
from crows.lists.intake import take_list

_CALLS_ALL = re.compile(r"\W*(crows|flock)[,:]", re.I)


class Listener(Hook[Callable[[Tx, Nest, Said], None]]):
    """Gets the messages in a nest that are not for the flock."""


def _addressable(db: Db) -> list[Harness]:
    return [crow for crow in roster.everyone(db) if crow.status != "retired"]


def calls_on_flock(db: Db, said: Said) -> bool:
    around = Surroundings.of(db, said)
    named = find_address(said, _addressable(db), around.among_crows) is not None
    return not said.person.guest and (said.to_app or said.place.direct or named or around.among_crows)


def says_stop(db: Db, said: Said) -> bool:
    """Whether its words are a `stop`, whomever they turn out to be for."""
    address = find_address(said, _addressable(db), among_crows=True)
    return parse_stop(db.features, address.words if address else said.text) is not None


def hear_message(tx: Tx, said: Said) -> None:
    around = Surroundings.of(tx, said)
    address = find_address(said, _addressable(tx), around.among_crows)
    words = address.words if address else said.text
    to_flock = address is not None or said.to_app or said.place.direct or _names_item_in_full(tx, around, words)
    to_worker = address is not None and address.crow is not None and address.crow.role == "worker"
    audience = Audience(to_flock, to_worker, around.among_crows, around.list is not None, around.nest is not None)
    has_files = bool(said.attached or said.files)
    parsed = None if has_files else parse_command(tx.features, words) or parse_stop(tx.features, words)
    if parsed and parsed.command.is_meant(audience) and run_command(tx, said, parsed, around.list):
        return
    if around.thread and not said.person.guest and (feedback := feedback_in(tx, around.thread.id)):
        note_feedback(tx, feedback, "replied", said.person.name)
    if to_flock and (said.text.strip() or has_files or said.to_app):
        if not is_turned_away(tx, said):
            tell_of_unreadable(tx, said, said.files)
            _hear_addressed(tx, said, around, address, words)
    elif around.among_crows and (said.text.strip() or has_files) and not said.person.guest:
        tell_of_unreadable(tx, said, said.files)
        _overhear(tx, said, around)
    elif around.nest is not None:
        for hook in tx.features.declared(Listener):
            hook.call(tx, around.nest, said)


def _names_item_in_full(db: Db, around: Surroundings, words: str) -> bool:
    """Whether it opens as `L4#2 …` does, with one of this nest's items."""
    reply = parse_item_reply(words)
    if reply is None or around.nest is None:
        return False
    here = "select 1 from items where nest = ? and list = ? and number = ?"
    return bool(db.rows(here, around.nest.id, reply[0].list, reply[0].number))


def _hear_addressed(tx: Tx, said: Said, around: Surroundings, address: Address | None, words: str) -> None:
    if address is not None and address.crow is None:
        answer(tx, said, f"No crow is called {address.name}. {describe_flock(tx, around.nest)}")
        return
    pica = roster.first(tx, "assistant")
    crow = address.crow if address and address.crow else pica
    newest = newest_list(tx, around.nest)
    if crow.status != "active":
        answer(tx, said, f"{crow.name} is paused. An owner can say `flock wake {crow.name}`.")
    elif around.nest is not None and crow not in members(tx, around.nest.id):
        answer(tx, said, f"{crow.name} is not in this nest. `nest add {crow.name}` changes that.")
    elif newest and _hear_numbered(tx, said, around, words, crow):
        return
    elif crow is pica and is_plainly_a_list(tx, words, said):
        _take_list(tx, said, around, words)
    else:
        if address is None and not said.to_app and around.quoted is not None:  # in a DM, a reply is for what it quotes
            crow = _find_listener(tx, said, around) or pica
        about = around.list or (newest if crow.role != "worker" or find_cited(words) else None)
        ask_crow(tx, said, crow, around.quoted, about, item=_find_item_meant(tx, around))


def _take_list(tx: Tx, said: Said, around: Surroundings, words: str) -> None:
    """Take a list at once, or where it was given under other people's messages, once those have been read."""
    can_answer = (
        not is_stopped(tx, around.nest.id if around.nest else 0) and len(words) <= tx.settings.limits.item_chars
    )
    if can_answer and is_in_others_thread(tx, said):
        ask_crow(tx, said, roster.first(tx, "assistant"), None, None, TakeList(text=""))
    else:
        text, material = split_message(words, said)
        take_list(tx, said, text, files=material)


def _hear_numbered(tx: Tx, said: Said, around: Surroundings, words: str, crow: Harness) -> bool:
    """Hear a message that opens with an item's number. False if it does not."""
    names = " ".join(file.name for file in files_of(said))
    if (reply := parse_item_reply(f"{words} {names}")) is None or around.nest is None:
        return False
    try:
        item = find_item(tx, around.nest, reply[0], around.list, even_finished=True)
    except CommandError as error:
        answer(tx, said, str(error))
        return True
    ticked, is_held = parse_tick(words), is_stopped(tx, around.nest.id)
    if ticked or is_held:  # in a stopped nest no model runs, and the item keeps the words until it goes on
        command = f"done {item.address}: {ticked[1]}" if ticked else f"change {item.address}: {reply[1]}"
        if parsed := parse_command(tx.features, command.removesuffix(": ")):
            run_command(tx, said, parsed, item.list)
    if not is_held and (not ticked or (ticked[1] and tx.get(Item, item.id).ticked)):
        ask_crow(tx, said, crow, around.quoted, item.list, item=item.id, overheard=bool(ticked))
    return True


def _overhear(tx: Tx, said: Said, around: Surroundings) -> None:
    """Route a message that names no crow, in one of the flock's threads or in reply to one of its posts."""
    if around.list and _hear_numbered(tx, said, around, said.text, roster.first(tx, "assistant")):
        return
    if not _is_to_a_person(said, around) and (crow := _find_listener(tx, said, around)):
        calls_all = bool(_CALLS_ALL.match(said.text))
        ask_crow(tx, said, crow, around.quoted, around.list, item=_find_item_meant(tx, around), overheard=not calls_all)
    elif around.thread is not None:
        names = "".join(f" (Attached: {file.name})" for file in said.files)
        hear_person(tx, around.thread.id, said.person, f"{said.text}{names}".strip(), said.message)
        attach(tx, files_of(said), todo=around.thread.list, thread=around.thread.id)


def _is_to_a_person(said: Said, around: Surroundings) -> bool:
    """Whether it answers a person's message, or opens with a mention of one, and cites no item."""
    opens_with_one = any(said.text.lstrip().startswith(f"@{person.name}") for person in said.mentions)
    is_theirs = (said.reply_to and around.quoted is None) or opens_with_one or (said.mentions and not around.list)
    return bool(is_theirs) and not (around.list and find_cited(said.text))


def _find_listener(tx: Tx, said: Said, around: Surroundings) -> Harness | None:
    """The one crow that takes up loose words. In a people's thread, that is only one that they are talking with."""
    pica, thread = roster.first(tx, "assistant"), around.thread
    name = None
    if thread is not None and (pending := unanswered(tx, thread.id, said.person)):
        name = pending[-1][1].crow
    elif around.quoted is not None:
        name = around.quoted.speaker
    elif thread is not None and not _CALLS_ALL.match(said.text):
        match tail(tx, thread.id, 2):
            case [*_, last] if not last.person and (last.text.endswith(ASKS_FOR_A_JOB) or feedback_in(tx, thread.id)):
                name = last.speaker
            case [asked, last] if asked.person == said.person.id and not last.person and thread.root is None:
                name = last.speaker
            case _ if thread.root is None:
                return None
    crows = members(tx, around.nest.id) if around.nest else []
    return next((crow for crow in crows if crow.name == name), pica)


def _find_item_meant(tx: Tx, around: Surroundings) -> int | None:
    """The item of the post that a message answers, or the only one that there is, or the only one that has asked."""
    if around.quoted is not None:
        items = tx.all(Item, "where id = ?", around.quoted.item)
    elif around.thread is None or around.list is None:
        return None
    elif len(items := tx.all(Item, "where list = ? limit 2", around.list)) > 1:
        asking = "where list = ? and thread = ? and block in ('question', 'escalated') limit 2"
        items = tx.all(Item, asking, around.list, around.thread.id)
    if len(items) != 1:
        return None
    if tasks := [task for task in needed_by(tx, items[0]) if task.list != items[0].list]:  # a build: its stuck task
        return next((one.id for one in tasks if one.state in ("blocked", "failed") and one.block != "dependency"), None)
    return items[0].id
