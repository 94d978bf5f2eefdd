"""The closing report, built from the records and never by a model."""

from crows.domain.flock import roster
from crows.domain.items.item import ACTIVE, FINISHED, ICONS, PARKED, Item, State, TodoList, is_active, items_of, tally
from crows.domain.items.posts import reply_name
from crows.domain.nests.speech import say
from crows.domain.spend.ledger import usage_of_list
from crows.engine.outbox import link_to
from crows.engine.tx import Tx
from crows.events.views import Button, Note
from crows.events.work import ItemChanged, ListReported
from crows.wording import shorten

_SECTIONS: dict[str, tuple[State, ...]] = {
    "Needs you": ("blocked", "failed"),
    "Drafted, with the last step left to you": ("drafted",),
    "Yours": ("yours",),
    "Done": ("done",),
    "Left out": ("merged", "cancelled"),
}


def report_when_resting(tx: Tx, event: ItemChanged) -> None:
    if event.state in ACTIVE or is_active(tx, event.list):
        return
    if any(isinstance(later, ItemChanged) and later.list == event.list for later in tx.unruled):
        return  # that change may yet set another item going
    todo, items = tx.get(TodoList, event.list), items_of(tx, event.list)
    if todo.state != "accepted" or todo.parent or any(item.block in PARKED for item in items):
        return  # parked work is not over, and the nest has had its notice
    # One woken item speaks for itself. Several are a second round of work, which gets its own report.
    again = sum(item.woken for item in items) > 1
    tx.execute("update items set woken = 0 where list = ?", todo.id)
    if todo.reported and not again:
        return
    states = {item.state for item in items}
    pica = roster.first(tx, "assistant")
    cheer = pica.catchphrase(todo.id) if states & set(FINISHED) and not states & {"blocked", "failed"} else ""
    parts = [f"**Report on {todo.label}:** {tally(items)}. {cheer}".strip()]
    for name, wanted in _SECTIONS.items():
        if lines := [line(item) for item in items if item.state in wanted]:
            parts.append("\n".join([f"**{name}**", *lines]))
    buttons = (Button(label="Retry failed", action=f"retry L{todo.id}"),) if "failed" in states else ()
    example = reply_name(tx, next((item for item in items if item.result), items[0]))
    footer = f'{usage_of_list(tx, todo.id)} · To change a result, reply "{example} shorter"'
    note = Note(text="\n\n".join(parts), footer=footer, buttons=buttons)
    say(tx, todo.nest, pica.name, note, list=todo.id, ping=todo.requester)
    tx.update(todo, reported=True)
    tx.record(ListReported(list=todo.id))


def line(item: Item) -> str:
    detail = item.owner if item.state == "done" else shorten(item.reason, 200)
    text = f"- {ICONS[item.state]} {link_to(f'#{item.number}', item.post)} {shorten(item.title)}"
    return f"{text} — {detail}" if detail else text
