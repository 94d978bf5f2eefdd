"""Keep the cases' private text out of a harness, which every nest's prompts hold."""

import re
from collections import Counter

from crows.flock.harness import Harness
from crows.tuning.cases import Case

_RUN = 5
_COMMON_WISH = 3
_DETAIL = re.compile(
    r"\S+@\S+\w|https?://\S+\w|\d[\d,.:/-]+\d|(?<=[^\W_][ ,] )[A-Z][\w-]+|(?<=[^\W_] )[A-Z][\w-]+|\b[A-Z]{3,}\b"
)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _marks(text: str) -> set[str]:
    """Names, addresses and figures, and every run of a few words."""
    words = _words(text)
    runs = {" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}
    return runs | {" ".join(_words(detail)) for detail in _DETAIL.findall(text)}


class Privacy:
    def __init__(self, cases: list[Case], live: Harness) -> None:
        private: set[str] = set()
        for case in cases:
            texts = [case.task, case.notes, case.context, case.accepted, *(file.text for file in case.files)]
            private = private.union(*map(_marks, [*texts, *(action.output for action in case.record)]))
        # What people ask for again and again is the very thing to learn, unless a task or a result holds it too.
        wishes = Counter(mark for case in cases for mark in _marks("\n".join(case.corrections)))
        private |= {mark for mark, times in wishes.items() if times < _COMMON_WISH}
        # A word that is also written small is no name, but a heading or a title.
        ordinary = {
            word
            for case in cases
            for word in re.findall(
                r"\b[a-z]+\b", re.sub(r"\S*[@/]\S*", "", f"{case.task} {case.accepted} {' '.join(case.corrections)}")
            )
        }
        known = f" {' '.join(_words(live.model_dump_json()))} "
        self._private = {mark for mark in private - ordinary if f" {mark} " not in known}

    def check(self, text: str) -> None:
        words = _words(text)
        for size in range(1, 2 * _RUN):
            for start in range(len(words) - size + 1):
                if (mark := " ".join(words[start : start + size])) in self._private:
                    raise Leak(mark)


class Leak(ValueError):
    def __init__(self, mark: str) -> None:
        super().__init__(f'it repeats "{mark}" from a case; say it in general words')
