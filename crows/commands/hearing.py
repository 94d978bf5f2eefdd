"""Decide what a gesture is: a command, a list, an answer about an item, a word to a crow, or none of ours."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from crows.approvals.approval import Approval, decide, find_by_card
from crows.commands.call import Miss
from crows.commands.grammar import COMMANDS, Command, parse_command, parse_item_reply, strip_add
from crows.commands.overview import describe_flock
from crows.commands.table import run_command
from crows.commands.targets import find_item, newest_list
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db, Tx
from crows.events.people import Commanded, Gesture, Handed, Pressed, Reacted, Said
from crows.flock import roster
from crows.flock.harness import Harness
from crows.items.item import Item, TodoList
from crows.lists.intake import take_list
from crows.lists.reading import is_marked_list, looks_like_a_list
from crows.murders.waking import wake
from crows.nests.members import members
from crows.nests.nest import Nest, find_nest, may_approve
from crows.nests.speech import answer
from crows.nests.threads import Line, find_post, find_thread, tail
from crows.talk.address import Address, find_address
from crows.talk.mentions import ask_crow

_PLEASANTRY = re.compile(
    r"(?:\W|:\w+:|\b(?:thanks?|thank you|thx|ty|cheers|great|nice|good|perfect|lovely|awesome|ok|okay|lgtm|looks|"
    r"work|job|well done|so much|a lot|love it|very|all|crows)\b)*+",
    re.IGNORECASE,
)


def _is_turned_away(tx: Tx, gesture: Gesture, command: Command | None = None) -> bool:
    """A guest may stop the flock. An answer to a card goes on to the one gate for those."""
    if gesture.person.guest and (command is None or command.word not in ("stop", "approve", "reject")):
        tx.reply("Guests can only say stop here.")
        return True
    return False


def hear_command(tx: Tx, event: Commanded) -> None:
    command = parse_command(event.text.strip() or "help")
    if _is_turned_away(tx, event, command):
        return
    word = event.text.strip().lower()
    near = [known for known in COMMANDS if OSA.distance(word[:20], known) == 1 and word.isalpha()]
    if command is not None:
        run_command(tx, event, command, _Setting.of(tx, event).list)
    elif near:
        tx.reply(f'Did you mean `{near[0]}`? For a list of that one word, write "- {word}".')
    else:
        take_list(tx, event, strip_add(event.text) or event.text)


def hear_list(tx: Tx, event: Handed) -> None:
    if not _is_turned_away(tx, event):
        take_list(tx, event, event.text, event.confirmed)


def hear_press(tx: Tx, event: Pressed) -> None:
    command = parse_command(event.action)
    if command is None:
        tx.reply("That button no longer does anything.")
    elif not _is_turned_away(tx, event, command):
        run_command(tx, event, command, None)


def hear_reaction(tx: Tx, event: Reacted) -> None:
    nest = find_nest(tx, event.place)
    if nest is not None and (approval := find_by_card(tx, find_post(tx, nest, event.message))):
        decide(tx, approval, event.person, event.yes)


@dataclass(frozen=True)
class _Setting:
    """Where a message stands among the flock's."""

    nest: Nest | None = None
    thread: Thread | None = None
    quoted: PostRow | None = None
    list: int | None = None

    @classmethod
    def of(cls, tx: Db, gesture: Gesture) -> "_Setting":
        nest = find_nest(tx, gesture.place)
        if nest is None:
            return cls()
        thread, root = find_thread(tx, nest, gesture.place.thread), find_post(tx, nest, gesture.place.thread)
        quoted = find_post(tx, nest, gesture.reply_to) if isinstance(gesture, Said) else None
        if quoted is None and thread is None:
            quoted = root  # opening a thread under a post is how Slack replies to it
        return cls(
            nest, thread, quoted, next((near.list for near in (quoted, thread, root) if near and near.list), None)
        )

    @property
    def among_crows(self) -> bool:
        return self.thread is not None or self.quoted is not None


def calls_on_flock(db: Db, said: Said) -> bool:
    setting = _Setting.of(db, said)
    named = find_address(said, roster.flock(db), setting.among_crows) is not None
    about_an_item = setting.list is not None and parse_item_reply(f"{said.text} …") is not None
    return not said.person.guest and (said.to_app or said.place.direct or named or about_an_item)


def hear_message(tx: Tx, said: Said) -> None:
    setting = _Setting.of(tx, said)
    address = find_address(said, roster.flock(tx), setting.among_crows)
    to_flock = address is not None or said.to_app or said.place.direct
    words = address.words if address else said.text
    command = None if said.attached else parse_command(words)

    if command and (to_flock or setting.among_crows or (setting.nest and command.word in ("approve", "reject"))):
        if not _is_turned_away(tx, said, command):
            run_command(tx, said, command, setting.list)
    elif to_flock and (said.text.strip() or said.attached or said.to_app):
        if not _is_turned_away(tx, said):
            _hear_addressed(tx, said, setting, address, words)
    elif setting.among_crows and said.text.strip() and not said.person.guest:
        _overhear(tx, said, setting)


def _hear_addressed(tx: Tx, said: Said, setting: _Setting, address: Address | None, words: str) -> None:
    if address is not None and address.crow is None:
        answer(tx, said, f"No crow is called {address.name}. {describe_flock(tx)}")
        return
    pica = roster.first(tx, "assistant")
    crow = address.crow if address and address.crow else pica
    newest = newest_list(tx, setting.nest)
    if newest and _wake_by_number(tx, said, setting, words, None if crow is pica else crow):
        return
    if setting.nest is not None and crow not in members(tx, setting.nest.id):
        answer(tx, said, f"{crow.name} is not in this nest. `nest add {crow.name}` changes that.")
    elif crow is pica and said.attached:
        take_list(tx, said, f"{words}\n\n{said.attached}" if is_marked_list(words) else said.attached)
    elif crow is pica and (strip_add(words) or looks_like_a_list(words, tx.settings.limits)):
        take_list(tx, said, strip_add(words) or words)
    elif address is None and not said.to_app and setting.quoted is not None:
        _overhear(tx, said, setting)  # in a DM, a reply is for the post that it quotes
    else:
        ask_crow(tx, said, crow, setting.quoted, setting.list or (newest if crow.role != "worker" else None))


def _wake_by_number(tx: Tx, said: Said, setting: _Setting, words: str, crow: Harness | None) -> bool:
    reply = parse_item_reply(f"{words}\n\n{said.attached}")
    if reply is None or setting.nest is None:
        return False
    try:
        item = find_item(tx, setting.nest, reply[0], setting.list, even_finished=True)
    except Miss as miss:
        answer(tx, said, str(miss))
        return True
    if crow is not None and crow.name != item.owner:
        return False  # another crow is being asked about it
    _wake(tx, said, item, reply[1])
    return True


def _wake(tx: Tx, said: Said, item: Item, words: str) -> None:
    if item.block != "question" and _PLEASANTRY.fullmatch(words):
        return
    if objection := wake(tx, item, said.person, words):
        answer(tx, said, objection)


def _overhear(tx: Tx, said: Said, setting: _Setting) -> None:
    """A message that names no crow, in one of the flock's threads or in reply to one of its posts."""
    if setting.list and _wake_by_number(tx, said, setting, said.text, None):
        return
    if not said.mentions and (said.reply_to is None or setting.quoted is not None):
        item = _find_item_meant(tx, said, setting)
        if (
            item is not None
            and setting.nest
            and may_approve(tx, setting.nest, tx.get(TodoList, item.list).requester, said.person)
        ):
            _wake_unless_asking(tx, said, item)
            return
        crow = _find_crow_meant(tx, said, setting)
        if crow is not None and not _PLEASANTRY.fullmatch(said.text):
            ask_crow(tx, said, crow, setting.quoted, setting.list)
            return
    if setting.thread is not None:
        tx.add(Line(thread=setting.thread.id, speaker=said.person.name, person=said.person.id, text=said.text))


def _wake_unless_asking(tx: Tx, said: Said, item: Item) -> None:
    """A loose "yes" beside an open card is neither an approval nor a reason to withdraw it."""
    approval = tx.first(Approval, "where item = ? and verdict = 'pending'", item.id)
    if approval is None:
        _wake(tx, said, item, said.text)
    else:
        tx.reply(f"To answer the card, say `approve {approval.code}`, or `reject {approval.code}` and what to change.")


def _find_item_meant(tx: Tx, said: Said, setting: _Setting) -> Item | None:
    if setting.quoted is not None:
        return tx.first(Item, "where id = ?", setting.quoted.item)
    if setting.thread is None or setting.thread.list is None:
        return None
    todo = tx.get(TodoList, setting.thread.list)
    items = tx.all(Item, "where list = ? limit 2", todo.id)
    if len(items) > 1 and said.person.id == todo.requester.id:
        items = tx.all(Item, "where list = ? and thread = ? and block = 'question' limit 2", todo.id, setting.thread.id)
    return items[0] if len(items) == 1 and todo.state == "accepted" else None


def _find_crow_meant(tx: Tx, said: Said, setting: _Setting) -> Harness | None:
    if setting.quoted is not None:
        return roster.named(tx, setting.quoted.speaker, "assistant")
    if setting.thread is None or setting.thread.root is not None:
        return None
    match tail(tx, setting.thread.id, 2):
        case [asked, answered] if asked.person == said.person.id and not answered.person:
            return roster.find(tx, answered.speaker)  # they are still talking to that crow
    return None
