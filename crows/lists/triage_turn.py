"""The jobs in which the triager sorts items, and looks for links between them."""

from contextlib import suppress
from typing import Any

from crows.agent.checks.drawing import CHECKS, read_checks
from crows.agent.context import JobContext, Unusable
from crows.agent.deeds import ASKED_DEEDS, read_deeds
from crows.agent.moves import optional, pick_crow
from crows.agent.offering import skills_of
from crows.agent.tools import attachments
from crows.agent.tools.access import is_from_server, tools_in_reach, withheld
from crows.agent.tools.chat import reader_for
from crows.agent.tools.finding import best_tools
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.nests import members
from crows.events.moves import Link, Sorting
from crows.events.work import Linked, Triaged
from crows.lists import small
from crows.lists.triage import SHOWN_IN_TRIAGE, LinkPass, TriageBatch, colleagues_in, specialties
from crows.models.forms import Form, field, one_of, record

_SERVED_AN_ITEM, _MOST_SERVED = 3, 40
_NEEDS = field("array", "numbers of items whose result this one needs; usually none", items=field("integer"))
_SAME_AS = field("integer", "the number of an earlier item that asks for the very same thing, or 0")


async def sort_batch(ctx: JobContext, brief: TriageBatch) -> Triaged:
    def read(given: dict[str, Any]) -> Triaged:
        sortings = []
        for row in _rows(given):
            with suppress(ValueError):
                sorting = _with_one_tool(ctx, _read_sorting(row), items, tools)
                sortings.append(_with_checks(sorting, row.get("checks"), items, standing))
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
        "deeds": ASKED_DEEDS,
        "checks": CHECKS,
    }
    offered = _shortlist(ctx, tools, titles := "\n".join(item.title for item in items), len(items))
    offered += [(one.name, about, [crow]) for one, (about, crow) in specialties(ctx.db, ctx.job.nest).items()]
    not_granted = withheld(ctx.db, ctx.job.nest)
    if names := [*(name for name, *_ in offered), *not_granted]:
        fields["tool"] = one_of(["none", *names], "the tool that it cannot be finished without")
    todo = ctx.db.get(TodoList, ctx.job.list)
    if colleagues := {person.name for item in items for person in colleagues_in(ctx.db, todo, item)}:
        whom = "the colleague whom the item names as the one to do it, and not as its subject or reader"
        fields["given_to"] = one_of(["nobody", *sorted(colleagues)], whom)
    if any(pick_crow(f"{item.title} {item.notes}", workers) for item in items):
        fields["owner"] = one_of((crow.name for crow in workers), "an item that is given to one by name is that one's")
    form = Form("triage", "Sort every item, once each.", {"items": field("array", items=record(fields))}, read)
    triager = roster.first(ctx.db, "triager")
    memories = await ctx.roost.facts(ctx.job.nest, titles, triager.context)
    standing = "\n".join([todo.title, todo.context, *(memory.text for memory in memories)])
    values = {
        "items": items,
        "workers": workers,
        "tools": offered,
        "not_granted": not_granted,
        "reads_chat": reader_for(ctx) is not None,
        "todo": todo,
        "shown": SHOWN_IN_TRIAGE,
        "files": attachments.of_list(ctx.db, ctx.job.list or 0),
        "memories": memories,
        "skills": skills_of(ctx, titles),
    }
    with suppress(Unusable):  # the rule falls back, item by item
        return (await run_turn(ctx, Turn(triager, "lists/triage.j2", values, [form], "triage", small=small.sort))).move
    return Triaged(job=ctx.job.id, sortings=(), links=())


def _shortlist(
    ctx: JobContext, tools: dict[str, list[str]], titles: str, items: int
) -> list[tuple[str, str, list[str]]]:
    """Each tool with what it does and who has it. Of many servers' tools, only the likeliest, and the servers."""
    served = [ctx.toolbox[name] for name in tools if is_from_server(ctx.db, name)]
    most = min(_SERVED_AN_ITEM * items + 2, _MOST_SERVED)
    left_out = {tool.name for tool in served} - {tool.name for tool in best_tools(titles, served)[:most]}
    left_out = left_out if len(served) > most else set()
    offered = [(name, ctx.toolbox[name].description, crows) for name, crows in tools.items() if name not in left_out]
    for server in dict.fromkeys(tool.group for tool in served if tool.name in left_out):
        own = [tool.name for tool in served if tool.group == server and tool.name in left_out]
        about = f"{len(own)} more tools of this server. {ctx.settings.mcp[server].about}".strip()
        offered.append((server, about, list(dict.fromkeys(crow for name in own for crow in tools[name]))))
    return offered


def _with_one_tool(ctx: JobContext, sorting: Sorting, items: list[Item], tools: dict[str, list[str]]) -> Sorting:
    """Where triage named a whole server, take the likeliest of its tools. Any other of them can stand for that."""
    own = [
        ctx.toolbox[name] for name in tools if is_from_server(ctx.db, name) and ctx.toolbox[name].group == sorting.tool
    ]
    if not own:
        return sorting
    task = " ".join(item.title for item in items if item.number == sorting.number)
    return sorting.model_copy(update={"tool": (best_tools(task, own) or own)[0].name})


def _with_checks(sorting: Sorting, rows: object, items: list[Item], standing: str) -> Sorting:
    """Add the checks that triage gave. It saw only the start of a long item, so that one's are drawn later."""
    own = [item for item in items if item.number == sorting.number]
    if any(max(len(item.title), len(item.notes)) > SHOWN_IN_TRIAGE for item in own):
        return sorting.model_copy(update={"checks": None})
    demands = "\n".join([standing, *(f"{item.title}\n{item.notes}" for item in own)])
    return sorting.model_copy(update={"checks": read_checks(rows, demands)})


async def find_links(ctx: JobContext, brief: LinkPass) -> Linked:
    items = ctx.db.all(Item, "where list = ? and state not in ('merged', 'cancelled') order by number", ctx.job.list)
    link = record({"number": field("integer"), "needs": _NEEDS, "same_as": _SAME_AS})
    triager = roster.first(ctx.db, "triager")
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
            "deeds": read_deeds(row.get("deeds")),
            "priority": priority if priority in ("urgent", "low") else "normal",
            **{name: optional(row, name) for name in ("topic", "tool", "note", "given_to")},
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
