import json
import re
from contextlib import suppress
from datetime import date
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from crows.errors import CrowsError
from crows.lists.reading import Entry, decode, is_marked_list, read_list
from crows.settings import Limits
from tests.lists.test_reading_workbooks import pack, parts_of

quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)

PIECES = [
    *("\n", "\n", "\n", "\n\n", "\r", " ", "  ", "\t", "- ", "* ", "** ", "1. ", "2. ", "a) ", "•", "◦ ", "# ", "> "),
    *("[ ] ", "[x] ", "x ", "✅", "TODO ", "Done", "Task", "Notes", "Thanks,", "call Sam now", "milk", ":", ";", ","),
    *("```", "~~", "|", "|-|", "---", "===", "<!--", "-->", "#+TITLE:", '"', "{", "&lt;", "\u200f", "\0", "\ud800"),
]
markup = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
phrases = st.lists(st.sampled_from(["call", "Sam", "café", "3D", "e-bike", "整理", "Q&A"]), min_size=1, max_size=5).map(
    " ".join
)


@quick
@given(markup | st.text())
def test_any_text_gives_items_or_a_refusal(text):
    is_marked_list(text)
    with suppress(CrowsError):
        reading = read_list(text, Limits())
        assert reading.items
        assert all(item.title.strip() and "\n" not in item.title for item in reading.items)


@quick
@given(st.binary())
def test_any_bytes_give_items_or_a_refusal(data):
    assert_items_or_a_refusal(data)


@quick
@given(
    tasks=st.lists(st.tuples(phrases, st.lists(phrases, max_size=2), st.booleans()), max_size=6),
    marker=st.sampled_from(["- ", "* ", "• ", "{}. ", "{}) ", "- [ ] "]),
    indent=st.sampled_from(["  ", "    ", "\t"]),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_a_written_list_reads_back(tasks, marker, indent, end):
    tasks = [("first", [], False), *tasks]
    rows = []
    for number, (title, points, done) in enumerate(tasks, 1):
        rows.append(marker.format(number) + (f"~~{title}~~" if done else title))
        rows += [f"{indent}- {point}" for point in points]

    reading = read_list(end.join(rows), Limits())

    assert list(reading.items) == [
        Entry(title, "\n".join(f"- {point}" for point in points)) for title, points, done in tasks if not done
    ]
    assert reading.skipped == sum(done for _, _, done in tasks)


def assert_items_or_a_refusal(data: bytes) -> None:
    with suppress(CrowsError):
        for item in read_list(decode(data, Limits()), Limits()).items:
            assert item.title.strip() and "\n" not in item.title
            (item.title + item.notes).encode()


NAMES = [
    *("title", "name", "content", "id", "parent", "status", "done", "type", "indent", "progress", "items", "cards"),
    *("lists", "idList", "idCard", "subtasks", "checklists", "comments", "data", "nodes", "textContent", "", "x y"),
]
VALUES = [
    "",
    " ",
    "1",
    "2",
    "done",
    "task",
    "note",
    "title",
    "call Sam",
    "a\nb",
    "2027-01-02",
    "\ud800",
    "²",
    '"',
    "- ",
]


def any_json(random: Random, depth: int) -> object:
    shape = random.randrange(5 if depth else 2)
    if shape < 2:
        return random.choice([*VALUES, None, True, False, 1, 1e400])
    if shape == 2:
        return [any_json(random, depth - 1) for _ in range(random.randrange(4))]
    return {random.choice(NAMES): any_json(random, depth - 1) for _ in range(random.randrange(6))}


def test_json_of_any_shape_and_depth_gives_items_or_a_refusal():
    random = Random(1)
    for _ in range(1500):
        text = json.dumps(any_json(random, 4))
        depth = random.choice([0, 0, 0, 1, 1, 2, 45, 95, 2000])
        start, end = random.choice([("[", "]"), (f'{{"{random.choice(NAMES)}":', "}"), ('{"name":"a","steps":[', "]}")])
        assert_items_or_a_refusal((start * depth + text + end * depth).encode())


def test_a_table_of_any_shape_gives_items_or_a_refusal():
    random = Random(2)
    for _ in range(1500):
        rows = [
            random.choices(random.choice([NAMES, VALUES]) if at else NAMES, k=random.randrange(5)) for at in range(5)
        ]
        top = random.choice(["", "", "sep=;\n", "=== Sheet: A ===\n", "- a\n\n"])
        separator = random.choice(",;|\t")
        assert_items_or_a_refusal((top + "\n".join(map(separator.join, rows))).encode(errors="replace"))


def test_a_damaged_workbook_gives_items_or_a_refusal():
    random = Random(3)
    parts = parts_of({"Plan": [["Task", "Done", "Due"], ["Book the hall", False, date(2027, 1, 2)]]})
    whole = pack(parts)
    for _ in range(300):
        at = random.randrange(len(whole))
        assert_items_or_a_refusal(
            whole[:at] + random.choice([b"", random.randbytes(2) + whole[at + 2 :], b"\xff" + whole[at + 1 :]])
        )
        name = random.choice(list(parts))
        pieces = re.split(r'(["<>])', parts[name])
        pieces[random.randrange(0, len(pieces), 2)] = random.choice(
            ["", "0", "-1", "9" * 30, "1e308", "ZZ9", "s", "x/"]
        )
        assert_items_or_a_refusal(pack(parts | {name: "".join(pieces)}))
