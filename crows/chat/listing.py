"""Whether a message to the assistant is plainly a list, and what a person is told of files that cannot be read."""

from collections.abc import Sequence

from crows.chat.grammar import strip_add
from crows.domain.nests.speech import answer
from crows.engine.tx import Db, Tx
from crows.events.people import Attachment, Gesture, Said
from crows.lists.handing import is_plain_handover, separate
from crows.lists.reading import looks_like_a_list
from crows.wording import shorten


def is_plainly_a_list(db: Db, words: str, said: Said) -> bool:
    if said.attached or said.files:
        return bool(strip_add(words)) or is_plain_handover(words, said.attached, said.files)
    return bool(strip_add(words) or looks_like_a_list(words, db.settings.limits))


def split_message(words: str, said: Said) -> tuple[str, list[Attachment]]:
    """A message's list, and the files that are material for it."""
    if said.attached or said.files:
        return separate(strip_add(words) or words, said.attached, said.files, typed_as_list=bool(strip_add(words)))
    return strip_add(words) or words, []


def tell_of_unreadable(tx: Tx, gesture: Gesture, files: Sequence[Attachment]) -> None:
    if lines := [f"I could not read {shorten(file.name)}. {file.fault}" for file in files if file.fault]:
        answer(tx, gesture, "\n".join(lines))
