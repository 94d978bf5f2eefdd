import pytest

from crows.agent.checks.drawing import read_checks
from tests.checks.trying import check


def row(quote, *one):
    return check(*one).model_dump() | {"quote": quote}


def drawn(task, *rows):
    return [one.model_copy(update={"quote": ""}) for one in read_checks(list(rows), task)]


@pytest.mark.parametrize(
    ("task", "one"),
    [
        ("under 1,500 words", ("words", "under", 1500)),
        ("höchstens 1.500 Wörter", ("words", "at most", 1500)),
        ("fewer than 5 sentences", ("sentences", "at most", 4)),
        ("400字以内で", ("characters", "at most", 400)),
        ("five ideas for Q3 2027", ("items", 5)),
        ("trois idées", ("items", 3)),
        ("no bullet points", ("bullets", 0)),
        ("two versions, split by 6 stars", ("parts", "******", 2)),
        ("a 90-minute kickoff", ("minutes", 90)),
        ("anderthalb Stunden", ("minutes", 90)),
        ("un atelier de 1h30", ("minutes", 90)),
        ("1時間半の会議", ("minutes", 90)),
        ("a 2.5 hour class", ("minutes", 150)),
        ("from 11:30 to 1pm", ("minutes", 90)),
        ("a budget of $5k", ("total", "at most", 5000)),
        ("un budget de 2 500 €", ("total", 2500)),
        ("予算50万円", ("total", 500_000)),
        ("$40 a head for 12", ("total", "at most", 480)),
        ("don\u2019t say “cheap”", ("lacks", "cheap")),
        ("no exclamation marks", ("lacks", "!")),
        ("each line under ten words", ("python", "all(len(l.split()) < 10 for l in text.splitlines())")),
    ],
)
def test_a_sound_check_is_kept(task, one):
    assert drawn(f"Write it, {task}.", row(task, *one)) == [check(*one)]


@pytest.mark.parametrize(
    ("quote", "one"),
    [
        ("in the style of a pirate", ("judge", "sounds like a pirate")),
        ("", ("format", "table")),
        ("a 2 hour talk in under 100 words", ("words", "under", 100)),
        ("under 200 words", ("words", "under", 150)),
        ("keep it short", ("words", "at most", 100)),
        ("a 2 hour talk", ("minutes", 2)),
        ("a 2 hour talk", ("minutes", 45)),
        ("a list of ideas", ("items", 0)),
        ("a list of ideas", ("bullets", "at least", 0)),
        ("a list of ideas", ("bullets", "under", 0)),
        ("a list of ideas", ("items", 2.5)),
        ("a list of ideas", ("items", float("nan"))),
        ("a list of ideas", ("has", "Kind regards")),
        ("a list of ideas", ("has",)),
        ("a list of ideas", ("parts", "Idea", 3)),
        ("a list of ideas", ("file", "pdf")),
        ("a list of ideas", ("language", "Klingon")),
        ("a list of ideas", ("python", "len(text")),
        ("a list of ideas", ("python", '"it is wrong"')),
    ],
)
def test_a_check_that_is_broken_or_was_not_asked_for_is_dropped(quote, one):
    task = "Plan a 2 hour talk in under 200 words, with a list of ideas, and keep it short."

    assert drawn(task, row(quote, *one), row("a list of ideas", "format", "list")) == [check("format", "list")]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (("title", "<<Title>>"), ("title", "<<>>")),
        (("title", "<<"), ("title", "<<>>")),
        (("title", "**Title**"), ("title", "**")),
        (("title", "# Q3: the plan"), ("title",)),
        (("wrapped", "“…”"), ("wrapped", '"')),
        (("case", "Lowercase"), ("case", "lower")),
        (("file", ".XLSX"), ("file", "xlsx")),
        (("language", "pt-BR"), ("language", "pt")),
        (("lacks", "I"), ("judge", "as I said")),
    ],
)
def test_a_check_is_read_as_it_was_meant(given, meant):
    assert drawn("Do it as I said", row("as I said", *given)) == [check(*meant)]


def test_a_quote_may_leave_words_out():
    task = "Keep the note to the landlord, who never reads much, under 80 words"

    assert drawn(task, row("keep the note ... under 80 words", "words", "under", 80)) == [check("words", "under", 80)]


def test_checks_that_no_draft_could_pass_together_are_dropped():
    task = 'In French and German, 50 to 80 words, no commas, ending "Bye, all"'
    kept = [("words", "at least", 50), ("words", "at most", 80), ("ends", "Bye, all")]
    dropped = [("language", "fr"), ("language", "de"), ("lacks", ",")]

    assert drawn(task, *(row(task, *one) for one in (*kept, *dropped, *kept))) == [check(*one) for one in kept]


@pytest.mark.parametrize(
    "rows", [None, "words", [None, 3, [], {}, {"kind": "rhymes"}, {"kind": "words", "number": "x"}]]
)
def test_what_is_no_check_is_passed_over(rows):
    assert read_checks(rows, "anything") == ()
