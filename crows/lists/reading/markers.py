"""Splits one line into its bullet or number, its state and its text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

GLYPHS = "•●‣⁃∙■◆◇❖➤➢►▸\uf0b7"
OPEN_BOXES = "☐□◻⬜🔲"
TICKS = "☑☒✅✔✓"


class Style(Enum):
    BULLET = auto()
    SUB_BULLET = auto()  # what word processors, wikis and Slack put on the lower levels
    NUMBER = auto()
    SUB_NUMBER = auto()  # 2.1
    BRACKETED = auto()  # (1)
    LETTER = auto()
    CAPITAL = auto()
    IDEOGRAPH = auto()


@dataclass(frozen=True, slots=True)
class Marker:
    text: str
    style: Style | None = None
    label: str = ""
    done: bool | None = None
    """None where the line does not say."""


_STYLES = {
    Style.BULLET: rf"(?:[-=]?>|[-*+–—·»])(?=\s|$)|[-*](?=\[[ xX]?\])|[-–](?=[^\W\d_]{{2}})|\*(?=[^\W\d_][^*]*+$)"
    rf"|[{GLYPHS}→・]",
    Style.SUB_BULLET: r"[◦○▪▫\uf0a7]|[o§](?=\t| {2})|(?:--|\*{2,9})(?= )",
    # "1.5 kg", "10:30" and "2024. review" are content.
    Style.NUMBER: r"(?!(?:19|20)\d\d)\d{1,4}(?:[.)](?=\s|$|[^\W\d_]{2})|\.\)|[、．）](?!\d)|\ufe0f?\u20e3)"
    r"|\d{1,2}(?::| [-–])(?= \D)|[①-⑳🔟]",
    Style.BRACKETED: r"\(\d{1,3}\)(?= \D)|（\d{1,3}）|[(（][一二三四五六七八九十]{1,3}[)）]",
    Style.LETTER: r"\(?(?:[a-z]|[ivx]{2,4})\)(?=\s)|(?:[a-z]|[ivx]{2,4})\.(?=\s)",
    Style.CAPITAL: r"(?:[A-Z]|[IVX]{2,4})[.)](?=\s)",
    Style.IDEOGRAPH: r"[一二三四五六七八九十]{1,3}[、．.]",
}
_MARKER = re.compile("(?:" + "|".join(f"(?P<{s.name}>{p})" for s, p in _STYLES.items()) + r")[\ufe0e\ufe0f]?\s*+")
_BOX = re.compile(
    rf"(?:(?P<done>\[ ?[xX✓✔] ?\](?!\()|\([xX]\)(?=\s))|\[(?: {{0,2}}|[-/>~!?_])\](?!\()|\( \)|[{OPEN_BOXES}]"
    r"|:white_(?:large_|medium_)?square:)[\ufe0e\ufe0f]?\s*+"
)
_TICK_CODES = ":(?:white_check_mark|heavy_check_mark|ballot_box_with_check):"
_KEYWORD = re.compile(
    rf"(?P<done>(?:[{TICKS}]|{_TICK_CODES})\ufe0f?\s*+|(?:x|DONE:?|CANCELL?ED:?|\[(?i:done)\])\s++)"
    r"|(?:TODO|DOING|NEXT|WAITING):?\s++(?!LIST\b|[Ll]ist$|STEPS\b|WEEK\b|FOR\b)"
)
_DONE_AT_END = re.compile(
    rf"(?:[{TICKS}]\ufe0f?(?: [\d-]{{10}})?|{_TICK_CODES}|[(\[]done[)\]]|\s[-–—] done|\s@done(?:\([^()]*\))?)[.!]?$",
    re.IGNORECASE,
)
# "~900 words to ~500" is not struck through, and neither is "~~Monday~~ Tuesday: call Sam".
_STRUCK = re.compile(r"(~~?)([^~\s][^~]*+)(?<!\s)\1(?:\.|\s*+\([^()]*+\))?")
_EMOJI = re.compile(
    r"([\u2190-\u2bff\U0001f000-\U0001faff][\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]?+(?!\u200d)|:[a-z_]{2,40}:)\s*+"
)
_CAPITAL = re.compile(r"[A-Z]{1,4}\.(?=\s)")


def find_habits(lines: Iterable[str]) -> frozenset[str]:
    """Marks that are bullets only where a list repeats them: an emoji, or "A." when "B." follows."""
    emoji: Counter[str] = Counter()
    capitals: set[str] = set()
    for line in lines:
        if found := _EMOJI.match(line):
            emoji[found[1]] += 1
        elif found := _CAPITAL.match(line):
            capitals.add(found[0])
    habits = {mark for mark, count in emoji.items() if count > 1 and not _KEYWORD.match(mark)}
    return frozenset(habits | capitals if capitals >= {"A.", "B."} or capitals >= {"I.", "II."} else habits)


def leading_emoji(text: str) -> str:
    found = _EMOJI.match(text)
    return found[1] if found else ""


def split_marker(text: str, habits: frozenset[str] = frozenset()) -> Marker:
    style, label, done = None, "", None
    if (found := _MARKER.match(text)) and found.lastgroup:
        mark = found[found.lastgroup]
        if mark in habits or not _CAPITAL.match(f"{mark} "):  # "A. Smith" is a name
            style, label, text = Style[found.lastgroup], mark, text[found.end() :]
    elif (found := _EMOJI.match(text)) and found[1] in habits and not _BOX.match(text):
        style, text = Style.BULLET, text[found.end() :]

    if found := _BOX.match(text):
        style, done, text = style or Style.BULLET, bool(found["done"]), text[found.end() :]
    elif (found := _KEYWORD.match(text)) and not (style and text.startswith("x")):  # "x " is todo.txt's, unbulleted
        done, text = bool(found["done"]), text[found.end() :]

    if found := _STRUCK.fullmatch(text):
        done, text = True, found[2]
    elif done is None and _DONE_AT_END.search(text[-40:], 1):
        done = True
    return Marker(text, style, label, done)
