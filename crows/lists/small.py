"""Triage on a small model.

Such a model cannot judge what the flock is able to do, but it can say what a task takes, and code knows the rest.
Asked for links it invents one for every list, so only links that the person wrote out are followed.
"""

import re
from functools import partial
from itertools import pairwise
from typing import Any

from crows.agent.claims import asks_for_a_deed
from crows.agent.context import JobContext
from crows.agent.moves import required
from crows.agent.tools.access import is_from_server, tools_in_reach
from crows.agent.tools.links import find_addresses
from crows.agent.turn import Example, Turn, TurnResult, run_turn
from crows.domain.items.item import Item
from crows.events.moves import Link, Sorting
from crows.events.work import Triaged
from crows.lists.triage import specialties
from crows.models.forms import Form, one_of

_BEYOND_US = {
    "phone": "We can't make phone calls.",
    "payment": "We can't pay, buy or book.",
    "paperwork": "We can't get into your accounts or hand in forms.",
    "live_data": "We can't see live information, and would only be guessing.",
    "in_person": "That takes hands, and we only have wings.",
}
_TAKES = ("text", "message", *_BEYOND_US)
_EXAMPLES = (
    ("Write a toast for a retirement party", "text", "Quill"),
    ("Call the garage about the brakes", "phone", "Chough"),
    ("Find out the latest train fares to York", "live_data", "Rook"),
    ("Outline a study schedule for March", "text", "Chough"),
    ("Settle the plumber's invoice", "payment", "Chough"),
    ("Tell the board that the audit is late", "message", "Quill"),
    ("Pros and cons of gas and induction hobs", "text", "Rook"),
    ("Sign up for the pension scheme", "paperwork", "Chough"),
    ("Make a reading list about bees", "text", "Rook"),
    ("Water the plants", "in_person", "Chough"),
)
_URGENT = re.compile(r"\b(urgent(ly)?|asap|right away)\b|!!", re.IGNORECASE)
_CITES = re.compile(r"(?:#|\b(?:item|task|step) )(\d{1,3})\b", re.IGNORECASE)
_FOLLOWS = re.compile(r"^\W*(then|after that)\b|\b(the above|the previous (one|item|task))\b", re.IGNORECASE)


async def sort(ctx: JobContext, turn: Turn[Triaged]) -> TurnResult[Triaged]:
    names = [crow.name for crow in turn.values["workers"]]
    examples: list[Example] = [
        (task, {"takes": takes, "owner": owner if owner in names else names[0]}) for task, takes, owner in _EXAMPLES
    ]

    def read(item: Item, given: dict[str, Any]) -> Triaged:
        takes = required(given, "takes")
        if takes not in _TAKES:
            raise ValueError(f"takes must be one of {', '.join(_TAKES)}")
        priority = "urgent" if _URGENT.search(item.title) else "normal"
        fields = {"number": item.number, "owner": str(given.get("owner")), "priority": priority}
        sorting = fields | _judge(ctx, takes, item, _find_tool(ctx, item, takes))
        return Triaged(job=ctx.job.id, sortings=[sorting], links=())

    sortings: list[Sorting] = []
    for item in turn.values["items"]:
        form = Form("takes", "", {"takes": one_of(_TAKES), "owner": one_of(names)}, partial(read, item))
        sortings += (await run_turn(ctx, turn.but({"item": item}, moves=[form], examples=examples))).move.sortings
    return TurnResult(Triaged(job=ctx.job.id, sortings=sortings, links=()))


def _find_tool(ctx: JobContext, item: Item, takes: str) -> str:
    """The tool that an item needs. A server's fits if the task names it and a word of the tool, as in "the git log"."""
    tools, task = tools_in_reach(ctx.db, item.nest), f"{item.title} {item.notes}"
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


def _judge(ctx: JobContext, takes: str, item: Item, tool: str) -> dict[str, str]:
    if tool in ctx.toolbox and ctx.toolbox[tool].asked_by:  # its first word is that tool's deed
        return {"kind": "prepare" if asks_for_a_deed(item.title.partition(" ")[2], tool) else "do", "tool": tool}
    if tool:
        return {"kind": "prepare" if asks_for_a_deed(item.title, f"{tool} look_up") else "do", "tool": tool}
    if takes in _BEYOND_US:
        return {"kind": "yours", "note": _BEYOND_US[takes]}
    if takes == "message" and asks_for_a_deed(item.title, "send_mail"):
        return {"kind": "prepare", "tool": "send_mail", "note": "The task asks for more than a message."}
    if takes == "message":
        return {"kind": "do", "tool": "send_mail", "note": "Send it."}
    return {"kind": "prepare" if asks_for_a_deed(item.title) else "do"}


async def find_links(ctx: JobContext, turn: Turn[list[Link]]) -> TurnResult[list[Link]]:
    links = []
    for before, item in pairwise(turn.values["items"]):
        cited = [int(number) for number in _CITES.findall(f"{item.title} {item.notes}") if int(number) < item.number]
        if needs := cited or ([before.number] if _FOLLOWS.search(item.title) else []):
            links.append(Link(number=item.number, needs=needs))
    return TurnResult(links)
