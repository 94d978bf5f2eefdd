"""Common Markdown in the forms that Discord can show. What it already shows is left as it was written."""

import re
from itertools import groupby, zip_longest

from adapters.discord.markup import code_block, link

RULE = "─" * 12
WIDEST_GRID = 56  # a wider code block wraps, and its columns are lost
_MOST_COLUMNS = 50

_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_LANGUAGE = re.compile(r"[\w+#.-]*", re.ASCII)
_DEEP_HEADING = re.compile(r" {0,3}#{4,6} +(\S.*)")
_RULE = re.compile(r" {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,}|={3,} *)")
_TASK = re.compile(r"^( *(?:[-*+]|\d+\.) )\[([ xX])\] ")
_PLUS_BULLET = re.compile(r"^( *)\+ ")
_IMAGE = re.compile(r"(`[^`]*`)|!\[([^\[\]]*)\]\((https?://[^\s()]+)(?: \"([^\"]*)\")?\)")
_LINK = re.compile(r"(`[^`]*`|\\.)|\[((?:\\.|[^\[\]\\]){1,300})\]\((https?://[^\s()]+)\)")
_BAR = re.compile(r"(?<!\\)\|")
_DASHES = re.compile(r":?-+:?")
_NOT_FOR_A_GRID = re.compile(r"[*`\[<\\]|__|~~|://|[^\x20-\u052f\u2010-\u20bf]")  # markup, or not one column wide


def adapt(markdown: str) -> str:
    shown: list[str] = []
    prose: list[str] = []
    lines = iter(markdown.split("\n"))
    for line in lines:
        if not (opening := _FENCE.fullmatch(line)):
            prose.append(line)
            continue
        indent, marks, language = opening[1], opening[2], opening[3].strip()
        code = []
        if not _LANGUAGE.fullmatch(language):
            code, language = [language], ""
        for inner in lines:
            if inner.strip().startswith(marks) and not inner.strip().strip(marks[0]):
                break
            code.append(inner)
        shown += [*_prose(prose), indent + code_block("\n".join(code), language)]
        prose = []
    return "\n".join([*shown, *_prose(prose)])


def _prose(lines: list[str]) -> list[str]:
    shown = []
    for barred, group in groupby(lines, key=lambda line: bool(_BAR.search(line))):
        run = list(group)
        rows = [_cells(line) for line in run] if barred else []
        if any(len(row) > _MOST_COLUMNS for row in rows):  # every other row would be padded to its width
            barred, rows = False, []
        dashes = next((n for n, row in enumerate(rows) if n and all(map(_DASHES.fullmatch, row))), None)
        if dashes is not None:
            shown += [*map(_line, run[: dashes - 1]), *_table(rows[dashes - 1], rows[dashes + 1 :])]
        elif barred and all(re.fullmatch(r"\|(?!\|).*\|", line.strip()) for line in run):
            shown += _table([], rows)  # the rest of a table whose head is in the message before
        else:
            shown += map(_line, run)
    return shown


def _line(line: str) -> str:
    if line[:1].isalpha() and "](" not in line:
        return line
    if _RULE.fullmatch(line):
        return RULE
    if heading := _DEEP_HEADING.fullmatch(line):
        line = _bold(heading[1].rstrip())
    line = _TASK.sub(lambda task: task[1] + ("☐ " if task[2] == " " else "☑ "), line)
    line = _IMAGE.sub(_link, _PLUS_BULLET.sub(r"\1- ", line))
    return _LINK.sub(lambda match: match[1] or link(match[2], match[3]), line)


def _link(image: re.Match[str]) -> str:
    code, label, address, title = image.groups()
    return code or f"[{' '.join(filter(None, (label, title))) or 'image'}]({address})"


def _bold(text: str) -> str:
    return f"**{text.replace('**', '')}**"


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|"))]


def _table(head: list[str], rows: list[list[str]]) -> list[str]:
    """A grid in a code block where that keeps everything readable, and otherwise one bullet for each row."""
    every = [head, *rows] if head else rows
    widths = [max(map(len, column)) for column in zip_longest(*every, fillvalue="")]
    if sum(widths) + 2 * len(widths) <= WIDEST_GRID and not _NOT_FOR_A_GRID.search("".join(map("".join, every))):
        if head:
            every.insert(1, ["─" * width for width in widths])
        return [code_block("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in every))]
    if not rows:
        return [_line(" · ".join(head))]
    labels = [_bold(f"{label}:") + " " if label else "" for label in head]
    return [
        _line("- " + " · ".join(label + (cell or "–") for label, cell in zip_longest(labels, row, fillvalue="")))
        for row in rows
    ]
