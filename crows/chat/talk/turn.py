"""Give a crow a turn in a conversation. Nothing else makes a crow speak, so one speaks only after something new."""

from collections.abc import Callable
from typing import Literal

from crows.agent.tools.attachments import attach
from crows.chat.talk.budget import spend_exchange
from crows.chat.talk.debts import Debt, close_debt, open_debt
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import is_member
from crows.domain.nests.nest import ensure_nest, is_stopped
from crows.domain.nests.speech import answer
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import hear_person, thread_for_answer
from crows.engine.feature import Hook
from crows.engine.rows import Brief, Job, PostRow, Thread, of_kind
from crows.engine.tx import Db, Tx
from crows.events.moves import StartDebate, TakeList
from crows.events.people import Attachment, Person, Said
from crows.events.text import Text

Cue = Literal["asked", "relayed", "introduce", "mentioned", "nudged", "banter"]

_RANKS: dict[Cue, int] = {"asked": 0, "relayed": 0, "introduce": 0, "mentioned": 5, "nudged": 5, "banter": 9}
PASTED = "pasted.txt"
AMONG_CROWS = ("mentioned", "nudged", "banter")
"""The cues whose turns cost an exchange."""


class TalkTurn(Brief, kind="TalkTurn"):
    crow: str
    thread: int
    cue: Cue
    line: int | None = None
    """The message to respond to."""
    request: int | None = None
    """The person's message that all this goes back to."""
    debt: int | None = None
    said: Said | None = None
    """The person's message, if they asked just now, which is the only time that an errand may be run for them."""
    quoted: int | None = None
    """The post that the person replied to."""
    about: int | None = None
    """The list that the conversation is most likely about."""
    item: int | None = None
    """The item that the message points at: by its number, by the post that it answers, or as the only one."""
    overheard: bool = False
    """The message named no crow, so it may be for another person."""
    before: tuple[int, ...] = ()
    """The person's messages just before it, which had no answer yet and are part of the same thought."""
    errand: TakeList | StartDebate | None = None
    """What the message plainly asks for, so that once the thread has been read, no model is needed."""
    has_read: bool = False
    gap: Text = ""
    """What could not be read of the thread, and why."""
    talk: int | None = None
    """Set once the crow has called a tool for this answer."""
    last: bool = False


class HoldsFloor(Hook[Callable[[Db, int], bool]]):
    """Says whether a feature decides who speaks next in a thread."""


def sign(db: Db, job: Job, turn: TalkTurn) -> tuple[str, int, str | None] | None:
    """Where the crow is shown to be typing. A nudge is private, and banter is awaited by nobody."""
    message = turn.said.message if turn.said else None
    return None if turn.cue in ("nudged", "banter") else (turn.crow, turn.thread, message or None)


def give_turn(tx: Tx, turn: TalkTurn) -> bool:
    """Queue a turn. False if the nest is stopped, the crow is not in it, or the thread has no exchange left."""
    thread = tx.get(Thread, turn.thread)
    if is_stopped(tx, thread.nest) or not is_member(tx, thread.nest, turn.crow):
        return False
    if turn.cue in AMONG_CROWS and turn.talk is None and not spend_exchange(tx, thread.id, banter=turn.cue == "banter"):
        return False
    tx.queue(
        turn, thread.nest, list=thread.list if turn.cue == "banter" else None, thread=thread.id, rank=_RANKS[turn.cue]
    )
    return True


def owed_turn(tx: Tx, debt: Debt) -> TalkTurn:
    """The turn in which a crow was to give an answer that it owes, with the request and any calls so far."""
    clause = f"where thread = ? and {of_kind(TalkTurn)} and json_extract(brief, '$.debt') = ? order by id desc"
    job = tx.first(Job, clause, debt.thread, debt.id)
    unasked = TalkTurn(crow=debt.crow, thread=debt.thread, cue="relayed", line=debt.line, debt=debt.id)
    turn = tx.brief(job, TalkTurn) if job else unasked
    talk = tx.first(Talk, "where job = ?", job and job.id)
    return turn.model_copy(update={"talk": talk.id}) if talk else turn


def ask_crow(
    tx: Tx,
    said: Said,
    crow: Harness,
    quoted: PostRow | None,
    about: int | None,
    errand: TakeList | StartDebate | None = None,
    *,
    item: int | None = None,
    overheard: bool = False,
) -> None:
    """Have a crow answer a person. One mention gets one answer, from that crow, in that thread."""
    nest = ensure_nest(tx, said.place, said.person)
    if is_stopped(tx, nest.id):
        stopped = 'The flock is stopped here, so nobody will answer. Say "resume" to go on.'
        tx.reply("Nobody can answer that here." if nest.parked else stopped)
        return
    most = tx.settings.limits.item_chars
    if len(words := said.text.strip()) > most:
        answer(tx, said, f"That is {len(words):,} characters, and a crow reads {most:,} at once (limits.item_chars).")
        return
    thread = thread_for_answer(tx, nest, said).id
    line = hear_person(
        tx, thread, said.person, words or ("(See the file.)" if said.files or said.attached else "Hello?"), said.message
    )
    attach(tx, files_of(said), todo=tx.get(Thread, thread).list, thread=thread)
    turn = TalkTurn(crow=crow.name, thread=thread, cue="asked", line=line.id, request=line.id, said=said, errand=errand)
    pointing = {"quoted": quoted and quoted.id, "about": about, "item": item, "overheard": overheard}
    turn = _with_unanswered(tx, turn.model_copy(update=pointing), said)
    owes = Debt(thread=thread, kind="answer", crow=crow.name, line=line.id, request=line.id, quote=line.text)
    owes.suspected = turn.overheard
    give_turn(tx, turn.model_copy(update={"debt": open_debt(tx, owes).id}))


def unanswered(db: Db, thread: int, person: Person | None = None) -> list[tuple[Job, TalkTurn]]:
    """The turns under way in a thread that answer a person's message, or this person's."""
    turns = ((job, db.brief(job, TalkTurn)) for job in db.open_jobs(f"thread = ? and {of_kind(TalkTurn)}", thread))
    return [(job, turn) for job, turn in turns if turn.said and (person is None or turn.said.person.id == person.id)]


def _with_unanswered(tx: Tx, turn: TalkTurn, said: Said) -> TalkTurn:
    """Merge into a turn the person's last message, if the crow has not yet answered or acted on it."""
    for job, first in unanswered(tx, turn.thread, said.person):
        if first.crow != turn.crow or first.talk or first.errand or turn.errand or not (first.said and first.line):
            continue
        if turn.item and first.item not in (None, turn.item):  # each says which item it is for
            continue
        if len(text := f"{first.said.text}\n{said.text}") > tx.settings.limits.item_chars:
            continue
        tx.drop_jobs("id = ?", job.id)
        close_debt(tx, tx.get(Debt, first.debt), "cleared")
        whole = {"text": text, "attached": "\n\n".join(filter(None, [first.said.attached, said.attached]))}
        both = {"files": first.said.files + said.files, "mentions": first.said.mentions + said.mentions}
        return turn.model_copy(
            update={
                "said": said.model_copy(update=whole | both),
                "before": (*first.before, first.line),
                "quoted": turn.quoted or first.quoted,
                "item": turn.item or first.item,
                "overheard": turn.overheard and first.overheard,
            }
        )
    return turn


def files_of(said: Said) -> list[Attachment]:
    """A message's files. What was pasted or forwarded is one too, since it is material and not their own words."""
    pasted = Attachment(name=PASTED, text=said.attached, about="pasted or forwarded")
    return [*said.files, *[pasted] * bool(said.attached)]
