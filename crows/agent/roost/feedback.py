"""People's feedback on each result. It is measured after a delay, and a correction or praise becomes a lesson."""

from typing import Literal, Self, get_args

from crows.agent.roost.memory import Memory, forget, keep, reword
from crows.domain.items.item import Item
from crows.domain.nests.nest import find_nest, is_stopped
from crows.domain.nests.threads import find_post
from crows.engine.db import Stored
from crows.engine.rows import Brief
from crows.engine.tx import Db, Tx
from crows.events.people import Reacted
from crows.events.room import Distilled, Measured
from crows.events.text import Text
from crows.wording import short_date, shorten

Signal = Literal["silence", "replied", "liked", "approved", "praised", "disliked", "revised", "rejected"]
"""How people reacted to a result. One that stands later here outweighs an earlier one."""
BADLY = ("disliked", "revised", "rejected")
_TEACHES = ("praised", "revised", "rejected")
_QUOTED = 400


class Feedback(Stored):
    """What people made of one result."""

    table = "landings"

    nest: int
    list: int | None = None
    item: int | None = None
    post: int | None
    crow: str
    about: Text
    at: float = 0
    signal: Signal = "silence"
    by: str = ""
    words: Text = ""
    """What was said of it and is not yet a lesson."""
    measured: bool = False

    @classmethod
    def of(cls, item: Item, signal: Signal = "silence") -> Self:
        where = {"nest": item.nest, "list": item.list, "item": item.id, "post": item.post}
        return cls.model_validate(where | {"crow": item.owner, "about": shorten(item.title, 200), "signal": signal})


class Distil(Brief, kind="Distil"):
    memory: int
    landing: int
    words: Text


def await_feedback(tx: Tx, feedback: Feedback) -> Feedback:
    feedback.at = tx.now
    _wait(tx, tx.add(feedback))
    return feedback


def _wait(tx: Tx, feedback: Feedback) -> None:
    tx.set_deadline("landing", feedback.id, tx.now + tx.settings.roost.measure_minutes * 60)


def feedback_on(db: Db, item: Item) -> Feedback | None:
    return db.first(Feedback, "where item = ? order by id desc", item.id)


def note_feedback(tx: Tx, feedback: Feedback, signal: Signal, by: str, words: str = "") -> None:
    """Record a person's reaction to a result. It may come days later, and the result is then measured again."""
    strongest = max(feedback.signal, signal, key=get_args(Signal).index)
    if words and signal in _TEACHES and (signal in BADLY) == (strongest in BADLY):
        earlier = feedback.words if (feedback.signal in BADLY) == (signal in BADLY) else ""
        tx.update(feedback, by=by, words=f"{earlier}; {words}".removeprefix("; "))
    tx.update(feedback, signal=strongest)
    _wait(tx, feedback)


def hear_reaction(tx: Tx, event: Reacted) -> None:
    nest = find_nest(tx, event.place)
    post = find_post(tx, nest, event.message) if nest and not event.person.guest else None
    if post is not None and post.live is None and (feedback := tx.first(Feedback, "where post = ?", post.id)):
        note_feedback(tx, feedback, "liked" if event.yes else "disliked", event.person.name)


def measure(tx: Tx, subject: int) -> None:
    """Settle how a result landed, once its delay is over, and keep any correction or praise as a lesson."""
    feedback = tx.get(Feedback, subject)
    words = shorten(feedback.words, _QUOTED) if feedback.signal in _TEACHES else ""
    tx.update(feedback, measured=True, words="")
    tx.record(Measured(landing=feedback.id, signal=feedback.signal))
    if not words:
        return
    # In the person's own words first, so that the lesson is kept even if no model ever improves it.
    item, good = tx.first(Item, "where id = ?", feedback.item), feedback.signal == "praised"
    what = f"{'praise' if good else 'correction'} of {item.address if item else feedback.crow}"
    how = "liked the result" if good else "asked for a change"
    text = f'On "{shorten(feedback.about)}", {feedback.by} {how}: "{words}"'
    source = f"{feedback.by}'s {what}, {short_date(tx.now)}"
    lesson = Memory(
        nest=feedback.nest, kind="lesson", text=text, about=feedback.about, source=source, list=feedback.list
    )
    keep(tx, lesson)
    if not is_stopped(tx, feedback.nest):
        tx.queue(Distil(memory=lesson.id, landing=feedback.id, words=words), feedback.nest, rank=8)


def take_lesson(tx: Tx, event: Distilled) -> None:
    brief = tx.brief(event.job, Distil)
    raw = tx.first(Memory, "where id = ?", brief.memory)
    if raw is None or event.lesson == raw.text:
        return
    if not event.lesson:
        forget(tx, raw)
        return
    reword(tx, raw, f'{shorten(event.lesson, _QUOTED)} They said: "{brief.words}"')
