"""Whether a message to the assistant is plainly a list, and what a person is told of files that cannot be read."""

from collections.abc import Sequence

from crows.chat.grammar import strip_add
from crows.chat.talk.turn import files_of
from crows.domain.nests.speech import answer
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.people import Attachment, Gesture, Said
from crows.lists.handing import read_if_sure, separate
from crows.lists.reading import is_marked_list, looks_like_a_list
from crows.wording import shorten


def is_plainly_a_list(db: Db, words: str, said: Said) -> bool:
    """Whether structure alone tells the tasks. Any other words beside a file or cells are for a model to understand."""
    limits = db.settings.limits
    if strip_add(words) or is_marked_list(words):
        return True
    if words.strip() and not looks_like_a_list(words, limits):
        return False
    if len(words) > limits.item_chars:  # more than a crow reads in conversation
        return True
    text, _ = split_message(words, said)
    try:
        reading = read_if_sure(text, limits) if text else None
    except CrowsError:  # a list that taking it will refuse, with the reason
        return True
    return reading is not None and not (words.strip() and reading.context)


def split_message(words: str, said: Said) -> tuple[str, list[Attachment]]:
    """The list in a message that plainly is one, and the files that are material for it."""
    added = strip_add(words)
    return separate(words if added is None else added, files_of(said))


def tell_of_unreadable(tx: Tx, gesture: Gesture, files: Sequence[Attachment]) -> None:
    if lines := [f"I could not read {shorten(file.name)}. {file.fault}" for file in files if file.fault]:
        answer(tx, gesture, "\n".join(lines))
