"""Slash commands and buttons whose words fit no command's pattern, and so need a model."""

import re

from crows.chat.command import CommandError
from crows.chat.grammar import ITEM, NUMBER, parse_targets
from crows.chat.surroundings import Surroundings
from crows.chat.talk.commanding import spoken
from crows.chat.talk.turn import ask_crow
from crows.chat.targets import find_item, find_list, newest_list
from crows.domain.flock import roster
from crows.domain.items.item import TodoList
from crows.domain.nests.nest import ensure_nest
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events.people import Commanded, Gesture, Pressed, Said


def hear_unparsed(tx: Tx, gesture: Gesture, text: str) -> bool:
    """Give such words to the assistant, if they name an item or say "remind me". False if they may be a new list."""
    words = "|".join(command.word for command in spoken(tx.features, has_list=True))
    named = rf"{ITEM}|(?<= ){NUMBER}(?=[,.] | to @)"
    found = re.match(rf"(?i)\s*(?:(?:(?:{words}) )?({named})\b|(?:{words}) (L{NUMBER})\b|(remind me\b))", text)
    is_plain = isinstance(gesture, Pressed) or (isinstance(gesture, Commanded) and gesture.picked)
    if not (found and (is_plain or "\n" not in text.strip())) and not (is_plain and re.match(rf"(?:{words}) ", text)):
        return False
    nest, around = ensure_nest(tx, gesture.place, gesture.person), Surroundings.of(tx, gesture)
    item, todo = None, around.list or newest_list(tx, nest)
    try:
        if found and found[1]:
            item = find_item(tx, nest, parse_targets(found[1])[0], around.list, even_finished=True)
            todo = item.list
        elif found and found[2]:
            todo = find_list(tx, nest, int(found[2][1:])).id
    except CommandError as error:
        if not is_plain and text.lstrip().startswith("#"):
            return False  # "#12 fix the login" can be a task
        tx.reply(str(error))
        return True
    place = gesture.place
    if todo and found and not found[3] and not nest.direct:
        thread = tx.first(Thread, "where id = ?", (item and item.thread) or tx.get(TodoList, todo).thread)
        place = place.model_copy(update={"thread": thread.message}) if thread else place
    mentions = getattr(gesture, "mentions", ())
    said = Said(
        key=gesture.key, place=place, person=gesture.person, message="", text=text, to_app=True, mentions=mentions
    )
    pica = roster.first(tx, "assistant")
    ask_crow(tx, said, pica, None, todo, item=item.id if item else None)
    if not tx.replies and not nest.direct:
        tx.reply(f"Got it. {pica.name} will answer {'in the thread' if place.thread else 'here'}.")
    return True
