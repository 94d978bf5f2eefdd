import pytest

from crows.errors import CrowsError
from crows.lists.reading import decode, read_list
from crows.settings import Limits


@pytest.mark.parametrize(
    ("setting", "list_of"),
    [
        ("items", lambda size: "- [x] done\n" + "- milk\n" * size),
        ("items", lambda size: "milk;" * size),
        ("item_chars", lambda size: "- milk\n  " + "a" * (size - 4)),
        ("nesting", lambda size: "".join("  " * depth + "- milk\n" for depth in range(size))),
        ("items", lambda size: "Task,Done\ntea,yes\n" + "milk,no\n" * size),
        ("items", lambda size: '{"title": "milk"}\n' * size),
        ("nesting", lambda size: "Task,ID,Parent\n" + "".join(f"milk,{at + 1},{at}\n" for at in range(size))),
        ("nesting", lambda size: "[" + '{"title": "milk", "subtasks": [' * size + "]}" * size + "]"),
        ("file_bytes", lambda size: "é" + "a" * (size - 2)),
    ],
)
def test_a_list_is_read_up_to_a_limit_and_refused_past_it(setting, list_of):
    limits = Limits(**{setting: 12})
    assert read_list(list_of(12), limits).items

    with pytest.raises(CrowsError, match=rf"12 .*limits\.{setting}") as refusal:
        read_list(list_of(13), limits)
    assert "\n" not in str(refusal.value)


def test_a_large_file_is_refused_before_it_is_decoded():
    assert decode(b"a" * 12, Limits(file_bytes=12))

    with pytest.raises(CrowsError, match=r"12 bytes \(limits\.file_bytes\)"):
        decode(b"a" * 13, Limits(file_bytes=12))


def test_a_flood_of_lines_is_refused_without_being_read():
    with pytest.raises(CrowsError, match=r"50,000 lines.*limits\.items"):
        read_list("x a\n" * 1_000_000, Limits())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Task,Owner" + ",x" * 5_000 + "\nmilk,Al", "5,000 columns"),
        ("[" * 101 + '"milk"' + "]" * 101, "100 deep"),
        ('{"a":' * 30_000, "100 deep"),
        ('{"tasks": [' + "0," * 300_000 + "0]}", "200,000 filled cells or fields"),
        ("Task,Note\nmilk," + "a" * 200_000, "131,072 characters"),
    ],
    ids=["wide", "deep", "deeper", "many fields", "long cell"],
)
def test_an_export_of_an_absurd_shape_is_refused(text, cause):
    with pytest.raises(CrowsError, match=cause):
        read_list(text, Limits())
