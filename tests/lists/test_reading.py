import pytest

from crows.errors import CrowsError
from crows.lists.reading import Entry, Reading, is_marked_list, read_list
from crows.settings import Limits


def read(text: str) -> Reading:
    return read_list(text, Limits())


def titles(text: str) -> list[str]:
    return [item.title for item in read(text).items]


@pytest.mark.parametrize(
    "text",
    [
        "milk; eggs; tea",
        "todo: milk; eggs; tea;",
        "To do:\nmilk; eggs; tea",
        "1. milk 2. eggs 3. tea",
        "shopping: 1) milk, 2) eggs, 3) tea",
        "- [ ] milk - [x] jam - [ ] eggs - [ ] tea",
        "milk • eggs • tea",
        "👉 milk 👉 eggs 👉 tea",
        "-milk\n-eggs\n-tea",
        "A. milk\nB. eggs\nC. tea",
        "(1) milk\n(2) eggs\n(3) tea",
        "1️⃣ milk\n2️⃣ eggs\n3️⃣ tea",
        "⬜ milk\n✅ jam\n⬜ eggs\n⬜ tea",
        " 9. milk\n10. eggs\n11. tea",
        "&gt; - milk\n&gt; - eggs\n&gt; - tea",
        "my tasks:\n```\nmilk\neggs\ntea\n```",
        "**1. milk**\n**2. eggs**\n**3. tea**",
        "TODO: milk\nTODO: eggs\nTODO: tea",
        "Hi Sam,\n\nmilk\neggs\ntea\n\nThanks,\nAl",
        "Monday\nmilk\neggs\nTuesday\ntea",
        "WORK\nmilk\neggs\n\nHOME\ntea",
        "Work\n  - milk\n  - eggs\nHome\n  - tea",
        "Dairy aisle\n- milk\n- eggs\nOther aisles\n- tea",
        "Please do the following:\n- milk\n- eggs\n- tea",
        "| Task | Owner |\n| milk | Al |\n| eggs | Jo |\n| tea | |",
        "Was | Done?\n--|--\nmilk | no\nbutter | yes\neggs |\ntea | no",
        "Attendees:\n- Al\nAction items:\n- milk\n- eggs\n- tea",
        "# Notes\n- milk\n- eggs\n- tea",
    ],
)
def test_one_list_reads_the_same_however_it_is_written(text):
    assert titles(text) == ["milk", "eggs", "tea"]


@pytest.mark.parametrize(
    "text",
    [
        "Compare plans (cost; speed) and pick one",
        "Explain what `cd src; make` does",
        "Translate 'come in; sit down' into French",
        "Translate ‘come in; sit down’ and «entrez; asseyez-vous»",
        "Write a post - a short one - for Monday",
        "Summarise chapter 1. Then chapter 2. Keep it short.",
        "A. Smith needs a call",
        "Read https://example.com/a;jsessionid=1 today",
        "Escape &lt; & &gt; in the template",
        "[x](https://example.com) needs a new logo",
        "~~Monday~~ Tuesday: call Sam",
        "Get the slides done",
    ],
)
def test_a_single_sentence_is_one_item_as_typed(text):
    assert read(text) == Reading((Entry(text, ""),), 0, "")


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("- party\n  - venue\n    - cheap\n- taxes", "- venue\n  - cheap"),
        ("party\n\tvenue\n\tcake\ntaxes", "venue\ncake"),
        ("- party\n  for Sam\n\n  in May\n- taxes", "for Sam\n\nin May"),
        ("- party\nhttps://example.com\n- taxes", "https://example.com"),
        ("- party\n```\n- a\n\n# b\n```\n- taxes", "```\n- a\n\n# b\n```"),
        ("1. party\n- venue\n2. taxes", "- venue"),
        ("1. party\na) venue\nb) cake\n2. taxes", "a) venue\nb) cake"),
        ("1. party\n1.1 venue\n2. taxes", "1.1 venue"),
        ("1. party\n\nIt is a surprise.\n\n2. taxes", "It is a surprise."),
        ("* party\n** venue\n* taxes", "** venue"),
        ("* TODO party\nfor Sam\n* TODO taxes", "for Sam"),
        ("| # | Task | Owner |\n|-|-|-|\n| 1 | party | Al |\n| 2 | taxes | |", "Owner: Al"),
    ],
)
def test_what_stands_under_an_item_becomes_its_notes(text, notes):
    assert read(text).items == (Entry("party", notes), Entry("taxes", ""))


def test_a_request_keeps_its_material():
    assert read("Compare these vendors:\n- Acme\n- Bolt").items == (Entry("Compare these vendors:", "- Acme\n- Bolt"),)


def test_headings_that_read_as_tasks_are_items():
    assert read("# Plans\n## Write the post\nAbout cats.\n## Fix the login\nIt fails.").items == (
        Entry("Write the post", "About cats."),
        Entry("Fix the login", "It fails."),
    )


def test_a_slack_link_keeps_its_address():
    assert titles("read <https://example.com/q3|the report>") == ["read the report (https://example.com/q3)"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("call the dentist\n- milk", ["call the dentist", "milk"]),
        ("eggs\njam\n- milk", ["eggs", "jam", "milk"]),
        ("- milk\n\nDentist appointment", ["milk", "Dentist appointment"]),
        ("# Home\n- [ ] milk\nDentist appointment\n- eggs", ["milk", "Dentist appointment", "eggs"]),
        ("# Home\n- [ ] milk\n# Bugs\n- slow login", ["milk", "slow login"]),
        ("# Todo\n- milk\n# Done\n- [ ] eggs\n# Notes\n- [ ] tea", ["milk", "eggs", "tea"]),
        ("Done:\n- jam\n\ncall Sam", ["call Sam"]),
        ("- milk\n\nThanks!\nAl\n\nP.S. also call Sam", ["milk", "P.S. also call Sam"]),
        ("- milk\n```\n- eggs", ["milk", "eggs"]),
        ("buy milk\n---\npay rent", ["buy milk", "pay rent"]),
    ],
)
def test_an_open_task_survives_mixed_company(text, expected):
    assert titles(text) == expected


def test_an_open_box_under_a_done_parent_is_still_work():
    reading = read("- [x] party\n  - [x] venue\n  - [ ] thank-you notes\n    by hand")

    assert reading == Reading((Entry("thank-you notes", "Part of: party\nby hand"),), 1, "")


def test_lines_read_as_no_task_are_handed_back():
    reading = read("Hi all,\n\n- milk\n\nThe tap is leaking.")

    assert reading.context == ("Hi all,", "The tap is leaking.")


@pytest.mark.parametrize(
    "done",
    ["- [X] jam\n  - [x] lid", "- ~~jam~~", "• ~jam~", "x jam", "✅ jam", "- jam (done)", "DONE jam", "# Done\n- jam"],
)
def test_a_done_item_is_counted_once_and_left_out(done):
    reading = read(f"- milk\n{done}")

    assert (reading.items, reading.skipped) == ((Entry("milk", ""),), 1)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Launch\n## Now\n- a\n## Later\n- b", "Launch"),
        ("Launch\n======\n- a", "Launch"),
        ("*Launch*\n• a", "Launch"),
        ("Launch:\na\nb", "Launch"),
        ("#+TITLE: Launch\n* TODO a", "Launch"),
        ("# Work\n- a\n# Home\n- b", ""),
        ("Here is what we agreed:\n- a", ""),
        ("- a\n# Later\n- b", ""),
    ],
)
def test_the_title_is_a_heading_over_the_whole_list(text, title):
    assert read(text).title == title


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("# Friday\n-\n- [ ]", "empty"), ("- [x] a\n- [x] b", "all 2 items are already done")],
)
def test_a_list_with_nothing_to_do_says_why(text, cause):
    with pytest.raises(CrowsError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Buy milk, eggs, bread\nCall Sam, Jo, Al",
        "1.\tmilk\n2.\teggs",
        "- import this\n```\nTask,Owner\nmilk,Al\n```\n- tell Sam",
        "[urgent] call Sam\n{later} pay rent [bank]",
    ],
)
def test_commas_tabs_and_brackets_do_not_make_an_export(text):
    assert len(titles(text)) == 2


@pytest.mark.parametrize("text", ["- a\n- b", "please:\n1. a\n2) b", "[ ] a\n[x] b", "```• a\n• b```"])
def test_two_marked_lines_are_plainly_a_list(text):
    assert is_marked_list(text)


@pytest.mark.parametrize("text", ["", "a\nb", "- a", "a; b", "*so* good\n*very* good", "why?\n```\n- a\n+ b\n```"])
def test_talk_is_not_a_list(text):
    assert not is_marked_list(text)
