"""The jobs in which the triager sorts items, and looks for links between them."""

from contextlib import suppress
from typing import Any

from crows.agent.context import JobContext, Unusable
from crows.agent.moves import optional
from crows.agent.tools.toolbox import tools_in_reach
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.nests import members
from crows.events.moves import Link, Sorting
from crows.events.work import Linked, Triaged
from crows.lists import small as small_triage
from crows.lists.triage import LinkPass, TriageBatch, specialties
from crows.models.forms import Form, field, one_of, record

_NEEDS = field("array", "numbers of items whose result this one needs; usually none", items=field("integer"))
_SAME_AS = field("integer", "the number of an earlier item that asks for the very same thing, or 0")


async def sort_batch(ctx: JobContext, brief: TriageBatch) -> Triaged:
    db, numbers = ctx.db, ",".join(map(str, brief.numbers))
    items = db.all(Item, f"where list = ? and number in ({numbers}) order by number", ctx.job.list)
    try:
        if ctx.is_small("triage"):
            return Triaged(job=ctx.job.id, sortings=[await small_triage.sort(ctx, item) for item in items], links=())
        rows = await _ask_for_sortings(ctx, items)
    except Unusable:
        rows = []  # the rule falls back, item by item
    sortings = []
    for row in rows:
        with suppress(ValueError):
            sortings.append(_read_sorting(row))
    return Triaged(job=ctx.job.id, sortings=sortings, links=_read_links(rows))


async def _ask_for_sortings(ctx: JobContext, items: list[Item]) -> list[dict[str, Any]]:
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
    form = Form("triage", "Sort every item, once each.", {"items": field("array", items=record(fields))}, _rows)
    values: dict[str, object] = {"items": items, "workers": workers, "tools": offered}
    return await ctx.ask("triage", roster.first(ctx.db, "triager"), "lists/triage.j2", values, [form])


async def find_links(ctx: JobContext, brief: LinkPass) -> Linked:
    items = ctx.db.all(Item, "where list = ? and state not in ('merged', 'cancelled') order by number", ctx.job.list)
    links: list[Link] = []
    with suppress(Unusable):  # work goes on without links, each item by itself
        if ctx.is_small("triage"):
            links = small_triage.find_links(items)
        else:
            link = record({"number": field("integer"), "needs": _NEEDS, "same_as": _SAME_AS})
            form = Form("links", "Name only the items that have a link.", {"items": field("array", items=link)}, _rows)
            triager = roster.first(ctx.db, "triager")
            links = _read_links(await ctx.ask("triage", triager, "lists/links.j2", {"items": items}, [form]))
    return Linked(job=ctx.job.id, links=links)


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


def _read_links(rows: list[dict[str, Any]]) -> list[Link]:
    links = []
    for row in rows:
        with suppress(ValueError):
            given = {name: row[name] for name in ("number", "needs", "same_as") if row.get(name)}
            if len(given) > 1:
                links.append(Link.model_validate(given))
    return links
