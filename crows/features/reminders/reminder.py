"""A reminder and its firing. It is a row and a deadline, so after any downtime it is due once."""

from crows.domain.flock import roster
from crows.domain.items.buttons import done_button, more_button
from crows.domain.items.item import Item
from crows.domain.items.naming import as_text
from crows.domain.spend.parking import try_if_parked
from crows.engine.db import Stored
from crows.engine.outbox import link_to
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.event import Fact
from crows.events.operation import ClockSetBack
from crows.events.people import Person
from crows.events.text import Text
from crows.events.views import Note
from crows.features.record.events import ListForgotten
from crows.features.reminders.when import show_when
from crows.lists.board import redraw_list

_LATE_SECONDS = 600
_DAY = 86_400
_KEPT_SECONDS = 7 * _DAY


class Reminder(Stored):
    table = "reminders"
    json_columns = ("person",)

    nest: int
    person: Person
    """Who set it."""
    text: Text
    zone: str
    at: float
    thread: int | None
    item: int | None
    is_due: bool
    """Whether it is its item's due date, which goes to whoever has the item by then."""
    set_at: float = 0
    fired: bool = False
    """It came late. It is kept for a week, in case that was only a clock that leapt ahead."""

    @property
    def code(self) -> str:
        return f"N{self.id}"

    def when(self, now: float) -> str:
        return f"{show_when(self.at, self.zone, now)} ({self.zone or 'UTC'})"


class Reminded(Fact, type="reminded"):
    """A reminder or a due date came. Nobody is told of one that only names an item which is over."""

    reminder: int
    post: int | None


def plan(tx: Tx, reminder: Reminder) -> None:
    tx.touch_lists(tx.column("select list from threads where id = ? and list is not null", reminder.thread))
    reminder.set_at = tx.now
    tx.set_deadline("reminder", tx.add(reminder).id, reminder.at)


def plan_again(tx: Tx, event: ClockSetBack) -> None:
    """A reminder keeps its date, and comes again if it came early. One set by the wrong calendar moves with it."""
    for reminder in tx.all(Reminder, "order by id"):
        if event.was_ahead and reminder.set_at > tx.now + _DAY / 2:
            days = round(event.seconds / _DAY) * _DAY
            tx.update(reminder, at=reminder.at - days, set_at=tx.now)
            if reminder.is_due and not reminder.fired:
                show_due(tx, tx.get(Item, reminder.item), show_when(reminder.at, reminder.zone, tx.now))
        if event.was_ahead and reminder.at > tx.now:
            tx.update(reminder, fired=False)
        if not reminder.fired:
            tx.set_deadline("reminder", reminder.id, reminder.at)


def show_due(tx: Tx, item: Item, due: str) -> None:
    tx.update(item, due=due)
    redraw_list(tx, item.list)


def end(tx: Tx, reminder: Reminder) -> None:
    tx.clear_deadline("reminder", reminder.id)
    tx.execute("delete from reminders where id = ?", reminder.id)


def end_with_list(tx: Tx, event: ListForgotten) -> None:
    for reminder in tx.all(Reminder, "where thread in (select id from threads where list = ?)", event.list):
        end(tx, reminder)


def fire(tx: Tx, subject: int) -> None:
    reminder = tx.get(Reminder, subject)
    if reminder.fired:
        end(tx, reminder)
        return
    if is_late := tx.now > reminder.at + _LATE_SECONDS:
        tx.update(reminder, fired=True)
        tx.set_deadline("reminder", reminder.id, tx.now + _KEPT_SECONDS)
    else:
        end(tx, reminder)
    item = tx.first(Item, "where id = ?", reminder.item)
    is_over = item and (item.ticked or item.state == "cancelled" or (item.state == "done" and reminder.is_due))
    if is_over and not reminder.text:
        tx.record(Reminded(reminder=subject, post=None))
        return
    to, about = reminder.person, reminder.text
    if item:
        about = " — ".join(filter(None, [f"{link_to(f'#{item.number}', item.post)} {as_text(item.title, 200)}", about]))
        is_assignees = reminder.is_due and item.assignee and item.assignee.id
        to = item.assignee if item.assignee and is_assignees else to
    late = f"This was for {reminder.when(tx.now)}, when crows was not running." * is_late
    buttons = (done_button(item), more_button(item)) if item and item.state != "done" else ()
    note = Note(text=f"⏰ {'Due now' if reminder.is_due else 'Reminder'}: {about}", footer=late, buttons=buttons)
    # It is the person's own alarm and no work of the flock's, so a stop does not hold it back.
    post = PostRow(nest=reminder.nest, speaker=roster.first(tx, "assistant").name, note=note, ping=to, rank=0)
    post.thread, post.list, post.item = reminder.thread, item.list if item else None, reminder.item
    try_if_parked(tx, reminder.nest)
    tx.record(Reminded(reminder=subject, post=tx.post(post).id))
