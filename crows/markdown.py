"""Cut Markdown into pieces that each fit, at the gentlest place, with code fences closed and reopened."""

import re
from collections.abc import Callable

_FENCE = re.compile(r"^ {0,3}(`{3,20}(?=[^`\n]*$)|~{3,20})(.*)$", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#.-]{1,20}", re.ASCII)
_BREAKS = ("\n\n", "\n", ". ", " ")
_LONGEST_TRIED = 40_000


def fence(text: str) -> str:
    """A code block that nothing in the text can close."""
    ticks = "`" * max(3, *(len(run) + 1 for run in re.findall(r"`+", text)), 0)
    return f"{ticks}\n{text}\n{ticks}"


def split_markdown(text: str, fits: Callable[[str], bool]) -> list[str]:
    pieces: list[str] = []
    reopen = ""
    while text.strip():
        if fits(reopen + text):
            return [*pieces, reopen + text]
        cut = _find_cut(text, lambda head, reopen=reopen: fits(_close(reopen + head)[0]))  # type: ignore[misc]
        piece, reopen = _close(reopen + text[:cut])
        if piece.strip():
            pieces.append(piece)
        text = text[cut:]
    return pieces or [text]


def _find_cut(text: str, fits: Callable[[str], bool]) -> int:
    low, high = 1, min(len(text), _LONGEST_TRIED)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(text[:middle]) else (low, middle - 1)
    for mark in _BREAKS:
        at = text.rfind(mark, low // 2, low)
        if at > 0 and fits(text[: at + len(mark)]):
            return at + len(mark)
    return low


def _close(piece: str) -> tuple[str, str]:
    """The piece with any open fence closed, and the line that opens it again."""
    opener = language = ""
    for found in _FENCE.finditer(piece):
        marks, rest = found.groups()
        if not opener:
            opener, language = marks, rest.strip() if _LANGUAGE.fullmatch(rest.strip()) else ""
        elif marks.startswith(opener) and not rest.strip():
            opener = ""
    if not opener:
        return piece.rstrip("\n"), ""
    return f"{piece.removesuffix(chr(10))}\n{opener}", f"{opener}{language}\n"
