"""Watching's rules: gather what people say, have it read after a pause, and post the best draft, if any."""

from crows.agent.roost.feedback import Feedback, await_feedback
from crows.agent.roost.memory import describe_recalled
from crows.agent.tools.links import cite
from crows.agent.turn import best
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest, find_nest, is_stopped
from crows.domain.nests.speech import say
from crows.domain.nests.threads import Line, hear_person, thread_for_answer
from crows.engine.db import Stored
from crows.engine.rows import Brief, Job, of_kind
from crows.engine.tx import Tx
from crows.events.loop import Outcome
from crows.events.people import Retracted, Said
from crows.events.room import Draft
from crows.events.views import Note
from crows.wording import shorten

_MOST_KEPT = 12


class Overheard(Stored):
    table = "overheard"
    json_columns = ("said",)

    nest: int
    said: Said


class ReadAlong(Brief, kind="ReadAlong"):
    overheard: tuple[Overheard, ...]


class Watched(Outcome, type="watched"):
    """A nest's new messages were read, and a crow may have drafted replies to one."""

    overheard: int | None = None
    crow: str = ""
    drafts: tuple[Draft, ...] = ()
    recalled: tuple[int, ...] = ()


def _is_listening(tx: Tx, nest: Nest) -> bool:
    rested = tx.now >= nest.spoke_up_at + tx.settings.watching.pause_minutes * 60
    return nest.watching and rested and not is_stopped(tx, nest.id)


def listen(tx: Tx, nest: Nest, said: Said) -> None:
    """Keep a message to be read after a pause, so that people get the first chance to answer each other."""
    if said.person.guest or not said.text.strip() or not _is_listening(tx, nest):
        return
    tx.add(Overheard(nest=nest.id, said=said))
    if tx.value("select count(*) from overheard where nest = ?", nest.id) <= _MOST_KEPT:  # or it might never be read
        tx.set_deadline("watch", nest.id, tx.now + tx.settings.watching.wait_seconds)


def queue_reading(tx: Tx, subject: int) -> None:
    nest = tx.get(Nest, subject)
    heard = tx.all(Overheard, "where nest = ? order by id desc limit ?", nest.id, _MOST_KEPT)[::-1]
    tx.execute("delete from overheard where nest = ?", nest.id)
    if heard and _is_listening(tx, nest) and not tx.open_jobs(f"nest = ? and {of_kind(ReadAlong)}", nest.id):
        tx.queue(ReadAlong(overheard=heard), nest.id, rank=8)


def drop_deleted(tx: Tx, event: Retracted) -> None:
    """Drop a message that its writer has deleted, and any reply to it that is being written."""
    if (nest := find_nest(tx, event.place)) is None:
        return
    tx.execute("delete from overheard where nest = ? and json_extract(said, '$.message') = ?", nest.id, event.message)
    for job in tx.open_jobs(f"nest = ? and {of_kind(ReadAlong)}", nest.id):
        heard = tx.brief(job, ReadAlong).overheard
        if len(left := [one for one in heard if one.said.message != event.message]) < len(heard):
            tx.drop_jobs("id = ?", job.id)
            if left:
                tx.queue(ReadAlong(overheard=left), nest.id, rank=job.rank)


def speak_up(tx: Tx, event: Watched) -> None:
    job = tx.get(Job, event.job)
    nest, draft = tx.get(Nest, job.nest), best(event.drafts)
    if draft is None or not _is_listening(tx, nest) or event.crow not in (crow.name for crow in members(tx, nest.id)):
        return
    [said] = [heard.said for heard in tx.brief(job, ReadAlong).overheard if heard.id == event.overheard]
    thread = thread_for_answer(tx, nest, said).id
    asked = hear_person(tx, thread, said.person, said.text)
    footer = " · ".join(
        filter(None, ["Unasked, since this nest is watched", describe_recalled(tx, nest.id, event.recalled)])
    )
    line = Line(thread=thread, speaker=event.crow, text=draft.text, kind="talk", answers=asked.id)
    post = say(tx, nest.id, event.crow, Note(text=cite(draft.text), footer=footer), thread=thread, rank=2, line=line)
    tx.update(nest, spoke_up_at=tx.now)
    await_feedback(tx, Feedback(nest=nest.id, post=post.id, crow=event.crow, about=shorten(said.text, 200)))
