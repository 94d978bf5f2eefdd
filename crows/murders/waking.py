"""What a person can do to an item: reply to it, retry it, or drop it. Each returns what to tell them."""

from crows.agent.approvals.approval import retire_card
from crows.agent.approvals.choice import Choice
from crows.agent.roost.feedback import Feedback, await_feedback, feedback_on, note_feedback
from crows.domain.items.item import ACTIVE, FINISHED, UNFINISHED, Item, TodoList, enter
from crows.domain.items.needs import drop_need, unmet_needs
from crows.domain.items.trail import add_step
from crows.domain.nests.threads import refill
from crows.engine.tx import Tx
from crows.events.people import Person
from crows.events.room import Chosen
from crows.murders.claim import drop_action, release
from crows.murders.hosts import host_for


def under_way(item: Item) -> str:
    return f"#{item.number} is being carried out this moment, and cannot be changed until that ends."


def set_down(tx: Tx, item: Item, why: str) -> bool:
    """End all that the flock is doing about an item. False if an act or a result is past recall."""
    if not release(tx, item, why):
        return False
    drop_action(tx, item)
    retire_card(tx, item)
    return True


def wake(tx: Tx, item: Item, person: Person, words: str) -> str | None:
    """Wake an item with words that answer its question or ask for a revision. The work is the acknowledgement."""
    if len(words) > (most := tx.settings.limits.item_chars):
        return f"That is {len(words):,} characters, and an item holds {most:,} (limits.item_chars)."
    if tx.get(TodoList, item.list).state == "forgotten":
        return f"L{item.list} was forgotten."
    if item.merged_into is not None:
        item = tx.get(Item, item.merged_into)
    if objection := host_for(tx, item).object_to_change(tx, person):
        return objection
    if not release(tx, item, f"{person.name} asked for a change"):
        return under_way(item)
    refill(tx, item.thread)
    if item.result and item.block != "question":
        note_feedback(tx, feedback_on(tx, item) or await_feedback(tx, Feedback.of(item)), "revised", person.name, words)
    drop_action(tx, item)
    add_step(tx, item, "person", person.name, words)
    tx.update(
        item, checks_due=True, measures=(), unreviewed=False, helper=item.helper if item.block == "question" else ""
    )
    if item.block != "dependency":  # a correction is no leave to go ahead without what it needs
        requeue(tx, item, person)
    return None


def retry(tx: Tx, item: Item, person: Person) -> str:
    if item.state in ACTIVE:
        return f"{item.label} is already {item.state}."
    if item.state in FINISHED:
        return f'{item.label} is {item.state}. For a revision, reply "#{item.number}" and what to change.'
    if item.assignee:
        return (
            f"{item.label} is {item.assignee.name}'s. `give {item.address} to {item.owner or 'a crow'}` takes it back."
        )
    if item.block == "question":
        add_step(tx, item, "person", person.name, "Use your own judgement, and say what you assumed.")
    for needed in unmet_needs(tx, item) if item.block == "dependency" else ():
        drop_need(tx, item.id, needed.id)
        add_step(tx, item, "news", "", f'"{needed.title}" was not finished. {person.name} says to go ahead anyway.')
    tx.update(item, merged_into=None)
    requeue(tx, item, person)
    return f"{item.label} is back in the queue."


def requeue(tx: Tx, item: Item, person: Person) -> None:
    if item.block == "outage":  # or it would fail again at once, for want of them
        down = "where id in (select needs from needs where item = ?) and block = 'outage' order by number"
        while needed := tx.first(Item, down, item.id):
            requeue(tx, needed, person)
    tx.execute("update actions set refused_at = null where item = ?", item.id)  # a person asked, so no cooling off
    retire_card(tx, item)
    if item.kind is None:  # triage never saw it
        tx.update(item, thread=None)
    elif item.kind == "yours":  # the flock can still not do it, but it can get it ready
        tx.update(item, kind="prepare")
    elif item.kind == "ask":
        tx.update(item, kind="do")
    tx.update(item, ticked=None, assignee=None)
    enter(
        tx, item, "queued", turns=0, failed_reviews=0, drafts=0, best=None, woken=item.woken or item.state not in ACTIVE
    )


def sort_again(tx: Tx, item: Item, tool: str, owner: Person) -> None:
    """Have an item sorted afresh, since a new grant changes what kind it is and who can do it."""
    add_step(tx, item, "news", "", f"{owner.name} has allowed {tool} here. Use it to finish the task.")
    tx.update(item, kind=None, tool="", measures=())
    requeue(tx, item, owner)


def cancel(tx: Tx, item: Item, person: Person) -> str:
    if item.state in ("done", "merged", "cancelled"):
        return f"{item.label} is already {item.state}."
    if not set_down(tx, item, f"{person.name} dropped the item"):
        return under_way(item)
    enter(tx, item, "cancelled", reason=f"Dropped by {person.name}.", helper="", assignee=None)
    cancel_steps(tx, item, person)
    return f"Dropped {item.label}."


def cancel_steps(tx: Tx, item: Item, person: Person) -> None:
    """Drop the steps that the flock still has in hand, once their item is over."""
    for step in tx.all(Item, f"where list = ? and part_of = ? and state in {UNFINISHED}", item.list, item.id):
        cancel(tx, step, person)


def follow_choice(tx: Tx, event: Chosen) -> None:
    choice = tx.get(Choice, event.choice)
    item = tx.first(Item, "where id = ? and post = ? and block = 'question'", choice.item, choice.post)
    if item is not None:  # or a reply has answered it meanwhile
        wake(tx, item, Person(id="", name=choice.by), choice.answer)
