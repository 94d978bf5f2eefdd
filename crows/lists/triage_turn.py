"""The jobs in which the triager sorts items, and looks for links between them."""

from contextlib import suppress
from typing import Any

from crows.agent.context import JobContext, Unusable
from crows.agent.moves import optional
from crows.agent.tools.toolbox import tools_in_reach
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.nests import members
from crows.events.moves import Link, Sorting
from crows.events.work import Linked, Triaged
from crows.lists import small
from crows.lists.triage import LinkPass, TriageBatch, specialties
from crows.models.forms import Form, field, one_of, record

_NEEDS = field("array", "numbers of items whose result this one needs; usually none", items=field("integer"))
_SAME_AS = field("integer", "the number of an earlier item that asks for the very same thing, or 0")


async def sort_batch(ctx: JobContext, brief: TriageBatch) -> Triaged:
    def read(given: dict[str, Any]) -> Triaged:
        sortings = []
        for row in _rows(given):
            with suppress(ValueError):
                sortings.append(_read_sorting(row))
        return Triaged(job=ctx.job.id, sortings=sortings, links=_read_links(given))

    numbers = ",".join(map(str, brief.numbers))
    items = ctx.db.all(Item, f"where list = ? and number in ({numbers}) order by number", ctx.job.list)
    workers, tools = members.workers(ctx.db, ctx.job.nest), tools_in_reach(ctx.db, ctx.job.nest)
    fields = {
        "number": field("integer"),
        "kind": one_of(["do", "prepare", "ask", "yours"]),
        "owner": one_of(crow.name for crow in workers),
        "priority": one_of(["urgent", "normal", "low"]),
        "topic": field("string", "a word or two, the same for related items"),
        "note": field("string", 'prepare: the step left to the person; ask: the question; yours: why; do: ""'),
        "needs": _NEEDS,
        "same_as": _SAME_AS,
    }
    offered = [(name, ctx.toolbox[name].description, crows) for name, crows in tools.items()]
    offered += [(one.name, about, [crow]) for one, (about, crow) in specialties(ctx.db, ctx.job.nest).items()]
    if offered:
        fields["tool"] = one_of(
            ["none", *(name for name, *_ in offered)], "the tool that it cannot be finished without"
        )
    form = Form("triage", "Sort every item, once each.", {"items": field("array", items=record(fields))}, read)
    values, triager = {"items": items, "workers": workers, "tools": offered}, roster.first(ctx.db, "triager")
    with suppress(Unusable):  # the rule falls back, item by item
        return (await run_turn(ctx, Turn(triager, "lists/triage.j2", values, [form], "triage", small=small.sort))).move
    return Triaged(job=ctx.job.id, sortings=(), links=())


async def find_links(ctx: JobContext, brief: LinkPass) -> Linked:
    items = ctx.db.all(Item, "where list = ? and state not in ('merged', 'cancelled') order by number", ctx.job.list)
    link, triager = (
        record({"number": field("integer"), "needs": _NEEDS, "same_as": _SAME_AS}),
        roster.first(ctx.db, "triager"),
    )
    form = Form("links", "Name only the items that have a link.", {"items": field("array", items=link)}, _read_links)
    turn = Turn(triager, "lists/links.j2", {"items": items}, [form], "triage", small=small.find_links)
    with suppress(Unusable):  # work goes on without links, each item by itself
        return Linked(job=ctx.job.id, links=(await run_turn(ctx, turn)).move)
    return Linked(job=ctx.job.id, links=())


def _rows(given: dict[str, Any]) -> list[dict[str, Any]]:
    if not isinstance(given.get("items"), list):
        raise ValueError("items must be a list")
    return [row for row in given["items"] if isinstance(row, dict)]


def _read_sorting(row: dict[str, Any]) -> Sorting:
    priority = optional(row, "priority").lower()
    return Sorting.model_validate(
        {
            "number": row.get("number"),
            "kind": optional(row, "kind").lower(),
            "owner": str(row.get("owner")),
            "priority": priority if priority in ("urgent", "low") else "normal",
            **{name: optional(row, name) for name in ("topic", "tool", "note")},
        }
    )


def _read_links(answer: dict[str, Any]) -> list[Link]:
    links = []
    for row in _rows(answer):
        with suppress(ValueError):
            given = {name: row[name] for name in ("number", "needs", "same_as") if row.get(name)}
            if len(given) > 1:
                links.append(Link.model_validate(given))
    return links
