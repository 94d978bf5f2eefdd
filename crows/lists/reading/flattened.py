"""Restores the lines of a list that arrived as one, as from a Discord command or a shell argument."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from itertools import islice, pairwise

from crows.lists.reading.markers import GLYPHS, OPEN_BOXES, TICKS, leading_emoji, split_marker
from crows.lists.reading.wording import is_label, mentions_list, sounds_like_task

_BOX = re.compile(rf"(?<!\S)(?:(?:[-*•]|\d{{1,3}}[.)]) )?(?:\[[ xX]?\](?!\()|[{OPEN_BOXES}{TICKS}])")
_GLYPH = re.compile(f"[{GLYPHS}]")
_NUMBER = re.compile(r"(?<![^\s,;:，；：。])(?:\(?(\d{1,4})[.)](?=\s)|(\d{1,4})、)")
_DASHES = tuple(re.compile(rf"[{dash}](?<!\S.)(?=\s)") for dash in "-*+–—·")
# Code, quotations and brackets are matched only to step over the semicolons inside them.
_SEMICOLON = re.compile(
    r'`[^`]*+`|"[^"]*+"|“[^“”]*+”|\([^()]*+\)|&#\w{1,8};|&apos;|://[^\s;]*+(?:;\w++=[^\s;]*+)*+'
    r"|(?<!\w)'[^']*+'(?!\w)|‘[^‘’]*+’(?!\w)|«[^«»]*+»|「[^「」]*+」"
    r"|(?:&(?P<entity>\w{1,8}))?(?P<cut>[;；])"
)
_INTRO = re.compile(r"[^:：;；]{1,60}[:：](?=\s)")


def unflatten(line: str, most: int) -> list[str]:
    """The lines that `line` stands for. It stops splitting once there are more than `most`."""
    line = line.strip()
    for marks in _candidates(line):
        starts = [mark.start() for mark in islice(marks, most + 1)]
        if len(starts) < 2:
            continue
        intro = line[: starts[0]].strip()
        parts = [line[start:end].rstrip(" ,;；，") for start, end in pairwise([*starts, len(line)])]
        if not intro or is_label(intro):
            return [intro, *parts]
        # "milk • eggs • bread" separates; "scores of 1. or 2." is a sentence.
        if _GLYPH.match(line, starts[0]):
            return [intro if mentions_list(intro) else f"• {intro}", *parts]
        if mentions_list(intro) and len(intro.split()) < 4:
            return [f"{intro}:", *parts]
    return _split_at_semicolons(line, most)


def _candidates(line: str) -> Iterator[Iterator[re.Match[str]]]:
    yield _BOX.finditer(line)
    yield _counting_up(line)
    yield _GLYPH.finditer(line)
    yield from (dash.finditer(line) for dash in _DASHES)
    intro = _INTRO.match(line)
    if emoji := leading_emoji(line[intro.end() :].lstrip() if intro else line):
        yield re.finditer(re.escape(emoji), line)


def _counting_up(line: str) -> Iterator[re.Match[str]]:
    expected = 1
    for number in _NUMBER.finditer(line):
        if int(number[1] or number[2]) == expected:
            expected += 1
            yield number


def _split_at_semicolons(line: str, most: int) -> list[str]:
    # "&nbsp;" is one character, but "Q&A;" ends a task.
    marks = (found for found in _SEMICOLON.finditer(line) if found["cut"] and found["entity"] not in name2codepoint)
    cuts = [found.start("cut") for found in islice(marks, most + 1)]
    if not cuts or split_marker(line).style:
        return [line]
    parts = [line[start + 1 : end].strip() for start, end in pairwise([-1, *cuts, len(line)])]
    heading = ""
    if (intro := _INTRO.match(parts[0])) and mentions_list(intro[0]) and not sounds_like_task(intro[0]):
        heading, parts[0] = intro[0], parts[0][intro.end() :].strip()
    return [heading, *(f"- {part}" for part in parts)]
