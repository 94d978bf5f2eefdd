"""Tells a table from a list that happens to hold commas or tabs, and finds its separator and its header."""

import re
from dataclasses import dataclass

from crows.lists.reading import values
from crows.lists.reading.delimited import sample_rows
from crows.lists.reading.markers import split_marker
from crows.lists.reading.names import Role, is_known, is_title_name, read_name
from crows.lists.reading.wording import is_list_name, sounds_like_task

_SEPARATORS = "\t,;|"
_TITLE_ROWS = 20
_NAMES_CHECKED = 60
_MARKDOWN_RULE = re.compile(r"^[ |:]*+-++[ :]*+[|+][-:|+ ]*+$", re.MULTILINE)
_QUOTED_LINE = re.compile(r'^"[^"]*+(?:""[^"]*+)*+" *+$', re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    separator: str
    start: int
    """How many rows stand above the table."""
    headed: bool


def find_layout(text: str, declared: str = "") -> Layout | None:
    """The text's layout, or None if it is no table. `declared` is the separator of one that is known to be."""
    possible = declared or [mark for mark in _SEPARATORS if mark in text[:100_000]]
    samples = {mark: sample_rows(text, mark) for mark in possible}
    if not declared and "|" in samples and _is_markdown(text[:20_000]):
        del samples["|"]
    headers = [
        (at, -_count_names(rows[at]), mark)
        for mark, rows in samples.items()
        if (at := _find_header(rows, mark, bool(declared))) is not None
    ]
    if headers:
        at, _, mark = min(headers)
        return Layout(mark, at, headed=True)
    for mark, rows in samples.items():
        if layout := _find_grid(rows, mark, bool(declared)):
            return layout
    return _find_one_column(text, declared)


def is_plainly_header(row: list[str]) -> bool:
    cells = [cell for cell in row[:_NAMES_CHECKED] if cell]
    if len(cells) < 2 or not any(map(is_title_name, cells)):
        return False
    return 3 * _count_names(cells) >= 2 * len(cells) and not any(map(str.isdigit, cells))


def _is_markdown(text: str) -> bool:
    piped = [line.strip() for line in text.split("\n") if "|" in line and line.strip("| ")]
    return bool(_MARKDOWN_RULE.search(text)) or all(line[0] == "|" for line in piped)


def _find_header(rows: list[list[str]], separator: str, declared: bool) -> int | None:
    found = []
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        # An export has nothing but title rows above its header: one further down is quoted inside a list.
        if not declared and (_is_bulleted(row) or "```" in row[0]):
            break
        below_tasks = any(sounds_like_task(other[0][:200]) for other in rows[:at])
        if below_tasks and not declared and separator != "\t" and _count_names(row) < 3 and not is_plainly_header(row):
            continue
        if _is_header(row, rows[at + 1 :], separator == "\t" or declared, at == 0):
            found.append(at)
            if is_plainly_header(row) and _count_names(row) > 2:
                break
    # A title row such as "Name,Spring plan" passes for a header until the real one is seen.
    return max(
        found, key=lambda at: _count_names(rows[at]) + is_plainly_header(rows[at]) * 2 - (at > found[0]), default=None
    )


def _is_header(row: list[str], below: list[list[str]], sure: bool, first: bool) -> bool:
    cells = [cell for cell in row[:_NAMES_CHECKED] if cell.strip()]
    if len(row) < 2 or not cells:
        return False
    names, titled = _count_names(cells), any(map(is_title_name, cells))
    if len(cells) == 1:
        return titled and first and _is_even(row, below) and not sure
    if not titled and (names < 2 or 2 * names < len(cells) or any(map(values.is_date, cells))):
        return False
    if sure:
        return True
    if names == len(cells) and titled and first and not _is_spaced(row):
        return True
    if not below:
        return names > 2 and titled and not _is_spaced(row)
    if _is_spaced(row):
        return names > 1 and 2 * names > len(cells) and _is_even(row, below) and titled
    if titled and names > 1:
        return 2 * sum(len(other) > 1 for other in below) > len(below)
    return _is_even(row, below)


def _find_grid(rows: list[list[str]], separator: str, declared: bool) -> Layout | None:
    """A table without a header that can be recognised."""
    start = next((at for at, row in enumerate(rows[:5]) if sum(map(bool, row)) > 1), None)
    if start is None:
        return None
    body = rows[start:]
    if declared:
        titled = all(not sounds_like_task("".join(row)) for row in rows[:start]) and start < len(body)
        return Layout(separator, start if titled else 0, titled and _stands_out(body))
    # Word puts a tab after a bullet, and people indent with one.
    if len(body) < 2 or any(map(_is_bulleted, rows)) or not all(len(row) > 1 for row in body):
        return None
    if not all(row[0].strip() for row in body) and not (_is_even(body[0], body[1:]) and _typed_columns(body)):
        return None
    if separator == "\t":
        return Layout(separator, start, _stands_out(body))
    if start > 1 or not _is_even(body[0], body[1:]) or any(_is_spaced(row[:2]) for row in body):
        return None
    if _stands_out(body) or (len(body) > 2 and len(body[0]) > 2 and _reads_as_labels(body)):
        return Layout(separator, start, headed=True)
    return Layout(separator, start, headed=False) if _typed_columns(body) else None


def _find_one_column(text: str, declared: str) -> Layout | None:
    rows = sample_rows(text, declared or "\t")
    if not rows or (not declared and any(len(row) > 1 or _is_bulleted(row) or "```" in row[0] for row in rows)):
        return None
    cells = ["".join(row).strip() for row in rows]
    quoted = _QUOTED_LINE.findall(text[:20_000])
    exported = declared or any("\n" in cell or "," in cell or '""' in cell for cell in quoted)
    if (header := next((at for at, cell in enumerate(cells[:4]) if is_title_name(cell)), None)) is not None:
        if (exported and not any(map(sounds_like_task, cells[:header]))) or (header == 0 and quoted):
            return Layout(declared or "\t", header, headed=True)
        if header == 0 and len(cells) > 1 and cells[0][-1].isalpha() and _heads_a_column(cells[0]):
            return Layout("\t", 0, headed=True)
    if declared or (exported and all(len(row) == 1 for row in sample_rows(text, ","))):
        return Layout(declared or "\t", int(len(cells) > 1 and is_list_name(cells[0])), headed=False)
    return None


def _heads_a_column(line: str) -> bool:
    """Whether a first line can only be a header. "Action" or "Summary" may also be the first thing on a list."""
    name = read_name(line)
    return (name.role is Role.NAME or name.rank <= read_name("title").rank) and not is_list_name(line)


def _typed_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold only dates or only states, as no sentence cut at its commas does."""
    columns = ([cell for cell in column if cell] for column in zip(*rows, strict=False))
    return [
        at
        for at, cells in enumerate(columns)
        if 2 * len(cells) > len(rows) and (all(map(values.is_date, cells)) or all(map(values.is_state, cells)))
    ]


def _stands_out(rows: list[list[str]]) -> bool:
    """Whether the first row is a header in unknown words: it has a word where the others have dates or states."""
    top = rows[0]
    if any(character.isdigit() for cell in top for character in cell[:60]) or any(map(sounds_like_task, top)):
        return False
    typed = [at for at in _typed_columns(rows[1:]) if at < len(top) and top[at]]
    return any(not values.is_state(top[at]) or read_name(top[at]).role is Role.DONE for at in typed)


def _reads_as_labels(rows: list[list[str]]) -> bool:
    return all(cell.isalpha() and cell[0].isupper() for cell in rows[0]) and all(
        " " in "".join(row) for row in rows[1:]
    )


def _count_names(row: list[str]) -> int:
    return sum(is_known(read_name(cell)) for cell in row[:_NAMES_CHECKED])


def _is_even(row: list[str], below: list[list[str]]) -> bool:
    return bool(below) and 4 * sum(len(other) == len(row) for other in below) >= 3 * len(below)


def _is_spaced(row: list[str]) -> bool:
    return any(cell.startswith(" ") for cell in row[1:])


def _is_bulleted(row: list[str]) -> bool:
    return split_marker(f"{row[0][:200].strip()} x").style is not None
