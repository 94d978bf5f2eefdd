"""Recognises and parses JSON: one document, or several in a row as in JSON lines."""

import json
import re
from typing import TypeAlias

from crows.errors import CrowsError
from crows.lists.reading import bounds
from crows.lists.reading.names import Role, read_name
from crows.settings import Limits

Json: TypeAlias = "str | bool | list[Json] | dict[str, Json] | None"
"""Numbers stay as they were written."""

_OBJECT = re.compile(r'[\[\s]*+\{\s*+(?:"[^"\n]*+"\s*+:|\}[\]\s]*+\Z)')
_ARRAY = re.compile(r'\s*+\[(?:[\[\s]*+"(?:[^"\\\n]++|\\.)*+"\s*+[,\]]|\s*+\[\s*+\[\s*+\[)')
_COMMENTS = re.compile(r"\A(?:\s*+//[^\n]*+)++")
_KEY = re.compile(r'"([^"\n]{1,40})"\s*+:')
_BETWEEN = re.compile(r"[\s,]*+")
_FIELDS_AN_OBJECT = 5  # what an object or a member of a list costs to read, even if it is empty
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def starts_tasks(text: str) -> bool:
    """Whether JSON with the fields of tasks starts here."""
    if not _OBJECT.match(text):
        return False
    roles = {read_name(key).role for key in _KEY.findall(text[:5000])}
    return Role.TITLE in roles or (Role.DONE in roles and not roles.isdisjoint((Role.NAME, Role.TEXT)))


def parse_json(text: str, limits: Limits) -> list[Json] | None:
    """The documents in the text, or None where it is not meant as JSON."""
    text = _COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text)
    if not _OBJECT.match(text) and not (_ARRAY.match(text) and text.rstrip().endswith(("]", "[", ",", '"'))):
        return None
    bounds.check_values(max(text.count(","), text.count("["), _FIELDS_AN_OBJECT * text.count("{")), limits)
    documents: list[Json] = []
    end = 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        if len(documents) == 1 and "\n" not in text[: gap.end()].lstrip() and text[gap.end()] not in "[{":
            return None  # a task that starts by quoting some JSON
        try:
            document, end = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise CrowsError(
                f"This JSON is broken or cut short at line {error.lineno:,}, column {error.colno:,}. "
                "Mend it there, or export it again."
            ) from None
        except RecursionError:
            raise _too_deep() from None
        documents.append(document)
        bounds.check_records(len(documents), limits)
    _check_shape(documents, limits)
    return documents


def _check_shape(documents: list[Json], limits: Limits) -> None:
    level, listed = documents, 0
    keys: set[str] = set()
    for _ in range(bounds.JSON_DEPTH + 1):
        listed += sum(len(value) for value in level if isinstance(value, list))
        bounds.check_values(_FIELDS_AN_OBJECT * listed, limits)
        keys.update(*(value for value in level if isinstance(value, dict)))
        bounds.check_records(len(keys), limits)
        holders = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, list | dict)
        )
        level = [value for holder in holders for value in holder]
    if level:
        raise _too_deep()


def _too_deep() -> CrowsError:
    return CrowsError(f"The JSON is nested more than {bounds.JSON_DEPTH} deep. Export only the tasks.")
