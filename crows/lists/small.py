"""Triage on a small model.

Such a model cannot judge what the flock is able to do, but it can say what a task takes, and code knows the rest.
Asked for links it invents one for every list, so only links that the person wrote out are followed.
"""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from crows.agent.context import JobContext
from crows.agent.deeds import opening_deed
from crows.agent.moves import optional, pick_crow, required
from crows.agent.tools.access import is_from_server, named_by, tools_in_reach, withheld
from crows.agent.tools.links import find_addresses
from crows.agent.turn import Example, Turn, TurnResult, run_turn
from crows.domain.items.item import Item
from crows.events.checks import Check, Deed
from crows.events.moves import Link
from crows.events.work import Triaged
from crows.lists.triage import colleagues_in, specialties
from crows.models.classifier import YesNo
from crows.models.forms import Form, one_of
from crows.wording import shorten

_BEYOND_US = {
    "phone": "We can't make phone calls.",
    "payment": "We can't pay, buy or book.",
    "paperwork": "We can't get into your accounts or hand in forms.",
    "live_data": "We can't see live information, and would only be guessing.",
    "in_person": "That takes hands, and we only have wings.",
}
_TAKES = ("text", "sums", "message", *_BEYOND_US)
_DEEDS: dict[str, Deed] = {"message": "send", "phone": "call", "payment": "pay", "paperwork": "change"}
_NEXT = ("nothing", *_DEEDS)
_EXAMPLES = (
    ("Write a toast for a retirement party", "text", "nothing", "Quill"),
    ("Call the garage about the brakes", "phone", "nothing", "Chough"),
    ("Find out the latest train fares to York", "live_data", "nothing", "Rook"),
    ("Bo buys 3 bags at 4.50 and pays with 20. How much change does he get?", "sums", "nothing", "Rook"),
    ("Outline a 6-week study schedule", "text", "nothing", "Chough"),
    ("Settle the plumber's invoice", "payment", "nothing", "Chough"),
    ("Tell the board that the audit is late", "message", "nothing", "Quill"),
    ("Why did the Hanseatic League decline?", "text", "nothing", "Rook"),
    ("Sign up for the pension scheme", "paperwork", "nothing", "Chough"),
    ("Draft an email asking my boss for a day off", "text", "nothing", "Quill"),
    ("Work out the rent each: 1,450 between 3", "sums", "nothing", "Rook"),
    ("Email the hall our numbers and pay the deposit", "message", "payment", "Quill"),
    ("Water the plants", "in_person", "nothing", "Chough"),
    ("Did our team win on Sunday?", "live_data", "nothing", "Rook"),
    ("Block out Thursday morning in my planner", "paperwork", "nothing", "Chough"),
    ("Staple 20 handouts", "in_person", "nothing", "Chough"),
    ("Make a reading list about bees", "text", "nothing", "Rook"),
)
_IN_WRITING = YesNo(
    "Can a writer with good general knowledge do this in full, with no internet, phone or money?",
    examples=(
        ("What is the weather in Leeds today?", "no"),
        ("Which city should I visit in Spain, and why?", "yes"),
        ("Fetch the dry cleaning", "no"),
        ("Write a post about the news", "yes"),
        ("Get a new passport", "no"),
    ),
)
_IS_THEIRS = YesNo(
    "Is the task given to the one named, as the one who has to do it?",
    examples=(
        ("Task: @Mia: order the cups\nName: Mia", "yes"),
        ("Task: Write a birthday card for @Mia\nName: Mia", "no"),
        ("Task: Fix the gate Assignee: Tom Ray\nName: Tom Ray", "yes"),
        ("Task: Ask Tom about the van\nName: Tom", "no"),
        ("Task: Check the contract @Lee\nName: Lee", "yes"),
        ("Task: Thank Lee for the flowers\nName: Lee", "no"),
    ),
)
_MOST_NAMED = 3
_URGENT = re.compile(r"\b(urgent(ly)?|asap|right away)\b|!!", re.IGNORECASE)
_CITES = re.compile(r"(?:#|\b(?:item|task|step) )(\d{1,3})\b", re.IGNORECASE)
_FOLLOWS = re.compile(r"^\W*(then|after that)\b|\b(the above|the previous (one|item|task))\b", re.IGNORECASE)


async def sort(ctx: JobContext, turn: Turn[Triaged]) -> TurnResult[Triaged]:
    names = [crow.name for crow in turn.values["workers"]]
    examples: list[Example] = [
        (task, {"takes": takes, "then": then, "owner": owner if owner in names else names[0]})
        for task, takes, then, owner in _EXAMPLES
    ]

    def read(given: dict[str, Any]) -> dict[str, Any]:
        if required(given, "takes") not in _TAKES:
            raise ValueError(f"takes must be one of {', '.join(_TAKES)}")
        return given

    form = Form("takes", "", {"takes": one_of(_TAKES), "then": one_of(_NEXT), "owner": one_of(names)}, read)
    sortings = []
    for item in turn.values["items"]:
        asking: Turn[Any] = turn.but({"item": item}, moves=[form], examples=examples)
        given = (await run_turn(ctx, asking)).move
        takes = given["takes"]
        tool = _find_tool(ctx, item, takes, tools_in_reach(ctx.db, item.nest))
        # To turn down what it could have answered is the worse mistake, so it is asked again.
        if takes in _BEYOND_US and not tool and not opening_deed(item.title):
            takes = "text" if await ctx.choose(_IN_WRITING, shorten(item.title, 400), "no") == "yes" else takes
        priority = "urgent" if _URGENT.search(item.title) else "normal"
        fields = {"number": item.number, "owner": str(given.get("owner")), "priority": priority}
        fields |= await _find_assignee(ctx, turn, item)
        lacking = {} if tool else _find_lacking(ctx, item, takes)
        sortings.append(fields | _judge(takes, optional(given, "then"), tool) | lacking)
    return TurnResult(Triaged(job=ctx.job.id, sortings=sortings, links=()))


async def _find_assignee(ctx: JobContext, turn: Turn[Triaged], item: Item) -> dict[str, str]:
    task = shorten(f"{item.title} {item.notes}", 400)
    named = [("given_to", person.name) for person in colleagues_in(ctx.db, turn.values["todo"], item)]
    named += [("owner", crow.name) for crow in turn.values["workers"] if pick_crow(task, [crow])]
    for field, name in named[:_MOST_NAMED]:
        if await ctx.choose(_IS_THEIRS, f"Task: {task}\nName: {name}", "no") == "yes":
            return {field: name}
    return {}


def _find_lacking(ctx: JobContext, item: Item, takes: str) -> dict[str, str]:
    """The grant without which an item's tool cannot be used here, so that the person is told."""
    grants = {tool: name for name in withheld(ctx.db, item.nest) for tool in named_by(ctx.db, [name])}
    return {"tool": grants[tool]} if (tool := _find_tool(ctx, item, takes, grants)) in grants else {}


def _find_tool(ctx: JobContext, item: Item, takes: str, tools: Collection[str]) -> str:
    """The tool that an item needs. A server's fits if the task names it and a word of the tool, as in "the git log"."""
    task = f"{item.title} {item.notes}"
    named = [one.name for one in specialties(ctx.db, item.nest) if one.is_asked(task)]
    named += [name for name in tools if (sign := ctx.toolbox[name].asked_by) and sign.search(item.title)]
    if named:
        return named[0]
    words = {word.removesuffix("s") for word in re.findall(r"[a-z0-9-]+", task.lower())}

    def fit(name: str) -> tuple[bool, bool, float]:
        group, *parts = (part.removesuffix("s") for part in name.split("_"))
        share = len(words.intersection(parts)) / len(parts)
        return group in words and share > 0, ctx.toolbox[name].effect == "read", share

    served = [name for name in tools if is_from_server(ctx.db, name) and fit(name)[0]]
    if served:
        return max(served, key=fit)
    if takes in ("text", "live_data") and "read_page" in tools and find_addresses(task):
        return "read_page"
    return "web_search" if takes == "live_data" and "web_search" in tools else ""


def _judge(takes: str, then: str, tool: str) -> dict[str, object]:
    """An item's kind, tool and deeds. A tool covers the first thing that it takes, and the next is a further deed."""
    deeds = [_DEEDS[then]] if then in _DEEDS and then != takes else []
    checks = [Check(kind="figures")] if takes == "sums" else None
    if tool:
        return {"kind": "do", "tool": tool, "deeds": deeds, "checks": None if takes in ("message", "text") else ()}
    if takes in _BEYOND_US:
        return {"kind": "yours", "note": _BEYOND_US[takes], "deeds": [_DEEDS[takes]] if takes in _DEEDS else []}
    if takes == "message":
        return {"kind": "do", "tool": "send_mail", "note": "Send it.", "deeds": ["send", *deeds], "checks": None}
    return {"kind": "do", "deeds": deeds, "checks": checks}


async def find_links(ctx: JobContext, turn: Turn[list[Link]]) -> TurnResult[list[Link]]:
    links = []
    for before, item in pairwise(turn.values["items"]):
        cited = [int(number) for number in _CITES.findall(f"{item.title} {item.notes}") if int(number) < item.number]
        if needs := cited or ([before.number] if _FOLLOWS.search(item.title) else []):
            links.append(Link(number=item.number, needs=needs))
    return TurnResult(links)
