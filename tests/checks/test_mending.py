import pytest

from crows.agent.checks.measuring import Grounds
from crows.agent.checks.mending import mend
from tests.checks.trying import TODAY, check


def mended(text, *checks, sources=""):
    return mend([check(*one) for one in checks], text, Grounds(TODAY, sources), boldly=True)


@pytest.mark.parametrize(
    ("one", "text", "after"),
    [
        (("lacks", ","), "Well, it cost 1,200 on May 5, 2026.", "Well it cost 1200 on May 5 2026."),
        (("lacks", ","), "Sizes 3, 500 and `f(1,200)`", None),
        (("lacks", ","), "Sizes 3, 500 and 9", "Sizes 3; 500 and 9"),
        (("lacks", ","), "See https://example.com/a, then go", "See https://example.com/a then go"),
        (("lacks", ","), "Es kostet 3,50", None),
        (("lacks", ","), "name,age", None),
        (("lacks", "!"), "Really?! Come!!", "Really? Come."),
        (("lacks", "!"), "So 5! is 120", None),
        (("lacks", "—"), "Tea—hot — now, 3—4", "Tea - hot - now, 3-4"),
        (("lacks", ";"), "Go; now", "Go, now"),
        (("case", "upper"), "Mail jo@example.com, see [it](a/B.md)", "MAIL jo@example.com, SEE [IT](a/B.md)"),
        (("case", "lower"), "Run\n```\nMake X\n```", "run\n```\nMake X\n```"),
        (("bullets", 2), "1. a\n2. b", "* a\n* b"),
        (("bullets", 2), "1. a\n2. b\n```\n1. c\n```", None),
        (("format", "json"), 'Here:\n```json\n{"a": 1}\n```\nEnjoy!', '```json\n{"a": 1}\n```'),
        (("format", "json"), 'Here: {"a": [1]}', '{"a": [1]}'),
        (("format", "json"), "```\n[1]\n```\nor\n```\n[2]\n```", None),
        (("parts", "***", 2), "# T\n\nOne.\n\nTwo.", "# T\n\nOne.\n\n***\n\nTwo."),
        (("parts", "***", 2), "***\nOne.\n***\nTwo.\n***", "One.\n\n***\n\nTwo."),
        (("parts", "***", 2), "```\na\n\nb\n```", None),
        (("title", "<<>>"), "## **Rain**\nIt fell.", "<<Rain>>\nIt fell."),
        (("title", "<<>>"), "[Your name]\n\nIt fell.", None),
        (("starts", "Good morning, all!"), "Here it is:\nGood morning, all! Tea?", "Good morning, all! Tea?"),
        (("starts", "Good morning, all!"), "Go.\n\nGood morning, all!\n\nTea?", "Good morning, all!\n\nGo.\n\nTea?"),
        (("starts", "we are open"), "It is untrue that we are open.", None),
        (("starts", "Once upon a time"), "A fox ran.", None),
        (("ends", "Any questions?"), "Go. **Any questions**", "Go. Any questions?"),
        (("ends", "Any questions?"), "Go.", "Go.\n\nAny questions?"),
        (("ends", "?"), "We are closed.", None),
        (("ends", "happily ever after"), "The fox died.", None),
        (("wrapped", '"'), "“Go.”", '"Go."'),
        (("wrapped", '"'), '"Go.', '"Go."'),
        (("wrapped", '"'), 'He said "go"', '"He said "go""'),
        (("words", "at most", 1), "Two words", None),
    ],
)
def test_a_miss_is_mended_only_where_the_meaning_stays(one, text, after):
    assert mended(text, one) == (after or text)


def test_words_are_added_inside_the_marks_and_in_the_case_that_a_draft_keeps_to():
    checks = ("wrapped", '"'), ("case", "lower"), ("ends", "Any questions?")

    assert mended('"we go."', *checks) == '"we go.\n\nany questions?"'


def test_a_mend_that_would_break_another_check_is_not_made():
    assert mended("We go.", ("ends", "Any questions?"), ("words", "at most", 3)) == "We go."
