"""Run the commands that a crow gave for a person. They run as that person's own, with nothing more allowed."""

from crows.agent.roost.feedback import Feedback, feedback_on, note_feedback
from crows.chat.command import Call, CommandError
from crows.chat.errands import material_of
from crows.chat.talk.commanding import parse_spoken
from crows.chat.talk.errands import ErrandCall, ErrandKind
from crows.domain.items.item import Item
from crows.domain.nests.threads import Line, add_line
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.moves import GiveCommands, NoteFeedback
from crows.events.views import Note


def _run_commands(tx: Tx, call: ErrandCall, move: GiveCommands) -> None:
    told, files = [], material_of(tx, call, only_read=True)
    for parsed in filter(None, (parse_spoken(tx.features, text) for text in move.commands)):
        try:
            told.append(parsed.command.run(Call(tx, call.said, call.nest, parsed.rest, call.turn.about, files)))
        except CommandError as error:
            told.append(str(error))
    if text := "\n".join(dict.fromkeys(filter(None, told))):
        turn = call.turn
        add_line(tx, Line(thread=turn.thread, speaker=turn.crow, text=text, kind="ack", answers=turn.line))
        tx.post(PostRow(nest=call.nest.id, speaker=turn.crow, note=Note(text=text), thread=turn.thread, rank=0))


def _note_feedback(tx: Tx, call: ErrandCall, move: NoteFeedback) -> None:
    item = tx.first(Item, "where list = ? and number = ?", call.turn.about, move.item)
    item = item or tx.first(Item, "where id = ?", call.turn.item)
    unasked = "where item is null and post in (select id from posts where thread = ?) order by id desc"
    feedback = feedback_on(tx, item) if item else tx.first(Feedback, unasked, call.turn.thread)
    if feedback is not None:
        note_feedback(tx, feedback, "praised" if move.praise else "revised", call.said.person.name, call.said.text)


ERRANDS = [ErrandKind(GiveCommands, _run_commands), ErrandKind(NoteFeedback, _note_feedback)]
