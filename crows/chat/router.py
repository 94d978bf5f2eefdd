"""Decide what a message is: a command, a list, a reply about an item, a word to a crow, or none of ours."""

import re
from collections.abc import Callable, Sequence

from crows.agent.approvals.approval import Approval
from crows.agent.roost.feedback import Feedback, Signal, feedback_on, note_feedback
from crows.agent.tools.attachments import attach
from crows.chat.command import Audience, CommandError
from crows.chat.commands.status import describe_flock
from crows.chat.courtesy import is_courtesy, is_objection, is_praise
from crows.chat.errands import run_errand
from crows.chat.gestures import is_turned_away, run_command
from crows.chat.grammar import parse_command, parse_item_reply
from crows.chat.listing import is_plainly_a_list, split_message, tell_of_unreadable
from crows.chat.surroundings import Surroundings
from crows.chat.talk.address import Address, find_address
from crows.chat.talk.reading import is_in_others_thread
from crows.chat.talk.speaking import ASKS_FOR_A_JOB
from crows.chat.talk.turn import TalkTurn, ask_crow, files_of
from crows.chat.targets import find_item, newest_list
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest, ensure_nest, is_stopped, may_approve
from crows.domain.nests.speech import answer
from crows.domain.nests.threads import hear_person, tail, thread_for_answer
from crows.engine.feature import Hook
from crows.engine.tx import Db, Tx
from crows.events.moves import ChangeFlock, TakeList
from crows.events.people import Attachment, Said
from crows.lists.intake import take_list
from crows.murders.waking import wake
from crows.wording import shorten

_TO_ANYONE = re.compile(r"\W*((crows|flock)[,:]|(can|could|would) (a crow|one of you crows)\b)", re.I)


class Listener(Hook[Callable[[Tx, Nest, Said], None]]):
    """Gets the messages in a nest that are not for the flock."""


def _addressable(db: Db) -> list[Harness]:
    return [crow for crow in roster.everyone(db) if crow.status != "retired"]


def calls_on_flock(db: Db, said: Said) -> bool:
    around = Surroundings.of(db, said)
    named = find_address(said, _addressable(db), around.among_crows) is not None
    return not said.person.guest and (said.to_app or said.place.direct or named or around.among_crows)


def hear_message(tx: Tx, said: Said) -> None:
    around = Surroundings.of(tx, said)
    address = find_address(said, _addressable(tx), around.among_crows)
    to_flock = address is not None or said.to_app or said.place.direct
    words = address.words if address else said.text
    parsed = None if said.attached or said.files else parse_command(tx.features, words)
    to_worker = address is not None and address.crow is not None and address.crow.role == "worker"
    audience = Audience(to_flock, to_worker, around.among_crows, around.list is not None, around.nest is not None)
    if parsed and not parsed.command.is_meant(audience):
        parsed = None
    if around.thread is not None and not parsed and not said.person.guest:
        last = "select id from posts where thread = ? order by id desc limit 1"
        _note_reply(tx, tx.first(Feedback, f"where item is null and post = ({last})", around.thread.id), said, words)
    if parsed:
        run_command(tx, said, parsed, around.list)
    elif to_flock and (said.text.strip() or said.attached or said.files or said.to_app):
        if not is_turned_away(tx, said):
            tell_of_unreadable(tx, said, said.files)
            _hear_addressed(tx, said, around, address, words)
    elif around.among_crows and (said.text.strip() or said.files or said.attached) and not said.person.guest:
        tell_of_unreadable(tx, said, said.files)
        _overhear(tx, said, around)
    elif around.nest is not None:
        for hook in tx.features.declared(Listener):
            hook.call(tx, around.nest, said)


def _hear_addressed(tx: Tx, said: Said, around: Surroundings, address: Address | None, words: str) -> None:
    if address is not None and address.crow is None:
        answer(tx, said, f"No crow is called {address.name}. {describe_flock(tx, around.nest)}")
        return
    pica = roster.first(tx, "assistant")
    crow = address.crow if address and address.crow else pica
    newest = newest_list(tx, around.nest)
    if newest and _wake_by_number(tx, said, around, words, None if crow is pica else crow):
        return
    if crow.status != "active":
        answer(tx, said, f"{crow.name} is paused. An owner can say `flock wake {crow.name}`.")
    elif around.nest is not None and crow not in members(tx, around.nest.id):
        answer(tx, said, f"{crow.name} is not in this nest. `nest add {crow.name}` changes that.")
    elif crow is pica and is_plainly_a_list(tx, words, said):
        _take_list(tx, said, around, words)
    elif address is None and not said.to_app and around.quoted is not None:
        _overhear(tx, said, around)  # in a DM, a reply is for the post that it quotes
    else:
        _ask(tx, said, crow, around, around.list or (newest if crow.role != "worker" else None))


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


def _ask(tx: Tx, said: Said, crow: Harness, around: Surroundings, about: int | None) -> None:
    nest = ensure_nest(tx, said.place, said.person)
    thread = thread_for_answer(tx, nest, said)
    address = find_address(said, [crow], among_crows=True)
    job = shorten(address.words if address else said.text, 300)
    asked = any(last.speaker == crow.name and last.text.endswith(ASKS_FOR_A_JOB) for last in tail(tx, thread.id, 1))
    if asked and "?" not in job and not is_courtesy(job):
        hear_person(tx, thread.id, said.person, said.text, said.message)
        turn = TalkTurn(crow=crow.name, thread=thread.id, cue="asked", said=said)
        run_errand(tx, turn, ChangeFlock(change="reshape", name=crow.name, job=job))
    elif crow in members(tx, nest.id):
        ask_crow(tx, said, crow, around.quoted, about)


def _wake_by_number(tx: Tx, said: Said, around: Surroundings, words: str, crow: Harness | None) -> bool:
    reply = parse_item_reply(f"{words}\n\n{said.attached}\n{_name_files(said.files)}")
    if reply is None or around.nest is None:
        return False
    try:
        item = find_item(tx, around.nest, reply[0], around.list, even_finished=True)
    except CommandError as error:
        answer(tx, said, str(error))
        return True
    if crow is not None and crow.name != item.owner:
        return False  # another crow is being asked about it
    _wake(tx, said, item, reply[1])
    return True


def _wake(tx: Tx, said: Said, item: Item, words: str) -> None:
    if item.block != "question" and is_courtesy(words):
        _note_reply(tx, feedback_on(tx, item), said, words)
        return
    if objection := wake(tx, item, said.person, words):
        answer(tx, said, objection)
    else:
        attach(tx, said.files if said.attached.strip() in words else files_of(said), todo=item.list)


def _note_reply(tx: Tx, feedback: Feedback | None, said: Said, words: str) -> None:
    if feedback is not None:
        signal: Signal = "praised" if is_praise(words) else "revised" if is_objection(words) else "replied"
        note_feedback(tx, feedback, signal, said.person.name, words)


def _name_files(files: Sequence[Attachment]) -> str:
    return " ".join(f"(Attached: {file.name})" for file in files)


def _overhear(tx: Tx, said: Said, around: Surroundings) -> None:
    """Route a message that names no crow, in one of the flock's threads or in reply to one of its posts."""
    if around.list and _wake_by_number(tx, said, around, said.text, None):
        return
    if not said.mentions and (said.reply_to is None or around.quoted is not None):
        item, crow = _find_item_meant(tx, said, around), _find_crow_meant(tx, said, around)
        if item and around.nest and may_approve(tx, around.nest, tx.get(TodoList, item.list).requester, said.person):
            if meant := _item_or_stuck_task(tx, item):
                _wake_unless_asking(tx, said, meant)
                return
            crow = roster.first(tx, "assistant")
        if crow is not None and not is_courtesy(said.text):
            _ask(tx, said, crow, around, around.list)
            return
    if around.thread is not None:
        hear_person(tx, around.thread.id, said.person, f"{said.text} {_name_files(said.files)}".strip(), said.message)
        attach(tx, files_of(said), todo=around.thread.list, thread=around.thread.id)


def _item_or_stuck_task(tx: Tx, item: Item) -> Item | None:
    """The item that loose words are for. Where it has tasks under way, that is one that is stuck, or none."""
    tasks = [task for task in needed_by(tx, item) if task.list != item.list]
    stuck = (task for task in tasks if task.state in ("blocked", "failed") and task.block != "dependency")
    return next(stuck, None) if tasks else item


def _wake_unless_asking(tx: Tx, said: Said, item: Item) -> None:
    """Wake an item, unless it has an open card: a loose "yes" is neither an approval nor a reason to withdraw it."""
    approval = tx.first(Approval, "where item = ? and verdict = 'pending'", item.id)
    if approval is None:
        _wake(tx, said, item, f"{said.text} {_name_files(files_of(said))}".strip())
    else:
        tx.reply(f"To answer the card, say `approve {approval.code}`, or `reject {approval.code}` and what to change.")


def _find_item_meant(tx: Tx, said: Said, around: Surroundings) -> Item | None:
    if around.quoted is not None:
        return tx.first(Item, "where id = ?", around.quoted.item)
    if around.thread is None or around.thread.list is None or _TO_ANYONE.match(said.text):
        return None
    todo = tx.get(TodoList, around.thread.list)
    items = tx.all(Item, "where list = ? limit 2", todo.id)
    if len(items) > 1 and said.person.id == todo.requester.id:
        items = tx.all(
            Item,
            "where list = ? and thread = ? and block in ('question', 'escalated') limit 2",
            todo.id,
            around.thread.id,
        )
    return items[0] if len(items) == 1 and todo.state == "accepted" else None


def _find_crow_meant(tx: Tx, said: Said, around: Surroundings) -> Harness | None:
    if around.quoted is not None:
        return roster.named(tx, around.quoted.speaker, "assistant")
    if around.thread is None:
        return None
    if _TO_ANYONE.match(said.text):
        return roster.first(tx, "assistant")  # who passes it to one crow, rather than have three answer
    match tail(tx, around.thread.id, 2):
        case [*_, answered] if answered.text.endswith(ASKS_FOR_A_JOB) and not answered.person:
            return roster.find(tx, answered.speaker)
        case _ if around.thread.root is not None:
            return None
        case [asked, answered] if asked.person == said.person.id and not answered.person:
            return roster.find(tx, answered.speaker)  # they are still talking to that crow
    return None
