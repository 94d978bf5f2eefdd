"""The jobs in which the triager sorts items, and looks for links between them."""

from contextlib import suppress
from typing import Any

from crows.agent.context import Desk, Unusable
from crows.agent.moves import optional
from crows.agent.tools.toolbox import WORKSHOP, find_builder, reach
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.nests import members
from crows.domain.nests.nest import Nest
from crows.events.moves import Link, Sorting
from crows.events.work import Linked, Triaged
from crows.lists import small as small_triage
from crows.lists.triage import LinkPass, TriageBatch
from crows.models.forms import Form, field, one_of, record

_NEEDS = field("array", "numbers of items whose result this one needs; usually none", items=field("integer"))
_SAME_AS = field("integer", "the number of an earlier item that asks for the very same thing, or 0")


async def sort_batch(desk: Desk, brief: TriageBatch) -> Triaged:
    db, numbers = desk.db, ",".join(map(str, brief.numbers))
    items = db.all(Item, f"where list = ? and number in ({numbers}) order by number", desk.job.list)
    try:
        if desk.is_small("triage"):
            return Triaged(job=desk.job.id, sortings=[await small_triage.sort(desk, item) for item in items], links=())
        rows = await _ask_for_sortings(desk, items)
    except Unusable:
        rows = []  # the rule falls back, item by item
    sortings = []
    for row in rows:
        with suppress(ValueError):
            sortings.append(_read_sorting(row))
    return Triaged(job=desk.job.id, sortings=sortings, links=_read_links(rows))


async def _ask_for_sortings(desk: Desk, items: list[Item]) -> list[dict[str, Any]]:
    workers, tools = members.workers(desk.db, desk.job.nest), reach(desk.db, desk.job.nest)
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
    offered = [(name, desk.toolbox[name].description, crows) for name, crows in tools.items()]
    if builder := find_builder(desk.db, desk.job.nest):
        about = f"Fix, change or test code in the team's repository, {desk.db.get(Nest, desk.job.nest).repo}."
        offered.append((WORKSHOP, about, [builder.name]))
    if offered:
        fields["tool"] = one_of(
            ["none", *(name for name, *_ in offered)], "the tool that it cannot be finished without"
        )
    form = Form("triage", "Sort every item, once each.", {"items": field("array", items=record(fields))}, _rows)
    values: dict[str, object] = {"items": items, "workers": workers, "tools": offered}
    return await desk.ask("triage", roster.first(desk.db, "triager"), "lists/triage.j2", values, [form])


async def find_links(desk: Desk, brief: LinkPass) -> Linked:
    items = desk.db.all(Item, "where list = ? and state not in ('merged', 'cancelled') order by number", desk.job.list)
    links: list[Link] = []
    with suppress(Unusable):  # work goes on without links, each item by itself
        if desk.is_small("triage"):
            links = small_triage.find_links(items)
        else:
            link = record({"number": field("integer"), "needs": _NEEDS, "same_as": _SAME_AS})
            form = Form("links", "Name only the items that have a link.", {"items": field("array", items=link)}, _rows)
            triager = roster.first(desk.db, "triager")
            links = _read_links(await desk.ask("triage", triager, "lists/links.j2", {"items": items}, [form]))
    return Linked(job=desk.job.id, links=links)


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
