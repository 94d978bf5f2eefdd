"""A list's report: what needs the person, what was made, and the cost. It is drawn from the records, by no model."""

import re

from crows.domain.flock import roster
from crows.domain.items.buttons import renew_button
from crows.domain.items.item import ACTIVE, FINISHED, PARKED, Item, TodoList, is_active, items_of
from crows.domain.items.naming import as_text, link_words, mention_list, some_of
from crows.domain.nests.speech import say
from crows.domain.spend.ledger import money, usage_of_list
from crows.engine.outbox import link_to
from crows.engine.rows import PostRow
from crows.engine.tx import Db, Tx
from crows.events.views import Button, Note, Part
from crows.events.work import ItemChanged, ListReported
from crows.lists.attention import items_needing, need_of
from crows.lists.standing import count_in_words, is_a_colleagues, last_card
from crows.murders.evidence import deeds_asked

_SCREEN = 700
"""How many characters a phone shows at once."""
_MOST_NAMED = 5
_UNSEEN = re.compile(r"\*\*|\[|\]\(post:\d+\)")


def report_when_resting(tx: Tx, event: ItemChanged) -> None:
    if event.state in ACTIVE or is_active(tx, event.list):
        return
    if any(isinstance(later, ItemChanged) and later.list == event.list for later in tx.unruled):
        return  # that change may yet set another item going
    todo = tx.get(TodoList, event.list)
    parked = tx.rows(f"select 1 from items where list = ? and block in {PARKED} limit 1", todo.id)
    if todo.state != "accepted" or todo.parent or parked:
        return  # parked work is not over, and the nest has had its notice
    woken = tx.all(Item, "where list = ? and woken and state not in ('merged', 'cancelled') order by number", todo.id)
    news = [item for item in woken if not item.ticked and not is_a_colleagues(todo, item)]
    tx.execute("update items set woken = 0 where list = ? and woken", todo.id)
    if not todo.reported:
        _post_report(tx, todo)
    elif len(news) == 1:
        _call_to_post(tx, todo, news[0])
    elif news and todo.report is None:  # the first release's report is a plain note, which cannot be brought up to date
        _post_report(tx, todo)
    elif news:
        report = link_to("The report", todo.report)
        text = f"Back with {len(news):,} more: {count_in_words(todo, news)}. {report} is up to date."
        pica = roster.first(tx, "assistant").name
        say(tx, todo.nest, pica, Note(text=text), thread=todo.thread, list=todo.id, ping=todo.requester)


def _post_report(tx: Tx, todo: TodoList) -> None:
    pica = roster.first(tx, "assistant").name
    post = say(tx, todo.nest, pica, draw_report(tx, todo.id), list=todo.id, ping=todo.requester)
    tx.update(post, live="report", subject=todo.id)
    tx.update(todo, reported=True, report=post.id)
    tx.record(ListReported(list=todo.id))


def _call_to_post(tx: Tx, todo: TodoList, item: Item) -> None:
    """One item speaks for itself, but in a thread that the person may no longer follow."""
    if post := tx.first(PostRow, "where id = ? and message is null and ping is null", item.post):
        tx.update(post, ping=todo.requester)


def draw_report(db: Db, number: int) -> Note:
    with db.one_view():
        todo, items = db.get(TodoList, number), items_of(db, number)
        if todo.state == "forgotten":
            return Note(text="This list was forgotten.")
        by_id = {item.id: item for item in items}
        needing = [by_id[one] for one in items_needing(db, todo)]
        files, footer = _files_of(db, todo), _small_print(db, todo, items)
        for most in range(_MOST_NAMED, 0, -1):
            parts = _parts(db, todo, items, needing, files, most)
            text = "\n".join(part.text for part in parts)
            if len(_UNSEEN.sub("", text)) + len(footer) <= _SCREEN:
                break
        return Note(text=text, parts=tuple(parts), footer=footer, buttons=_buttons(db, todo, needing))


def _parts(db: Db, todo: TodoList, items: list[Item], needing: list[Item], files: list[str], most: int) -> list[Part]:
    """The report, naming at most so many things of each kind."""
    head = f"**Report on {mention_list(todo, 40)}:** {count_in_words(todo, items)}."
    made = [link_words(one.title, one.post, 32) for one in items if one.state == "done" and not one.ticked]
    if needing:
        head += "\n**Needs you**"
    elif made and not any(item.state in ACTIVE for item in items):
        head += f" {as_text(roster.first(db, 'assistant').catchphrase(todo.id))}".rstrip()
    needs = [need_of(db, item, f"#{item.number}").as_part(40, 70) for item in needing[:most]]
    rest = len(needing) - len(needs)
    tail = [
        f"… and {rest:,} more, on {link_to('the board', todo.board)}" if rest else "",
        f"**Made:** {' · '.join(some_of(made, most))}" if made else "",
        f"**Files:** {' · '.join(some_of(files, most))}" if files else "",
    ]
    ending = "\n".join(filter(None, tail))
    return [Part(text=head), *needs, *[Part(text=ending)] * bool(ending)]


def _files_of(db: Db, todo: TodoList) -> list[str]:
    """Links to the files of finished items. Of one item's files of one name, only the newest."""
    clause = f"""where file is not null and state in ('waiting', 'delivered')
        and item in (select id from items where list = ? and state in {FINISHED}) order by item, id"""
    newest = {(post.item, post.file.name): post.id for post in db.all(PostRow, clause, todo.id) if post.file}
    return [link_words(name, post, 32) for (_, name), post in newest.items()]


def _buttons(db: Db, todo: TodoList, needing: list[Item]) -> tuple[Button, ...]:
    cards = (last_card(db, item) for item in needing if item.block == "approval")
    renew = [renew_button(todo.id)] * (sum(card is not None and card.verdict == "expired" for card in cards) > 1)
    several_failed = sum(item.state == "failed" for item in needing) > 1
    return (*renew, *[Button(label="Retry failed", action=f"retry L{todo.id}")] * several_failed)


def _small_print(db: Db, todo: TodoList, items: list[Item]) -> str:
    usage = usage_of_list(db, todo.id)
    cost = str(usage) if usage.unpriced else f"Cost: {money(usage.dollars)}"  # with no price, counts are all there is
    example = next((item.address for item in items if _can_be_reworded(db, item)), None)
    return f'{cost} · To change a result, say "{example} shorter"' if example else cost


def _can_be_reworded(db: Db, item: Item) -> bool:
    """Whether it has a result that has not gone out. A mail that was sent cannot be made shorter."""
    return bool(item.result) and (item.state == "drafted" or (item.state == "done" and not deeds_asked(db, item)))
