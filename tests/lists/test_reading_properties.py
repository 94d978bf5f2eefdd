from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from crows.errors import CrowsError
from crows.lists.reading import Entry, decode, is_marked_list, read_list
from crows.settings import Limits

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)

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
    with suppress(CrowsError):
        read_list(decode(data, Limits()), Limits())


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
