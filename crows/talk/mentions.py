"""One mention gets one answer, from that crow, in that thread."""

from typing import Any

from crows.engine.rows import Brief, Job, PostRow
from crows.engine.tx import Tx
from crows.events.loop import InputSetAside, JobFailed
from crows.events.moves import Move, Say
from crows.events.people import Said
from crows.events.views import Note
from crows.events.work import Answered
from crows.flock import roster
from crows.flock.harness import Harness
from crows.items.item import ICONS, Item, TodoList, items_of, tally
from crows.models.forms import Form, field
from crows.murders.failures import BROKEN
from crows.nests.members import members
from crows.nests.nest import ensure_nest, is_stopped
from crows.nests.speech import announce, answer, say
from crows.nests.threads import Line, tail, thread_for_answer
from crows.spend.cap import tell_of_cap
from crows.tools.actions import tool_record
from crows.turns.claims import find_false_claim
from crows.turns.desk import Desk
from crows.turns.moves import required

_ITEMS_IN_A_PROMPT = 20


class AnswerTurn(Brief):
    crow: str
    line: int
    message: str
    quoted: int | None
    """The post that the person replied to."""
    about: int | None
    """The list that the conversation is most likely about."""


def ask_crow(tx: Tx, said: Said, crow: Harness, quoted: PostRow | None, about: int | None) -> None:
    nest = ensure_nest(tx, said.place, said.person)
    if is_stopped(tx, nest.id):
        tx.reply('The flock is stopped here, so nobody will answer. Say "resume" to go on.')
        return
    most = tx.settings.limits.item_chars
    if len(words := f"{said.text}\n\n{said.attached}".strip()) > most:
        answer(tx, said, f"That is {len(words):,} characters, and a crow reads {most:,} at once (limits.item_chars).")
        return
    thread = thread_for_answer(tx, nest, said)
    line = tx.add(Line(thread=thread.id, speaker=said.person.name, person=said.person.id, text=words or "Hello?"))
    tx.queue(
        AnswerTurn(
            crow=crow.name, line=line.id, message=said.message, quoted=quoted.id if quoted else None, about=about
        ),
        nest.id,
        rank=0,
    )


async def write_answer(desk: Desk, brief: AnswerTurn) -> Answered:
    db = desk.db
    crow, asked = roster.named(db, brief.crow, "assistant"), db.get(Line, brief.line)
    quoted = db.first(PostRow, "where id = ?", brief.quoted)
    items: list[Item] = items_of(db, brief.about) if brief.about else []
    ran = {action.tool for item in items[:_ITEMS_IN_A_PROMPT] for action in tool_record(db, item)}
    values: dict[str, object] = {
        "asked": asked,
        "lines": [line for line in tail(db, asked.thread, crow.context.thread_messages) if line.id != asked.id],
        "quoted": quoted if quoted and quoted.note else None,
        "todo": db.first(TodoList, "where id = ?", brief.about),
        "items": sorted(items, key=lambda item: list(ICONS).index(item.state))[:_ITEMS_IN_A_PROMPT],
        "total": len(items),
        "tally": tally(items),
        "flock": members(db, desk.job.nest),
    }

    def read(given: dict[str, Any]) -> Move:
        text = required(given, "text")
        if claim := find_false_claim(text, asked.text, ran):
            raise ValueError(f'it claims an action that never happened ("{claim[:80]}")')
        return Say(text=text)

    form = Form("say", "Answer in the thread.", {"text": field("string")}, read)
    return Answered(
        job=desk.job.id, move=await desk.ask("worker", crow, "talk/answer.j2", values, [form], prose="text")
    )


def post_answer(tx: Tx, event: Answered) -> None:
    job = tx.get(Job, event.job)
    brief = tx.brief(job, AnswerTurn)
    assert isinstance(event.move, Say)
    say(tx, job.nest, brief.crow, Note(text=event.move.text), thread=tx.get(Line, brief.line).thread, answer=True)


def apologise(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    if job.kind != AnswerTurn.__name__ or (event.cause == "cap" and tell_of_cap(tx, job.nest, event.reason)):
        return
    brief = tx.brief(job, AnswerTurn)
    announce(tx, job.nest, f"{brief.crow} could not answer. {event.reason}", thread=tx.get(Line, brief.line).thread)


def apologise_for_input(tx: Tx, event: InputSetAside) -> None:
    if event.job is not None:
        apologise(tx, JobFailed(job=event.job, cause="fault", reason=BROKEN))
