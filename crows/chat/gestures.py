"""Gestures that are plainly for the flock: slash commands, lists, buttons and reactions."""

from rapidfuzz.distance import OSA

from crows.agent.approvals.approval import decide, find_by_card
from crows.chat.commands.items import run_command
from crows.chat.commands.status import HELP
from crows.chat.grammar import COMMANDS, Command, parse_command, strip_add
from crows.chat.surroundings import Surroundings
from crows.domain.nests.nest import find_nest
from crows.domain.nests.threads import find_post
from crows.engine.tx import Tx
from crows.events.people import Commanded, Gesture, Handed, Pressed, Reacted
from crows.lists.handing import separate
from crows.lists.intake import take_list


def is_turned_away(tx: Tx, gesture: Gesture, command: Command | None = None) -> bool:
    """A guest may stop the flock. An answer to a card goes on to the one gate for those."""
    if gesture.person.guest and (command is None or command.word not in ("stop", "approve", "reject")):
        tx.reply("Guests can only say stop here.")
        return True
    return False


def hear_command(tx: Tx, event: Commanded) -> None:
    command = parse_command(event.text.strip() or "help")
    if is_turned_away(tx, event, command):
        return
    word = event.text.strip().lower()
    near = [known for known in COMMANDS if OSA.distance(word[:20], known) == 1 and word.isalpha() and known != "x"]
    if command is not None:
        run_command(tx, event, command, Surroundings.of(tx, event).list)
    elif event.picked:
        tx.reply(f"`{event.text[:100]}` is not something that I understand.\n\n{HELP}")
    elif near:
        tx.reply(f'Did you mean `{near[0]}`? For a list of that one word, write "- {word}".')
    else:
        take_list(tx, event, strip_add(event.text) or event.text)


def hear_list(tx: Tx, event: Handed) -> None:
    if not is_turned_away(tx, event):
        text, material = separate(event.text, "", event.files, typed_as_list=True)
        take_list(tx, event, text, event.confirmed, material)


def hear_press(tx: Tx, event: Pressed) -> None:
    command = parse_command(event.action)
    if command is None:
        tx.reply("That button no longer does anything.")
    elif not is_turned_away(tx, event, command):
        run_command(tx, event, command, None)


def hear_reaction(tx: Tx, event: Reacted) -> None:
    nest = find_nest(tx, event.place)
    if nest is not None and (approval := find_by_card(tx, find_post(tx, nest, event.message))):
        decide(tx, approval, event.person, event.yes)
