"""How the flock speaks in a nest."""

from collections.abc import Sequence

from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.nest import ensure_nest, is_stopped
from crows.domain.nests.threads import Line, add_line, thread_for_answer
from crows.engine.rows import PostRow
from crows.engine.tx import Db, Tx
from crows.events.people import Gesture, Person, Said
from crows.events.views import Button, Note, Reply


def say(
    tx: Tx,
    nest: int,
    crow: str,
    note: Note,
    *,
    thread: int | None = None,
    list: int | None = None,
    item: int | None = None,
    ping: Person | None = None,
    rank: int = 1,
    line: Line | None = None,
) -> PostRow:
    """Post as a crow, and add it to the thread's lines, as `line` if given. A stopped nest holds it until resume."""
    if thread is not None:
        add_line(tx, line or Line(thread=thread, speaker=crow, text=note.text))
    post = PostRow(nest=nest, speaker=crow, note=note, thread=thread, list=list, item=item, ping=ping)
    post.rank, post.held = rank, is_stopped(tx, nest)
    return tx.post(post)


def announce(
    tx: Tx, nest: int, text: str, buttons: Sequence[Button] = (), thread: int | None = None, rank: int = 0
) -> None:
    """A notice from the assistant, which even a stopped nest gets."""
    note = Note(text=str(text), buttons=tuple(buttons), parts=text.parts if isinstance(text, Reply) else ())
    tx.post(PostRow(nest=nest, speaker=roster.first(tx, "assistant").name, note=note, thread=thread, rank=rank))


def answer(tx: Tx, gesture: Gesture, text: str) -> None:
    """Answer a command as it was given: in the thread for a message, where a post can arrive, and else privately."""
    if isinstance(gesture, Said) and not gesture.barred:
        nest = ensure_nest(tx, gesture.place, gesture.person)
        announce(tx, nest.id, text, thread=thread_for_answer(tx, nest, gesture).id)
    else:
        tx.reply(text)


def catchphrase(db: Db, crow: Harness, thread: int | None, occasion: int) -> str:
    """One of a crow's catchphrases that this thread has not heard yet, or none."""
    heard = "select 1 from lines join texts on texts.id = text where thread = ? and speaker = ? and instr(body, ?)"
    phrases = (crow.catchphrase(occasion + step) for step in range(len(crow.catchphrases)))
    return next((phrase for phrase in phrases if not db.rows(heard, thread, crow.name, phrase)), "")
