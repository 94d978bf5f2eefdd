"""What a crow is shown of the lists when a person speaks: the one at hand, and other work that they may mean."""

from datetime import datetime
from typing import Any

from crows.agent.asker import zone_of_job
from crows.agent.context import JobContext
from crows.agent.ranking import rank
from crows.agent.roost.feedback import Feedback
from crows.chat.grammar import find_cited
from crows.chat.talk.commanding import spoken
from crows.chat.talk.turn import TalkTurn
from crows.domain.items.item import ICONS, Item, TodoList, items_of, tally
from crows.domain.nests.nest import Nest
from crows.engine.tx import Db

_MOST_ITEMS, _MOST_FOR_SMALL = 60, 20
_OTHERS_SEARCHED, _MOST_OTHERS = 500, 8
_OTHERS = f"""where nest = ? and list != ? and state not in ('merged', 'cancelled')
    and (select state = 'accepted' and parent is null from lists where id = list)
    order by id desc limit {_OTHERS_SEARCHED}"""


def feedback_in(db: Db, thread: int) -> Feedback | None:
    """The feedback row of a thread's last post, where that post was no item's result."""
    last = "select id from posts where thread = ? order by id desc limit 1"
    return db.first(Feedback, f"where item is null and post = ({last})", thread)


def describe_lists(ctx: JobContext, turn: TalkTurn, words: str, *, small: bool) -> dict[str, Any]:
    db = ctx.db
    todo, meant = db.first(TodoList, "where id = ?", turn.about), db.first(Item, "where id = ?", turn.item)
    items = items_of(db, todo.id) if todo else []
    shown = _likeliest(items, words, _MOST_FOR_SMALL if small else _MOST_ITEMS, meant)
    values: dict[str, Any] = {"todo": todo, "items": sorted(shown, key=lambda item: item.number), "meant": meant}
    values |= {"tally": tally(items), "is_elsewhere": meant and meant.thread != turn.thread and not turn.quoted}
    values |= {"unshown": len(items) - len(shown), "others": [], "facts": [], "overheard": turn.overheard}
    values["is_in_its_thread"] = db.value("select list from threads where id = ?", turn.thread) == turn.about
    if turn.said is None:
        return values
    nest, person = db.get(Nest, ctx.job.nest), turn.said.person
    commands = (one.spoken for one in spoken(db.features, has_list=True) if one.spoken)
    values["facts"] = [fact for one in commands for fact in one.facts(db, nest, person)]
    if todo:
        others = db.all(Item, _OTHERS, nest.id, todo.id)
        likely = [others[at] for at in rank(words, [item.title for item in others])[: _MOST_OTHERS // 2]]
        near = [*{item.id: item for item in (*likely, *others)}.values()][:_MOST_OTHERS]
        days = (datetime.fromtimestamp(db.get(TodoList, item.list).at, zone_of_job(ctx)) for item in near)
        values["others"] = [(item, f"{day:%a} {day.day} {day:%b}") for item, day in zip(near, days, strict=True)]
    return values


def _likeliest(items: list[Item], words: str, most: int, meant: Item | None) -> list[Item]:
    """The items to show of a long list: those that the words number or match, then those that most need a person."""
    if len(items) <= most:
        return items
    numbers = {target.number for target in find_cited(words)} | {meant and meant.number}
    matched = [items[at] for at in rank(words, [item.title for item in items])[: most // 2]]
    needy = sorted(items, key=lambda item: list(ICONS).index(item.state))
    ordered = (*(item for item in items if item.number in numbers), *matched, *needy)
    return [*{item.id: item for item in ordered}.values()][:most]
