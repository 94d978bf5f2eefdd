"""A person deletes their message. Whatever was being written in answer to it is dropped, and no prompt shows it."""

from crows.agent.tool_loop import halt_talk
from crows.chat.talk.debts import UNSETTLED, Debt, close_debt
from crows.chat.talk.turn import give_turn, owed_turn, unanswered
from crows.domain.nests.nest import find_nest
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line, find_thread
from crows.engine.tx import Tx
from crows.events.people import Retracted

DELETED = "(deleted)"


def hear_retraction(tx: Tx, event: Retracted) -> None:
    if (nest := find_nest(tx, event.place)) is None:
        return
    thread = find_thread(tx, nest, event.place.thread or event.message)
    here = "thread in (?, (select id from threads where nest = ? and message is null and root is null))"
    line = tx.first(
        Line, f"where {here} and message = ? and person != ''", thread and thread.id, nest.id, event.message
    )
    if line is None or line.text == DELETED:
        return
    tx.update(line, text=DELETED)
    for job, turn in unanswered(tx, line.thread):
        lines = [tx.get(Line, number) for number in (*turn.before, turn.line)]
        if turn.said and not turn.talk and line.id in (one.id for one in lines):
            tx.drop_jobs("id = ?", job.id)
            if left := [one.text for one in lines if one.text != DELETED]:
                said = turn.said.model_copy(update={"text": "\n".join(left)})
                give_turn(tx, turn.model_copy(update={"said": said}))
                return
    for debt in tx.all(
        Debt, f"where thread = ? and {UNSETTLED} and kind = 'answer' and request = ?", line.thread, line.id
    ):
        if talk := tx.first(Talk, "where id = ?", owed_turn(tx, debt).talk):
            halt_talk(tx, talk, "the question was deleted")
        tx.drop_jobs("thread = ? and json_extract(brief, '$.debt') = ?", line.thread, debt.id)
        close_debt(tx, debt, "cleared")
