"""What waits for a person, as the report, `status` and Home all show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crows.agent.approvals.approval import Approval, Proposal, is_for_owner
from crows.agent.approvals.choice import Choice
from crows.agent.tools.actions import Action
from crows.domain.items.buttons import buttons_for, more_button
from crows.domain.items.item import ICONS, Item, TodoList
from crows.domain.items.naming import as_text, link_words
from crows.domain.items.posts import go_on_button
from crows.domain.nests.nest import Nest, is_owner
from crows.engine.tx import Db
from crows.events.people import Person
from crows.events.views import Button, Part
from crows.lists.standing import explain, name_of
from crows.murders.ungranted import offer_grant

_ASKS = "waits for a yes or no"
_UNGRANTED = "needs a tool that an owner has to allow here"

# The most pressing first. An item that only waits for another is freed by seeing to that one.
_BY_NEED = """case when state = 'asking' then 0 when block = 'question' then 1 when block = 'dependency' then 6
    when state = 'blocked' then 2 when state = 'failed' then 3 when state = 'drafted' then 4 else 5 end"""
_RESTING = "state in ('blocked', 'failed', 'drafted', 'yours')"
_WHOSE = """coalesce(
    iif(state = 'yours', json_extract(assignee, '$.id'), null),
    (select json_extract(requester, '$.id') from lists where lists.id = list))"""


@dataclass(frozen=True)
class Need:
    """One thing that only a person can move on. Its words are plain text."""

    icon: str
    title: str
    detail: str
    post: int | None
    buttons: tuple[Button, ...] = ()
    code: str = ""
    """What to type for it."""

    def as_part(self, title: int, detail: int) -> Part:
        """As one line of Markdown, with at most so many characters of its title and its detail."""
        name = " ".join(filter(None, [self.icon, self.code, link_words(self.title, self.post, title)]))
        return Part(text=" — ".join(filter(None, [name, as_text(self.detail, detail)])), buttons=self.buttons)


Subject = Approval | Choice | TodoList | int
"""What a need is drawn from. A number is an item's id: there may be thousands, of which few are shown."""


def items_needing(db: Db, todo: TodoList) -> list[int]:
    """The items of one list that wait for the person who asked for it."""
    sql = f"select id from items where list = ? and (state = 'asking' or {_RESTING}) and {_WHOSE} = ?"
    return db.column(f"{sql} order by {_BY_NEED}, number", todo.id, todo.requester.id)


def open_for(db: Db, nest: Nest, person: Person) -> list[Subject]:
    """All that waits for a person in one nest, the most pressing first."""
    theirs = "json_extract(requester, '$.id') = ?"
    # A build's tasks are left to its own item, which says what it waits for.
    lists = "(select state = 'accepted' and parent is null from lists where lists.id = list)"
    items = f"select id from items where nest = ? and {_RESTING} and {lists} and {_WHOSE} = ?"
    asking = "state = 'waiting' and board is not null and question != 0"
    return [
        *_cards_for(db, nest, person),
        *db.all(TodoList, f"where nest = ? and {asking} and {theirs} order by id desc", nest.id, person.id),
        *db.all(Choice, f"where nest = ? and item is null and chosen = '' and {theirs}", nest.id, person.id),
        *db.column(f"{items} order by {_BY_NEED}, list desc, number", nest.id, person.id),
    ]


def _cards_for(db: Db, nest: Nest, person: Person) -> Iterator[Approval]:
    for card in db.all(Approval, "where nest = ? and verdict = 'pending' order by id", nest.id):
        named = (who.id for who in (card.requester, *nest.approvers))
        if is_owner(db, nest.platform, person) if is_for_owner(db, card) else person.id in named:
            yield card


def describe_need(db: Db, subject: Subject) -> Need:
    """Describe what waits. A card gets no button here: a yes is given only where all that it allows can be read."""
    match subject:
        case Approval(item=int(number)):
            item = db.get(Item, number)
            return need_of(db, item, item.address)
        case Approval() as card:
            return Need(ICONS["asking"], _what_is_asked(db, card), _ASKS, card.card)
        case Choice() as choice:
            return Need(ICONS["asking"], choice.offer.question, "waits for your decision", choice.post)
        case TodoList() as todo:
            return Need(
                ICONS["asking"], name_of(db, todo) or "A new list", todo.question, todo.board, go_ahead_buttons(todo)
            )
        case _:
            item = db.get(Item, subject)
            return need_of(db, item, item.address)


def _what_is_asked(db: Db, card: Approval) -> str:
    if card.proposal is not None:
        proposal = db.get(Proposal, card.proposal)
        return f"{proposal.crow} wants to {proposal.title}"
    action = db.get(Action, card.action)
    return action.why or f"A request from {action.crow}"


def go_ahead_buttons(todo: TodoList) -> tuple[Button, ...]:
    return (
        Button(label="Go ahead", action=f"start L{todo.id}", style="primary"),
        Button(label="Drop all", action=f"cancel L{todo.id}"),
    )


def need_of(db: Db, item: Item, code: str) -> Need:
    allow = offer_grant(db, item)  # its reason says so only at the end, which a report cuts off
    why = _ASKS if item.state == "asking" else _UNGRANTED if allow else explain(db, item) or item.reason
    if item.state == "yours" and item.assignee:  # its reason only says who has it, and that is the reader
        why = ""
    detail = " · ".join(filter(None, [item.due and f"due {item.due}", why]))
    post = item.post or db.value("select board from lists where id = ?", item.list)
    return Need(ICONS[item.state], item.title, detail, post, (*(allow or _likeliest(item)), more_button(item)), code)


def _likeliest(item: Item) -> Sequence[Button]:
    if item.state == "asking" or item.block in ("cap", "escalated"):  # what is being asked is only in its own post
        return []
    return [go_on_button(item)] if item.block == "dependency" else buttons_for(item)[:1]
