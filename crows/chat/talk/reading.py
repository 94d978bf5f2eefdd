"""Called into a thread or a reply, a crow first reads what it has not seen there."""

from collections.abc import Sequence

from crows.agent.context import JobContext
from crows.agent.tools.attachments import attach
from crows.agent.tools.chat import MOST_MESSAGES, fetch_files, reader_for
from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.nests.nest import Nest
from crows.domain.nests.threads import ReadBack
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.people import Said
from crows.events.room import ReadMessage, ThreadRead
from crows.port import Earlier, TryLater, Undeliverable
from crows.redaction import redact

_TRIES, _LONGEST_WAIT = 3, 10


def is_in_others_thread(db: Db, said: Said) -> bool:
    """Whether a message stands under something that the flock did not write, in a nest that may be read."""
    here = "platform = ? and channel = ?"
    own = f"select 1 from messages where nest = (select id from nests where {here}) and message = ?"
    where, under = (said.place.platform, said.place.channel), said.reply_to or said.place.thread
    return bool(
        under and not db.rows(own, *where, under) and db.value(f"select reads from nests where {here}", *where) != 0
    )


async def read_thread(ctx: JobContext, turn: TalkTurn) -> ThreadRead | None:
    """Read the thread from the platform. None where that adds nothing to what the crow knows."""
    said = turn.said
    if turn.has_read or said is None or not (said.place.thread or said.reply_to):
        return None
    try:
        messages = await _fetch(ctx, said)
    except (TryLater, Undeliverable) as error:
        return ThreadRead(job=ctx.job.id, messages=(), files=(), gap=f"The thread could not be read: {error}")
    heard = dict(ctx.db.rows("select message, id from lines where thread = ? and message is not null", turn.thread))
    known = {one.message: one.text for one in ctx.db.all(ReadBack, "where thread = ?", turn.thread)}
    new, line = list[ReadMessage](), turn.line or 0
    for one in reversed(messages):
        line, text = heard.get(one.message, line), redact(_with_files(one), ctx.secrets)
        if not (one.message in heard or known.get(one.message) == text or one.own):
            new.insert(0, ReadMessage(message=one.message, speaker=one.speaker, text=text, at=one.at, line=line))
    files = await fetch_files(ctx, [one for one in messages if one.message not in (*heard, *known)])
    gap = f"Only its opening and its last {MOST_MESSAGES} messages were read." * (len(messages) >= MOST_MESSAGES)
    if not ctx.db.get(Nest, ctx.job.nest).reads and _is_unheard(ctx.db, turn, said):
        gap = "An owner has turned reading off here, so you see only what was said to the flock."
    return ThreadRead(job=ctx.job.id, messages=new, files=files, gap=gap) if new or gap else None


def _is_unheard(db: Db, turn: TalkTurn, said: Said) -> bool:
    """Whether the message that this one stands under is neither the flock's own nor one that it was told."""
    told = "select 1 from lines where thread = ?1 and message = ?2 union select 1 from messages where message = ?2"
    return not db.rows(told, turn.thread, said.reply_to or said.place.thread)


async def _fetch(ctx: JobContext, said: Said, tries: int = _TRIES) -> Sequence[Earlier]:
    if (reader := reader_for(ctx)) is None:
        return ()
    try:
        thread = await reader.read_thread(said.place, MOST_MESSAGES) if said.place.thread else ()
        is_there = not said.reply_to or any(one.message == said.reply_to for one in thread)
        return [*(() if is_there else await reader.read_quoted(said.place, said.reply_to or "")), *thread]
    except TryLater as error:
        if tries == 1 or (error.after or 0) > _LONGEST_WAIT:
            raise
        await ctx.clock.sleep(error.after or 1)
        return await _fetch(ctx, said, tries - 1)


def _with_files(one: Earlier) -> str:
    return " ".join(filter(None, [one.text, *(f"(Attached: {file.name})" for file in one.files)]))


def keep_thread(tx: Tx, event: ThreadRead) -> None:
    turn = tx.brief(tx.get(Job, event.job), TalkTurn)
    for one in event.messages:
        if known := tx.first(ReadBack, "where thread = ? and message = ?", turn.thread, one.message):
            tx.update(known, text=one.text)
        else:
            tx.add(ReadBack(thread=turn.thread, **one.model_dump()))
    attach(tx, event.files, todo=None, thread=turn.thread)
    give_turn(tx, turn.model_copy(update={"has_read": True, "gap": event.gap}))
