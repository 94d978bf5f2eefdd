"""What a line's words say about it, where its marks say nothing. Mostly English: `doubt` says when to ask a model."""

import re

_VERBS = """
    add analyse analyze answer apply approve archive arrange ask audit book bring build buy calculate call cancel change
    chase check choose clean clear close collect compare compile complete confirm contact convert create debug decide
    delete deploy design do document draft drop edit email estimate explain feed figure file fill find finish fix follow
    get give go hire implement improve install investigate invite look make meet merge message migrate move order
    organise organize outline pack pay phone pick ping plan post prep prepare print proofread propose publish put read
    refactor register remind remove rename renew repair replace reply research reschedule return review revise rewrite
    ring run schedule sell send set share ship sign sketch sort start submit summarise summarize take talk tell test
    text tidy translate try update upgrade upload verify visit walk wash water write
"""
_ANY_VERB = "|".join(_VERBS.split())
_LEAD_IN = r"(?:(?:also|and|oh|then|finally|plus|please|pls|p\.?s\.?|(?:can|could) (?:you|someone))[,:]? ){0,4}"
_DUTY = r"(?:(?:i|we) (?:also |still )?)?(?:need to|have to|must|should|remember|don['’]?t forget)"
_DAYS = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_TASK = _words(rf"{_LEAD_IN}(?:{_ANY_VERB}|{_DUTY}) \S")
_POINTS_AT_LIST = _words(r"\b(?:the following|below|as follows|these|this list|here(?: is| are|['’]s))\b")
_ABOUT_THE_LIST = _words(
    r"\b(?:do|done|finish|complete|take care|need to|have to|remember|forget|following|items|things|these:)"
)
_LIST_NOUN = "to[- ]?do['’]?s?|tasks?|(?:check|wish)?list|backlog|errands|chores"
_LIST_WORD = rf"{_LIST_NOUN}|today|tomorrow|week(?:end)?|{_DAYS}"
_LIST_NAME = _words(
    rf"(?:(?:my|our|the|this|next|open|things|stuff|shopping|grocery|for|{_LIST_WORD})(?:['’]s)? ){{0,4}}"
    rf"(?:{_LIST_WORD})|in progress|doing|later|someday"
)
_MENTIONS_LIST = _words(rf"\b(?:{_LIST_WORD})\b")
_NAMES_LIST = _words(rf"\b(?:{_LIST_NOUN})\b")
_ACTIONS = _words(r"actions?(?: items?| points?)?|next steps|follow[- ]?ups?")
_BACKGROUND = _words(
    r"attendees|attendance|attending|participants|present|absent|apologies|agenda|(?:meeting )?notes|minutes"
    r"|discussion|decisions?(?: made)?|summary|background|context|links|references|resources"
)
_DONE = _words(
    r"(?:already |recently )?(?:done|completed?|finished|closed|resolved|shipped|cancell?ed|archived?|won['’]?t do"
    r"|erledigt|fait|terminé|hecho|feito|klaar|готово|已完成|完成|完了)"
    r"(?: (?:tasks|items|today|yesterday|so far|(?:this|last) (?:week|month|sprint)))?"
)
_GREETING = _words(
    r"(?:hi|hello|hey|dear|hallo|hola|bonjour|good (?:morning|afternoon|evening))"
    r"(?:(?:,? [\w@.]+){0,3}[,!.:]|,? [\w@.]+)?"
)
_SIGN_OFF = _words(
    r"(?:(?:many )?thanks|thank you|thx|cheers|(?:best|kind|warm) (?:regards|wishes)|regards|all the best|best"
    r"|sincerely|danke|merci|gracias)(?: all| everyone| team| again| a lot| so much| in advance)?(?:[,!.](?: \w+)?)?"
    r"|that['’]s (?:all|it)[.!]?|sent from my .*"
)
# These four only ever raise a doubt.
_RECORD = _words(r"\b(?:minutes|meeting|notes|sync|stand-?up|retro|recap|change ?log)\b")
_STATEMENT = _words(r"\b(?:is|are|was|were|has|had|will|we)\b|^(?:\w++ )?\w{2,}[^\We]ed\b|^agreed\b")
_OWED = _words(r"\b(?:will|should|must|needs?|action|to-?do)\b")
_MAYBE_DONE = re.compile(r"\b(?:DONE|FIXED|COMPLETED?)\b|(?i:(?:^|[(\[:-] ?)(?:done|fixed|completed|implemented)\b)")
_EDGES = re.compile(r"[\W\d_]*+(.*[^\W\d_])?")


def sounds_like_task(text: str) -> bool:
    return bool(_TASK.match(text)) and not points_at_list(text)


def asks_one_thing(label: str) -> bool:
    """Whether a label such as "Compare these vendors:" is itself the task, and what follows only its material."""
    if len(label[:200].split()) < 3 or mentions_list(label) or _ABOUT_THE_LIST.search(label[:200]):
        return False
    return bool(_TASK.match(label))


def points_at_list(text: str) -> bool:
    return bool(_POINTS_AT_LIST.search(text[:200]))


def is_list_name(text: str) -> bool:
    """The whole line is a name such as "TODO" or "This week"."""
    return bool(_LIST_NAME.fullmatch(_bare(text))) or names_actions(text)


def mentions_list(text: str) -> bool:
    return bool(_MENTIONS_LIST.search(text[:200])) or names_actions(text)


def names_list(heading: str) -> bool:
    return bool(_NAMES_LIST.search(heading[:200])) or names_actions(heading)


def names_actions(heading: str) -> bool:
    return bool(_ACTIONS.fullmatch(_bare(heading)))


def names_background(heading: str) -> bool:
    return bool(_BACKGROUND.fullmatch(_bare(heading)))


def names_record(heading: str) -> bool:
    return names_background(heading) or bool(_RECORD.search(heading[:200]))


def means_done(text: str) -> bool:
    return bool(_DONE.fullmatch(_bare(text)))


def is_greeting(text: str) -> bool:
    return len(text) < 60 and bool(_GREETING.fullmatch(text))


def is_sign_off(text: str) -> bool:
    return len(text) < 60 and bool(_SIGN_OFF.fullmatch(text))


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.search(text[:200]))


def hints_at_duty(text: str) -> bool:
    return bool(_OWED.search(text))


def hints_at_done(text: str) -> bool:
    return bool(_MAYBE_DONE.search(text))


def is_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)*_").endswith((".", "!", "?", "。", "！", "？"))


def is_label(text: str) -> bool:
    return text.endswith((":", "："))


def _bare(text: str) -> str:
    """Without the emoji, counts and punctuation around a short line."""
    found = _EDGES.match(text) if len(text) < 60 else None
    return (found[1] or "") if found else ""
