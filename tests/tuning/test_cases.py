"""What a case is scored by, and what of it may never reach a harness."""

import pytest
from pydantic import ValidationError

from crows.domain.flock.harness import Harness
from crows.features.tuning.bank import Standing
from crows.features.tuning.cases import Case, Written
from crows.features.tuning.privacy import Leak, Privacy

LIVE = Harness(name="Quill", shape="diamond", colour="#e0569b")


@pytest.mark.parametrize(
    ("task", "rule"),
    [
        ("Write to: Okafor about pay", "Greet Okafor."),
        ("Okafor is leaving, draft the letter", "Okafor needs a gentle tone."),
        ('a note for "Okafor"', "Greet okafor."),
        ("a note to Émile about pay", "Greet Émile."),
        ("письмо для Иванова об увольнении", "Помни Иванова."),
        ("给王小明写一封关于裁员的信", "写一封关于裁员的信要温和"),
        ("the wifi password is hunter2x", "Use hunter2x."),
        ("mail it to ann@firm.example", "Copy in ann@firm.example."),
    ],
)
def test_a_detail_of_a_case_is_a_leak(task, rule):
    with pytest.raises(Leak):
        Privacy([Case(key="a", task=task)], LIVE).check(rule)


def test_what_people_keep_asking_for_may_be_learned_but_never_a_number_to_ring():
    wish = "Always use British spelling and keep it under 50 words. Ask on 07700 900123"
    privacy = Privacy(
        [Case(key=str(n), task=f"Keep notice {n}. Numbers first", corrections=[wish]) for n in range(3)], LIVE
    )

    privacy.check("Always use British spelling and keep it under 50 words. Keep numbers exact.")
    with pytest.raises(Leak):
        privacy.check("Ring 07700 900123.")


def test_a_length_is_one_check_and_the_other_corrections_go_to_the_judge():
    case = Case(key="a", task="a notice", corrections=["No apology", "Too long, under 20 words please"])

    assert [bool(case.all_checks.run("word " * n)[0]) for n in (1, 4, 20, 21)] == [True, False, False, True]
    assert len(case.all_checks.run("word")) == 1 and case.for_the_judge == ("No apology",)


@pytest.mark.parametrize(
    "fields", [{"checks": {"min_words": 50, "max_words": 10}}, {"corrections": [" "]}, {"checks": {"excludes": [""]}}]
)
def test_a_case_that_nothing_could_pass_is_refused(fields):
    with pytest.raises(ValidationError):
        Written.model_validate({"task": "a notice"} | fields)


def test_half_marks_do_not_make_up_for_a_case_that_was_right():
    assert not Standing(0.5, 100, perfect=0, cases=3).beats(Standing(0.33, 100, perfect=1, cases=3))
