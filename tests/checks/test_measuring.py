import pytest

from crows.agent.checks.measuring import Grounds, measure
from crows.agent.checks.running import run_checks
from crows.events.checks import Check
from crows.settings import Python
from tests.checks.trying import TODAY, check, fault

MAIL = (
    "Subject: The move\n\nDear all,\n\nWe move in May. Boxes come first.\n\nPlease label yours.\n\nBest wishes,\n[Name]"
)


@pytest.mark.parametrize(
    ("kind", "text", "number"),
    [
        ("words", "# A title\n\n- one **bold** well-known word — it's here\n\n---", 8),
        ("words", "1. See [the page](https://example.com/a).\n2. | a | b |", 5),
        ("words", "会議は三時", 5),
        ("sentences", "Dr. Lee and Mrs. Roy came at 5 p.m. on Monday. It cost 3.50. So did I. Why?", 4),
        ("sentences", 'Oh. She said "go." We went, e.g. by bus. It ends at 9 p.m. Come early!', 5),
        ("sentences", "We have 5. They have none.", 2),
        ("sentences", "Wir feiern am 3. März. Kommt alle!", 2),
        ("sentences", "会議です。来てください。", 2),
        ("sentences", "all is quiet. nobody came", 2),
        ("sentences", MAIL, 3),
        ("paragraphs", "# Title\n\nOne.\nStill one.\n\n---\n\n**Part two**\n\nTwo.", 2),
        ("paragraphs", "One.\r\n\r\nTwo.\r\n", 2),
        ("paragraphs", MAIL, 2),
        ("lines", "**Rain**\n\nsoft on the roof\nall night\n\nthen none", 3),
        ("items", "1. Tea\n   - green\n2. Milk\n- a note", 2),
        ("items", "## 1. Tea\n- green\n- black\n## 2. Milk\n- oat", 2),
        ("items", "**1. Hot**\n- tea\n- soup\n\n**2. Cold**\n- milk", 3),
        ("items", "| Name | Why |\n|-|-|\n| Ash | short |\n| Elm | tall |\n\nBoth are trees.", 2),
        ("items", "# Ideas\n### Tea\nIt is hot.\n### Milk\nIt is not.", 2),
        ("items", "1、お茶\n2、牛乳", 2),
        ("bullets", "* a\n- b\n\n* * *\n**c**\n```yaml\n- d\n```", 2),
        ("blanks", "- [ ] call [name] at [time], see [this](https://example.com)", 2),
        ("highlights", "* a *b* and **c d**, 2 * 3 * 4, snake_case_name", 2),
        ("capitals", "STOP, it is FREE today", 2),
    ],
)
def test_a_text_is_counted_as_a_reader_would(kind, text, number):
    assert fault(check(kind, number), text) == ""
    assert fault(check(kind, number + 10), text).endswith(f", not {number + 10}")


@pytest.mark.parametrize(
    ("one", "good", "bad", "told"),
    [
        (("words", "under", 3), "a b", "a b c", "it has 3 words, not under 3"),
        (("lines", "about", 3), "a\nb", "a", "it has 1 line, not about 3"),
        (("uses", "AI", "at most", 1), "AI aims at air", "AI or AIs", 'it has 2 uses of "AI", not at most 1'),
        (("parts", "***", 2), "a\n***\nb", "a\n***\nb\n***", "it has a *** with nothing on one side"),
        (("has", "follow-up"), "Two Follow\u2011ups", "We follow", 'it lacks "follow-up"'),
        (("has", "room 12"), "In room\u00a012.", "In room 120", 'it lacks "room 12"'),
        (("has", "会議"), "明日会議です", "明日です", 'it lacks "会議"'),
        (("has", "time for tea"), "**Time** for _tea_", "Time * for tea", 'it lacks "time for tea"'),
        (("lacks", "act now"), "Act. Now", "Act **now**", 'it has 1 use of "act now"'),
        (("lacks", "art"), "An article", "Art!", 'it has 1 use of "art"'),
        (("starts", "Hi all"), "**Hi** all,", "Hi allies", 'it starts "Hi allies", not "Hi all"'),
        (("ends", "thank you"), "So: Thank you!", "Thank you, Jo", 'it ends "…Thank you, Jo", not "thank you"'),
        (("wrapped", '"'), '"a"', '"', 'it is not all within "…"'),
        (("title", ""), "The move\n\nWe go.", "Dear all,\n\nWe go.", "it lacks a title"),
        (("title", "<<>>"), "<<Rain>>\nIt fell.", "<< >>\nIt fell.", "it lacks a title as <<Title>>"),
        (("case", "lower"), "run `Make` at www.X.org/A", "Run", "it is not all lower case"),
        (("format", "json"), '```json\r\n{"a": 1}\r\n```', '{"a": NaN}', "it is not valid JSON alone"),
        (("format", "table"), "a | b\n:-|-:\n1 | 2", "a | b\n---", "it has no Markdown table"),
        (("format", "list"), "- a\n- b", "a, b", "it is no list"),
        (
            ("language", "de"),
            "Liebe Kollegen, das Treffen findet im großen Raum statt.",
            "Dear team, the meeting moves to the large room. Please bring your laptop.",
            "it reads as English, not German",
        ),
    ],
)
def test_a_check_passes_a_good_draft_and_says_what_is_wrong_with_a_bad_one(one, good, bad, told):
    assert (fault(check(*one), good), fault(check(*one), bad)) == ("", told)


@pytest.mark.parametrize(
    ("code", "text"),
    [("de", "Hallo!"), ("da", "Hei alle sammen, møtet er flyttet til det store rommet. Ta med maskinen.")],
)
def test_a_language_that_cannot_be_told_gives_no_measure(code, text):
    assert measure(check("language", code), text, Grounds(TODAY)) is None


@pytest.mark.parametrize(
    ("text", "computed", "wrong"),
    [
        ("It comes to $12,345.68.", "12345.678", ""),
        ("Das macht 12.345,68 €.", "12345.678", ""),
        ("Cela fait 12 345,68 €.", "12345.678", ""),
        ("It is 12,34,567.", "1234567", ""),
        ("It is $12,345.68, or about $12,300.", "12345.678", ""),
        ("That is 12.3k, or 0.01 million.", "12345.678", ""),
        ("It grew by 17.6%.", "0.17647", ""),
        ("The chance is 0.000012.", "1.2e-05", ""),
        ("1,200,000 × 0.15 = _180,000_", "180000", ""),
        ("13. By 15 March 2027, in Q3 or at 14:30, it is 4,410 over 52 weeks.", "4410", ""),
        ("Together 5,000: the 4,410 and the 590 over, at 295 each for 2.", "4410 590", ""),
        ("Row two has 120 and 340, so 4,410.", "4410", ""),
        ("It comes to $12,354.68.", "12345.678", "12,354.68"),
        ("It is 66.66%.", "66.6667", "66.66"),
        ("It is 4,500.", "45", "4,500"),
        ("It is 57.", "57300", "57"),
        ("The sum = 2040", "2400", "2040"),
        ("It is `4411`.", "4410", "4411"),
    ],
)
def test_a_figure_has_to_be_one_that_was_computed(text, computed, wrong):
    found = fault(check("figures"), text, "15% of 1.2 million\nname,in,out\nJo,120,340", computed)

    assert found == (wrong and f"it gives {wrong}, which run_python did not print")


def test_figures_have_to_be_computed_and_given():
    assert fault(check("figures"), "It is 42.") == "its figures were not worked out with run_python"
    assert fault(check("figures"), "1. A lot.", computed="1") == "it gives none of the figures that were computed"


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ('"" if "tea" in text else "it has no tea"', [(True, "about tea")]),
        ('"" if "milk" in text else "it has no milk"', [(False, "it has no milk")]),
        ('"milk" in text', [(False, 'it does not meet "about tea"')]),
        ("text[99]", []),
        ("len(text)", []),
    ],
)
async def test_a_check_in_python_is_run_and_a_broken_one_gives_no_measure(code, found):
    checks = [Check(kind="python", text=code, quote="about tea")]

    measures = await run_checks(checks, "Have tea.", Grounds(TODAY), Python())

    assert [(one.passed, one.found) for one in measures] == found
