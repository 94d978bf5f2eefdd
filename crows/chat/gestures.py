"""Gestures that are plainly for the flock: slash commands, lists, buttons and reactions."""

from crows.agent.approvals.approval import decide, find_by_card
from crows.chat.command import Call, Command, CommandError, NotPlain
from crows.chat.commands.help import describe_commands
from crows.chat.grammar import Parsed, parse_command, strip_add
from crows.chat.listing import tell_of_unreadable
from crows.chat.slips import explain_slip
from crows.chat.surroundings import Surroundings
from crows.chat.understanding import hear_unparsed
from crows.domain.nests.nest import ensure_nest, find_nest
from crows.domain.nests.speech import answer
from crows.domain.nests.threads import find_post
from crows.engine.tx import Tx
from crows.events.people import Commanded, Gesture, Handed, Pressed, Reacted
from crows.lists.intake import take_handed, take_list


def is_turned_away(tx: Tx, gesture: Gesture, command: Command | None = None) -> bool:
    """Whether this is a guest asking for more than a guest may. If so, they are told."""
    if refused := gesture.person.guest and not (command and command.for_guests):
        tx.reply("Guests can only say stop here.")
    return refused


def run_command(tx: Tx, gesture: Gesture, parsed: Parsed, nearby: int | None) -> bool:
    """Run a command. Typed, slashed or pressed, it takes this one path. False if it was none after all."""
    if is_turned_away(tx, gesture, parsed.command):
        return True
    try:
        text = parsed.command.run(
            Call(tx, gesture, ensure_nest(tx, gesture.place, gesture.person), parsed.rest, nearby)
        )
    except NotPlain:
        return False
    except CommandError as error:
        text = str(error)
    if text:
        answer(tx, gesture, text)
    return True


def hear_command(tx: Tx, event: Commanded) -> None:
    parsed = parse_command(tx.features, event.text.strip() or "help")
    if parsed and run_command(tx, event, parsed, Surroundings.of(tx, event).list):
        return
    if is_turned_away(tx, event) or hear_unparsed(tx, event, event.text):
        return
    if event.picked:
        tx.reply(f"`{event.text[:100]}` is not something that I understand.\n\n{describe_commands(tx)}")
    elif advice := explain_slip(tx, find_nest(tx, event.place), event.text):
        tx.reply(advice)
    else:
        take_list(tx, event, strip_add(event.text) or event.text)


def hear_list(tx: Tx, event: Handed) -> None:
    if not is_turned_away(tx, event):
        tell_of_unreadable(tx, event, event.files)
        take_handed(tx, event)


def hear_press(tx: Tx, event: Pressed) -> None:
    text = f"{event.action} {event.text}".strip()
    if (parsed := parse_command(tx.features, text)) and run_command(tx, event, parsed, None):
        return
    if not (is_turned_away(tx, event) or hear_unparsed(tx, event, text)):
        tx.reply("That button no longer does anything.")


def hear_reaction(tx: Tx, event: Reacted) -> None:
    nest = find_nest(tx, event.place)
    if nest is not None and (approval := find_by_card(tx, find_post(tx, nest, event.message))):
        decide(tx, approval, event.person, event.yes)
