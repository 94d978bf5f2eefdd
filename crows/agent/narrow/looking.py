"""Fetch what a request rests on: a skill, pages, the nest's files, the channel or earlier work."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from crows.agent.context import JobContext
from crows.agent.narrow.request import Request
from crows.agent.ranking import rank
from crows.agent.tools.actions import Action
from crows.events.moves import UseTool
from crows.models.classifier import YesNo
from crows.wording import shorten

_MOST_ADDRESSES, _MOST_PAGES = 3, 6
_CHANNEL_HOURS = 48
_PAGE = re.compile(r"\n\(page \d+ of (\d+)\)$", re.MULTILINE)
_REF = re.compile(r"^(L\d+#\d+|C\d+) · ", re.MULTILINE)
_CITED = re.compile(r"\bL\d+#\d+\b")
_NAMED_BY = {"read_page": "url", "read_file": "path", "open_work": "ref", "open_skill": "name", "read_chat": ""}
"""The tools that give a text in pages, each with the argument that says which text."""

_FITS = YesNo(
    "Is the guide meant for this task?",
    examples=(
        ("Guide: How we word invoices\nTask: Bill Acme for the March work", "yes"),
        ("Guide: How we word invoices\nTask: Write a toast for the party", "no"),
    ),
)


@dataclass(frozen=True)
class Fetched:
    tool: str
    name: str
    text: str
    fault: str
    whole: bool


async def look(ctx: JobContext, request: Request, start: str, addresses: Sequence[str]) -> UseTool | None:
    """The next thing to read, if any. A request that names nothing to read costs no call."""
    if not request.steps and request.can_use("open_skill") and (skill := await _find_skill(ctx, request)):
        return request.call("open_skill", name=skill)
    tried = {(action.tool, _name_of(action)) for action in request.record}
    wanted = [("read_page", address) for address in addresses[:_MOST_ADDRESSES]]
    wanted += [("read_file", path) for path in _named_files(ctx, request)]
    wanted += [("open_work", ref) for ref in _CITED.findall(request.words)[:_MOST_ADDRESSES]]
    wanted += [("open_work", ref) for one in request.record if one.tool == "find_work" for ref in _best_hit(one)]
    for tool, name in wanted:
        if (tool, name) not in tried and request.can_use(tool):
            return request.call(tool, **{_NAMED_BY[tool]: name})
    for tool, arguments in _further_pages(request.record):
        if request.can_use(tool):
            return request.call(tool, **arguments)
    if start in {action.tool for action in request.record} or not request.can_use(start):
        return None
    if start == "read_chat":
        return request.call(start, hours=_CHANNEL_HOURS)
    return request.call(start, query=shorten(request.words, 400)) if start == "find_work" else None


async def _find_skill(ctx: JobContext, request: Request) -> str:
    """The nearest skill, if the words share one with its name and the model finds that it fits."""
    known = request.turn.values["skills"]
    skills = [known[at] for at in rank(request.words, [skill.name for skill in known])] if known else []
    for best in rank(request.words, [f"{skill.name} {skill.description}" for skill in skills])[:1] if skills else ():
        state = f"Guide: {shorten(skills[best].description, 300)}\nTask: {shorten(request.words, 400)}"
        if await ctx.choose(_FITS, state, "no") == "yes":
            return str(skills[best].name)
    return ""


def _named_files(ctx: JobContext, request: Request) -> list[str]:
    """The files in the nest's folder that the words name, but for any that were made for this request."""
    if not (names := set(re.findall(r"(?<![\w./-])[\w./-]+\.\w+", request.words))):
        return []
    names -= {file.path for action in request.record for file in action.files} | {one.name for one in request.files}
    return [path for path in ctx.files.paths() if path in names][:_MOST_ADDRESSES]


def _best_hit(search: Action) -> list[str]:
    return _REF.findall(search.output)[:1]


def _name_of(action: Action) -> str:
    return str(json.loads(action.arguments).get(_NAMED_BY.get(action.tool), ""))


def _texts(record: Sequence[Action]) -> Iterator[tuple[str, str, dict[int, Action], int]]:
    """Each text that was asked for: its tool, its name, the calls by page, and how many pages it has."""
    texts: dict[tuple[str, str], dict[int, Action]] = {}
    for action in record:
        if action.tool in _NAMED_BY:
            texts.setdefault((action.tool, _name_of(action)), {})[json.loads(action.arguments)["page"]] = action
    for (tool, name), pages in texts.items():
        yield tool, name, pages, int([1, *_PAGE.findall(pages[min(pages)].output)][-1])


def _further_pages(record: Sequence[Action]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The calls that read on, which cost no model call. Of a chat, the newest pages come first."""
    for tool, _, pages, last in _texts(record):
        numbers = range(last, 0, -1) if tool == "read_chat" else range(1, last + 1)
        if tool != "open_skill" and all(action.state == "ran" for action in pages.values()):
            arguments = json.loads(pages[min(pages)].arguments)
            yield from ((tool, arguments | {"page": page}) for page in numbers[:_MOST_PAGES] if page not in pages)


def fetched(record: Sequence[Action]) -> list[Fetched]:
    """What the calls brought, with each text's pages joined again."""
    texts = []
    for tool, name, pages, last in _texts(record):
        ran = [pages[page] for page in sorted(pages) if pages[page].state == "ran"]
        fault = "" if ran else f"{tool} failed: {shorten(pages[min(pages)].output, 300)}"
        texts.append(Fetched(tool, name, "".join(_PAGE.sub("", one.output) for one in ran), fault, len(ran) >= last))
    return texts
