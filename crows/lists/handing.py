"""Tell from their structure alone which of a person's words and files are the list, and which its material."""

import re
from collections.abc import Sequence

from crows.documents.document import WEB_PAGE, Document
from crows.events.people import Attachment
from crows.lists.reading import Entry, Reading, Unsure, read_list
from crows.lists.reading.bounds import check_items
from crows.settings import Limits

_OPEN_BOX = re.compile(r"^[ \t]*+(?:[-*+•] )?(?:\[ \]|☐)", re.MULTILINE)


def read_if_sure(text: str, limits: Limits) -> Reading | None:
    """Read a text that is plainly a list, or give None. A list that cannot be taken raises `CrowsError`."""
    try:
        reading = read_list(text, limits)
    except Unsure:
        return None
    return reading if reading.sure else None


def read_request(words: str, limits: Limits) -> Reading:
    """Read words that are known to be the person's own request: the items that they plainly list, or else one task."""
    return read_if_sure(words, limits) or as_one_task(words, limits)


def as_one_task(words: str, limits: Limits) -> Reading:
    title, _, notes = words.strip().partition("\n")
    check_items([entry := Entry(title.strip(), notes.strip("\n"))], limits)
    return Reading((entry,))


def as_file(text: str) -> Attachment:
    """Wrap typed or pasted text as a file, to pick tasks from. It stays as their material."""
    return Attachment(name="handed-over.txt", text=text, about="the text that the tasks were picked from")


def is_document(file: Attachment | Document) -> bool:
    """Whether only a model can find tasks in it. A list is sometimes saved as a web page, so that is none."""
    return file.kind in ("document", "picture") and file.about != WEB_PAGE


def may_hold_tasks(file: Attachment) -> bool:
    """Whether a file may be the list. Documents may: they are marked as material only to keep the list reader off."""
    return not file.fault and (is_document(file) or not file.material)


def is_for_reader(file: Attachment) -> bool:
    return may_hold_tasks(file) and not is_document(file)


def as_list(files: Sequence[Attachment]) -> str:
    """All that the list reader gets of these files."""
    return "\n\n".join(file.as_list or file.text for file in files if is_for_reader(file))


def separate(tasks: str, files: Sequence[Attachment]) -> tuple[str, list[Attachment]]:
    """Split a list from its material. Beside typed tasks, only a checklist that they do not name is more list."""

    def is_list(file: Attachment) -> bool:
        named = file.name.casefold() in tasks.casefold()
        return is_for_reader(file) and (not tasks.strip() or (not named and bool(_OPEN_BOX.search(file.text))))

    text = "\n\n".join(filter(str.strip, [tasks, as_list([*filter(is_list, files)])]))
    return text, [file for file in files if not is_list(file)]
