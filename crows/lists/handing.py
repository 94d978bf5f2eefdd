"""Where words and files come together: which of them is the list, and which files are material for it."""

import re
from collections.abc import Sequence

from crows.events.people import Attachment
from crows.lists.reading import is_marked_list

_NAMES_A_LIST = re.compile(
    r"(?<!and )(?<!then )(?<!please )(?<!^)\blists?\b|^list\b(?! the| all| every)|"
    r"\b(to-?\s?dos?|tasks|items|backlog|export)\b",
    re.IGNORECASE,
)
_HANDS_OVER = re.compile(
    r"(\W|\b(please|pls|here|is|are|see|find|do|work|handle|take|on|through|can|could|you|go|it|these|this|the|my|our|"
    r"all|file|attached|thanks|for|today|hi|hey)\b)*+",
    re.IGNORECASE,
)
_USES_A_FILE = re.compile(
    r"\b(summari[sz]e|summary|translate|proofread|review|rewrite|edit|shorten|explain|compare|analy[sz]e|reply to)\b",
    re.IGNORECASE,
)
_POINTS = re.compile(r"\b(attach(ed|ments?)|enclosed|th(e|is) file)\b", re.IGNORECASE)


def separate(
    words: str, pasted: str, files: Sequence[Attachment], *, typed_as_list: bool
) -> tuple[str, list[Attachment]]:
    """Split a list from its material. Words that are no list only hand over, unless they say what to do with a file."""
    tasks = bool(words.strip()) and (typed_as_list or is_marked_list(words))
    if not tasks and _says_what_to_do(words, files):
        return "\n\n".join(filter(None, [words, pasted])), list(files)

    def is_material(file: Attachment) -> bool:
        pointed_at = _is_named(file, words) or _POINTS.search(words) or _USES_A_FILE.search(words)
        return file.material or bool(file.fault) or (tasks and bool(pointed_at))

    parts = [words if tasks else "", pasted, *(file.as_list or file.text for file in files if not is_material(file))]
    return "\n\n".join(filter(None, parts)), list(filter(is_material, files))


def is_plain_handover(words: str, pasted: str, files: Sequence[Attachment]) -> bool:
    """Whether code can tell the tasks in a message with files. If not, it is for the assistant to understand."""
    if is_marked_list(words):
        return True
    if not pasted and all(file.material or file.fault for file in files):
        return False
    return _only_hands_over(words, files) or _says_what_to_do(words, files)


def _says_what_to_do(words: str, files: Sequence[Attachment]) -> bool:
    asks = _USES_A_FILE.search(words) or _POINTS.search(words) or "?" in words
    return bool(files and (asks or any(_is_named(file, words) for file in files))) and not _only_hands_over(
        words, files
    )


def _is_named(file: Attachment, words: str) -> bool:
    return file.name.casefold() in words.casefold()


def _only_hands_over(words: str, files: Sequence[Attachment]) -> bool:
    for file in files:
        words = words.casefold().replace(file.name.casefold(), "")
    return bool(_NAMES_A_LIST.search(words) or _HANDS_OVER.fullmatch(words))
