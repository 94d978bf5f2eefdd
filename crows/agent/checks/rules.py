"""The checks as a small model knows them, by plainer names, and which of them a sentence could be demanding.

Offered all of them, such a model finds a rule in every sentence. So it is offered only those whose subject the sentence
names, with the sentence's own numbers. Whether one is demanded, and which way, is still the model's call.
"""

import re
from dataclasses import dataclass
from functools import cache

from crows.agent.checks.numbers import find_numbers
from crows.events.checks import CheckKind

_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELLED = {name: n for n, name in enumerate(_NUMERALS)} | {"once": 1, "twice": 2, "fifteen": 15, "twenty": 20}
_NUMBER = rf"(?<![\w.,])(?:\d{{1,12}}(?:[.,]\d{{1,3}}){{0,4}}|{'|'.join(_SPELLED)})(?![^\W_])"
_QUOTED = re.compile(r"[\"“]([^\"”]{1,300})[\"”]|(?<!\w)['‘](.{1,300}?)['’](?!\w)|: +([^:]{2,300})$")
_GOES_ON = r"the|any?|in|of|to|for|from|on|with|about|that|which|who|what|when|where|why|how|if|whether|count"
"""After these the sentence only goes on, as in "count the words in a string": no word has been named."""
_LISTED = re.compile(
    r"\b(?:(?:[Tt]he|these) (?:key)?(?:words?|letters?|terms?)|keywords?|(?:[Mm]ention|say)(?! a\b)):? "
    rf"(?!(?:{_GOES_ON})(?![\w-]))([\w-]+(?:(?:,? (?:and|or) |, )[\w-]+)*)"
)


@dataclass(frozen=True)
class Rule:
    kind: CheckKind
    subject: str = ""
    """What a sentence has to name."""
    text: str = ""
    is_unit: bool = False
    """Whether its number stands just before its subject."""


COUNTS = {
    "word_count": Rule("words", "word", is_unit=True),
    "sentence_count": Rule("sentences", "sentence", is_unit=True),
    "paragraph_count": Rule("paragraphs", "paragraph|stanza", is_unit=True),
    "line_count": Rule("lines", "line", is_unit=True),
    "character_count": Rule("characters", "characters", is_unit=True),
    "bullet_count": Rule("bullets", "bullet", is_unit=True),
    "part_count": Rule("parts", "part|section|version|answer|response", is_unit=True),
    "placeholder_count": Rule("blanks", "placeholder|bracket"),
    "highlight_count": Rule("highlights", r"highlight|italic|bold|\*\w"),
    "capital_word_count": Rule("capitals", "capital|caps|uppercase"),
    "total_minutes": Rule("minutes", "min|hour", is_unit=True),
    "total_money": Rule("total", "budget"),
}
TIMES_USED, TIMES = "times_used", Rule("uses", r"times\b|once|twice")
FLAGS = {
    "no_commas": Rule("lacks", r"commas?\b", ","),
    "all_lowercase": Rule("case", "lower|upper|capital", "lower"),
    "all_capitals": Rule("case", "capital|caps|upper", "upper"),
    "json": Rule("format", "json", "json"),
    "table": Rule("format", "table", "table"),
    "in_quotation_marks": Rule("wrapped", "quot", '"'),
    "title": Rule("title", "title|heading"),
    "restate_task_first": Rule("starts", "repeat|restat|quoting"),
    "personal_message": Rule("facts", "e?-?mail|invit|letter (to|for)|notice|note|message|announce"),
}
TEXTS = {"must_include": Rule("has"), "must_avoid": Rule("lacks")}
PHRASES = {
    "starts_with": Rule("starts", "start|begin|open"),
    "ends_with": Rule("ends", r"end(s|ing)?\b|finish|last|clos"),
}
LANGUAGE = "language"
NAMES = (*COUNTS, TIMES_USED, *TEXTS, *PHRASES, LANGUAGE, *FLAGS)


def names(rule: Rule, sentence: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{rule.subject})", sentence, re.IGNORECASE))


def numbers_in(sentence: str) -> list[int]:
    return list(dict.fromkeys(round(_value(one[0])) for one in re.finditer(_NUMBER, sentence, re.IGNORECASE)))


def numbers_for(rule: Rule, sentence: str) -> list[int]:
    if not rule.is_unit:
        return numbers_in(sentence) if names(rule, sentence) else []
    between = r"[+ -]*(?:(?:to|and|-) ?\d+ )?(?:[^\W\d]+ ){0,2}"
    found = re.finditer(rf"(?=(?P<n>{_NUMBER}){between}(?P<unit>{rule.subject}))", sentence, re.IGNORECASE)
    return list(dict.fromkeys(round(_value(one["n"]) * (60 if one["unit"].lower() == "hour" else 1)) for one in found))


def _value(number: str) -> float:
    return _SPELLED[number.lower()] if number.lower() in _SPELLED else float(find_numbers(number)[0].value)


def phrases_in(sentence: str) -> list[str]:
    """The phrases that it sets apart, in quotation marks or after a colon."""
    phrases = ((one[1] or one[2] or one[3]).strip(' "“”') for one in _QUOTED.finditer(sentence))
    return [phrase for phrase in phrases if len(phrase.split()) > 2 and phrase[0].isalnum()]


def words_in(sentence: str) -> list[str]:
    """What it speaks of as words: short quotations, abbreviations, and whatever follows "word" or "letter"."""
    found = [phrase for one in _QUOTED.finditer(sentence) if (phrase := one[1] or one[2]) and len(phrase.split()) < 5]
    for listed in () if found else _LISTED.findall(sentence):
        found += re.split(r",? (?:and|or) |, ", listed)
    found = [re.sub(r" [NX]$", "", one) for one in found if any(map(str.isalnum, one)) and "://" not in one]
    return list(dict.fromkeys([*found, *re.findall(r"\b(?:[A-Z]\.)+[A-Z]\b\.?", sentence)]))


def languages_in(sentence: str) -> dict[str, str]:
    named = (
        one or other for one, other in re.findall(r"\b(?:in|into|using|only) ([A-Z]\w+)|\b(\w+) language", sentence)
    )
    return {name: _languages()[name] for name in named if name in _languages()}


@cache
def _languages() -> dict[str, str]:
    from babel import Locale

    return {name: code for code, name in Locale("en").languages.items() if len(code) == 2} | {"Bengali": "bn"}
