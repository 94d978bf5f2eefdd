"""Keep the cases' private text out of a harness, which every nest's prompts hold."""

import re
from collections import Counter
from collections.abc import Iterable

from crows.domain.flock.harness import Harness
from crows.features.tuning.cases import Case

_RUN = 5
_LONGEST_MARK = 16
_COMMON_WISH = 3
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ADDRESS = re.compile(r"(?<!\S)\S+@\S+\w|https?://\S+\w|\d(?:[ ,.:/-]?\d){3,}")
_FIGURE = re.compile(r"\d[\d,.:/-]+\d|\b(?=\w*\d)(?=\w*[^\W\d])\w{4,}")
_FOLDER = re.compile(r"^attached/\d+-|^.*/")
# Words that open tasks, results and rules alike, and so have a capital without being names.
_OPENERS = """a add after all also always an and answer any are as ask at avoid be before begin but by check choose
    compare cut dear describe do does don draft drop each end ensure every explain find finish focus follow for from
    get give hello here hi how i if in include is it its just keep kind lead leave less let limit list make mention more
    must never no not note of offer omit on one only open or our plan please prefer prepare provide put remember remove
    reply respond return say send set short should show skip so start state stay stick stop summarise summarize take
    tell thank thanks that the their then there these they this to too try under unless use we what when where which
    who why with without write you your"""


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return {" ".join(_words(found)) for found in pattern.findall(text)}


def _capitalised(text: str) -> set[str]:
    return {word.casefold() for word in _WORD.findall(text) if word[0].isupper() and len(word) > 1}


def _names(text: str) -> set[str]:
    """The likely names in a text: words with a capital where no sentence starts."""
    return _capitalised(re.sub(r"(^|[.!?:;\n])[\W_]*[^\W_]+", r"\1", text))


def _marks(text: str) -> set[str]:
    """What could identify a text: its names and figures, and every run of a few words."""
    words = _words(text)
    runs = {" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}
    return runs | _names(text) | _found(_FIGURE, text)


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


class Privacy:
    def __init__(self, cases: list[Case], live: Harness) -> None:
        texts = [text for case in cases for text in (case.task, case.notes, case.context, case.accepted)]
        texts += [file.text for case in cases for file in case.files]
        texts += [action.output for case in cases for action in case.record]
        corrections = ["\n".join(case.corrections) for case in cases]
        # What people ask for again and again is the very thing to learn, unless a task or a result holds it too.
        wishes = Counter(mark for text in corrections for mark in _marks(text) | _capitalised(text))
        rare = {mark for mark, times in wishes.items() if times < _COMMON_WISH}
        private = _union(map(_marks, texts)) | rare & _union(map(_marks, corrections))
        private |= _union(_found(_ADDRESS, text) for text in (*texts, *corrections))
        paths = [file.name for case in cases for file in case.files]
        paths += [file.path for case in cases for action in case.record for file in action.files]
        private |= {" ".join(_words(_FOLDER.sub("", path))) for path in paths if "." in path}
        # A word that is also written small is no name, but a heading or a title.
        spoken = re.sub(r"(?<!\S)\S*[@/]\S*", "", " ".join([*corrections, *(f"{c.task} {c.accepted}" for c in cases)]))
        ordinary = {word for word in _WORD.findall(spoken) if word.isalpha() and word.islower()} | set(_words(_OPENERS))
        known = f" {' '.join(_words(live.model_dump_json()))} "
        self._private = {mark for mark in private - ordinary if f" {mark} " not in known}
        # One that opens a sentence may be a name or not. It counts only where the variant gives it a capital too.
        opening = _union(map(_capitalised, texts)) | rare & _union(map(_capitalised, corrections))
        self._maybe_names = {word for word in opening - ordinary if f" {word} " not in known}

    def check(self, text: str) -> None:
        words = _words(text)
        for size in range(1, _LONGEST_MARK):
            for start in range(len(words) - size + 1):
                if (mark := " ".join(words[start : start + size])) in self._private:
                    raise Leak(mark)
        for name in sorted(_capitalised(text) & self._maybe_names):
            raise Leak(name)


class Leak(ValueError):
    def __init__(self, mark: str) -> None:
        super().__init__(f'it repeats "{mark}" from a case; say it in general words')
