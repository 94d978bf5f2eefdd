"""Checks in code on what a crow wrote: deeds that the tool record does not show, and blanks left unfilled.

The patterns are English. They are the first net, not the only one: triage and the reviewer read any language.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Deed:
    asked: str
    done: str
    things: str
    tool: str
    """Words in the name of a tool whose record can make the claim true."""


_DEEDS = (
    Deed(
        r"send|e-?mail|mail|message|text|forward|notify|invite|reply|tell|remind|chase|contact",
        r"sent|e-?mailed|mailed|messaged|texted|forwarded|notified|invited|contacted",
        r"e-?mail|mail|message|letter|note|invite|invitation|reminder|reply",
        r"send|mail|message|notify|invite|reply|comment",
    ),
    Deed(r"call|phone|ring", r"called|phoned|rung|rang|spoken (?:to|with)|spoke (?:to|with)", r"call", r"phone|dial"),
    Deed(
        r"pay|buy|order|purchase|renew|transfer|settle",
        r"paid|bought|ordered|purchased|renewed|transferred|settled",
        r"payment|bill|invoice",
        r"pay|order|purchase|transfer|buy",
    ),
    Deed(
        r"book|reserve|reschedule|cancel",
        r"booked|reserved|rescheduled|cancell?ed",
        r"booking|reservation",
        r"book|reserv|event|schedul|cancel",
    ),
    Deed(
        r"publish|post|tweet|submit|upload|deploy",
        r"published|posted|tweeted|submitted|uploaded|deployed",
        r"post",
        r"publish|post|submit|upload|deploy|create|comment",
    ),
    Deed(
        r"look up|google", r"looked (?:it |that )?up|searched (?:online|the web)|checked online", r"search", r"look_up"
    ),
    Deed(r"commit", r"committed(?! to)", r"commit|changes?", r"commit"),
    Deed(r"push", r"pushed", r"commit|changes?|branch", r"push"),
    Deed(r"save", r"saved", r"file", r"write|save|create|edit|update"),
)

_ADVERBS = r"(?:(?:just|now|already|also|successfully|duly|(?:gone|went) ahead and) )*"
_UNREAL = re.compile(
    r"\b(?:if|once|when|after|before|until|unless|whether|that|ensure|make sure|not|no|cannot|\w+n't)\b[^,;:]*$", re.I
)
_GREETING = re.compile(r"^\W*(?:(?:dear|hi|hello|hey)\b[^\n.!?]{0,40}[,:!]\W*$|subject\W*:)", re.I | re.M)
_QUOTED = re.compile(r"^```.*?(?:^```|\Z)|^>[^\n]*", re.S | re.M)
_BLANK = re.compile(
    r"\[[^\]\n]{0,30}\b(?:name|date|time|day|address|number|amount|place|location|company|details?|insert|your)\b"
    r"[^\]\n]{0,30}\](?!\()",
    re.I,
)


def find_blank(text: str, task: str) -> str | None:
    return next((blank for blank in _BLANK.findall(text) if blank not in task), None)


def asks_for_a_deed(task: str, tool: str = "write_file") -> bool:
    """Whether a task, on its face, asks for something that neither writing nor this tool can do."""
    return any(_is_asked(deed, task) for deed in _DEEDS if not re.search(deed.tool, f"write_file {tool}"))


def _is_asked(deed: Deed, task: str) -> bool:
    return bool(re.search(rf"(?:^\W*|[,;:.] |\b(?:and|then|please) )(?:{deed.asked})\s", task, re.I))


def find_false_claim(text: str, task: str, tools_run: Collection[str], failed: Collection[str] = ()) -> str | None:
    """The first sentence that claims a deed with no record. `task` is everything that the person wrote."""
    # A draft speaks for the person ("I have paid the rent"), so it only counts where the task asked for that deed.
    own = _GREETING.split(_QUOTED.sub("", text), maxsplit=1)[0]
    for deed in _DEEDS:
        if any(re.search(deed.tool, tool) for tool in tools_run):
            continue
        asked = _is_asked(deed, task) or any(re.search(deed.tool, tool) for tool in failed)
        if not asked and re.search(rf"\b(?:{deed.done})\b", task, re.I):
            continue  # the person said so themselves
        for sentence in _sentences(text if asked else own):
            claim = _pattern(deed, asked, reporting="read" in tools_run).search(sentence)
            if claim and not _UNREAL.search(sentence[: claim.start()]) and not sentence.endswith("?"):
                return sentence
    return None


def _sentences(text: str) -> Iterator[str]:
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text.replace("’", "'").replace("*", "")):
        yield sentence.strip()


def _pattern(deed: Deed, asked: bool, reporting: bool) -> re.Pattern[str]:
    """The pattern for claims of a deed. In a report on something read, "the invoice was paid" is news and no claim."""
    done = rf"{_ADVERBS}(?:{deed.done})\b"
    subject = r"\w+" if asked else rf"(?:the|your) (?:{deed.things})"
    forms = [
        rf"\bI(?:'ve| have) {done}",
        rf"\bI {done}" if asked else rf"\bI {done} (?:it|them|the (?:{deed.things}))\b",
        rf"\b{subject}(?: (?:to|for) [\w@. ]{{1,60}}?)?(?: (?:has|have) {_ADVERBS}been|'s been| was| is now) {done}",
        rf"^\W*(?:done\W+|all )?(?:(?:{deed.things}) )?{done}(?:\W*$| (?:it|to \S+@\S+|successfully)\b)",
    ]
    if reporting and not asked:
        del forms[2:]
    if asked:
        forms += [rf"^\W*(?:done\W+)?(?:\w+ )?{done}(?! by| from)", rf"\bwe(?:'ve| have) {done}"]
    return re.compile("|".join(forms), re.I)
