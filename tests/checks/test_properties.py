"""What holds of any text. The texts are strung from pieces that the checks look for."""

from hypothesis import given
from hypothesis import strategies as st

from crows.agent.checks.drawing import KINDS, read_checks
from crows.agent.checks.measuring import Grounds, measure
from crows.agent.checks.mending import mend
from crows.agent.checks.particulars import blank_out, find_unsourced
from tests.checks.trying import TODAY, check, fault

PIECES = [
    *"  \n\n,.:;!-–—*#|[]()<>\"'`$€%/0123579İß時分月日٣²",
    *("\n\n", "\r\n", "\n- ", "\n1. ", "\n## ", "**", "\n***\n", "\n```\n", "\n|a|min|\n|-|-|\n|", '{"a": 1}'),
    *(" 9:00", " 10:30", "7pm", "9h", " 20 min", " 2 hours", " $1,200", "1.250", "5k", " 12 March", " 29 Feb", " 2026"),
    *(" Friday", " 555-1234", " jo@example.com", " https://example.com/A", " 4 Elm Road", " Tea", " Any questions?"),
]
CHECKS = [
    *(check(kind, "at most", 9) for kind in ("words", "sentences", "paragraphs", "items", "highlights", "blanks")),
    *(check("lacks", mark) for mark in ",;!—"),
    *(check(kind, "Any questions?") for kind in ("has", "starts", "ends")),
    *(check(kind, marks) for kind, marks in (("title", "<<>>"), ("title", ""), ("wrapped", '"'), ("wrapped", "**"))),
    *(check("format", name) for name in ("json", "table", "list")),
    *(check("case", name) for name in ("lower", "upper")),
    *(check("bullets", 2), check("parts", "***", 2), check("minutes", 90), check("total", 100)),
    *(check("facts"), check("figures")),
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(texts | st.text(), texts)
def test_no_text_makes_a_check_raise(text, sources):
    for one in CHECKS:
        found = measure(one, text, Grounds(TODAY, sources, sources))
        assert found.found
        assert 0 <= found.miss <= 1


@given(texts, st.lists(st.sampled_from(CHECKS), min_size=2, max_size=6))
def test_mending_breaks_no_check_and_leaves_nothing_to_mend(text, checks):
    grounds = Grounds(TODAY)

    after = mend(checks, text, grounds, boldly=True)

    assert [one for one in checks if fault(one, after) and not fault(one, text)] == []
    assert mend(checks, after, grounds, boldly=True) == after


@given(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join), texts)
def test_blanking_leaves_nothing_unsourced(text, sources):
    after = blank_out(text, find_unsourced(text, sources, TODAY))

    assert find_unsourced(after, sources, TODAY) == []


@given(texts)
def test_a_text_is_a_source_for_itself(text):
    assert find_unsourced(text, text, TODAY) == []


@given(st.lists(st.integers(1, 89), min_size=2, max_size=12), st.integers(90, 480))
def test_fitted_lengths_add_up(lengths, whole):
    agenda = "\n".join(f"- Part ({minutes} min)" for minutes in lengths)

    after = mend([check("minutes", whole)], agenda, Grounds(TODAY), boldly=True)

    fitted = [int(line.removeprefix("- Part (").removesuffix(" min)")) for line in after.splitlines()]
    assert (sum(fitted), len(fitted)) == (whole, len(lengths))
    assert min(fitted) > 0


@given(st.sampled_from(KINDS), texts, st.floats() | st.integers(0, 9), texts)
def test_any_check_that_is_kept_can_be_run_and_mended(kind, given, number, text):
    task, kind = f"Do {given}", "has" if kind == "language" else kind  # its model is slow to load
    checks = read_checks([{"kind": kind, "text": given, "number": number, "quote": task}], task)

    after = mend(checks, text, Grounds(TODAY), boldly=True)

    assert all(found.what for one in checks if (found := measure(one, after, Grounds(TODAY))))
