"""An A/B card: a decision between two options, with a recommendation. Like a question, it never expires."""

from typing import Literal

from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.nests.nest import Nest, may_approve
from crows.domain.nests.threads import hear_person
from crows.engine.db import Stored
from crows.engine.rows import PostRow
from crows.engine.tx import Db, Tx
from crows.events.moves import OfferChoice
from crows.events.people import Person
from crows.events.room import Chosen
from crows.events.views import Button, Note
from crows.wording import shorten

_PART = 250  # five such parts fit one message on any platform, so that an edit changes all of it


class Choice(Stored):
    table = "choices"
    json_columns = ("requester", "offer")

    nest: int
    thread: int | None
    item: int | None = None
    requester: Person
    crow: str
    """Who recommends A."""
    offer: OfferChoice
    post: int | None = None
    chosen: Literal["", "A", "B"] = ""
    by: str = ""

    @property
    def answer(self) -> str:
        return self.offer.recommended if self.chosen == "A" else self.offer.other


def put_choice(tx: Tx, choice: Choice, todo: int | None = None) -> int:
    post = PostRow(nest=choice.nest, speaker=roster.first(tx, "assistant").name, thread=choice.thread, list=todo)
    post.live, post.subject, post.item, post.ping = "choice", tx.add(choice).id, choice.item, choice.requester
    tx.update(choice, post=tx.post(post).id)
    return post.id


def _is_overtaken(db: Db, choice: Choice) -> bool:
    """Whether its item has moved on without it: answered in words, ticked off or dropped."""
    waiting = db.first(Item, "where id = ? and post = ? and block = 'question'", choice.item, choice.post)
    return choice.item is not None and waiting is None


def choose(tx: Tx, choice: Choice, person: Person, letter: str) -> None:
    if not may_approve(tx, tx.get(Nest, choice.nest), choice.requester, person):
        tx.reply(f"That is for {choice.requester.name}, an approver or an owner to decide.")
    elif choice.chosen:
        tx.reply(f"{choice.by} has already chosen {choice.chosen}.")
    elif _is_overtaken(tx, choice):
        tx.reply("That no longer needs deciding, so nothing was changed.")
    else:
        tx.update(choice, chosen=letter, by=person.name)
        tx.redraw(choice.post)
        if choice.thread is not None:
            hear_person(tx, choice.thread, person, f'On "{choice.offer.question}", I choose: {choice.answer}')
        tx.record(Chosen(choice=choice.id))


def draw_choice(db: Db, number: int) -> Note:
    choice = db.get(Choice, number)
    offer = choice.offer
    lines = [
        f"**{shorten(offer.question, _PART)}**",
        f"**A:** {shorten(offer.recommended, _PART)}",
        f"**B:** {shorten(offer.other, _PART)}",
        f"{choice.crow} recommends A. {shorten(offer.why, _PART)}".strip(),
        f"Dissent: {shorten(offer.dissent, _PART)}" if offer.dissent else "",
    ]
    text = "\n".join(filter(None, lines))
    if choice.chosen:
        return Note(text=text, footer=f"{choice.by} chose {choice.chosen}")
    if _is_overtaken(db, choice):
        return Note(text=text, footer="This no longer needs deciding")
    a, b = (
        Button(label="A", action=f"choose D{number} A", style="primary"),
        Button(label="B", action=f"choose D{number} B"),
    )
    return Note(text=text, footer=f'Or say "choose D{number} A"', buttons=(a, b))
