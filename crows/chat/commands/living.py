"""What keeps a list useful after it is handed over: `done`, `untick`, `add`, `change`, `give`, `split` and `item`."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from crows.agent.tools.attachments import attach, of_list
from crows.chat.command import Call, Command, CommandError, NotPlain, Spoken
from crows.chat.commands.items import ITEM_HINT, suggest_items
from crows.chat.grammar import ITEM, ITEMS, NUMBER, TARGETS, parse_item_reply, parse_targets, split_targets
from crows.chat.talk.turn import files_of
from crows.chat.targets import find_items, find_list, link_to_item
from crows.domain.flock import roster
from crows.domain.items.buttons import buttons_for
from crows.domain.items.item import FINISHED, ICONS, UNFINISHED, Item, TodoList
from crows.domain.items.naming import name_item
from crows.domain.items.trail import add_step
from crows.domain.nests.members import workers
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.people import find_person, known_in
from crows.errors import CrowsError
from crows.events.people import Person, Said
from crows.events.views import Part, Reply
from crows.lists.growing import add_items, break_up
from crows.lists.standing import advise_on_mail
from crows.murders.assigning import give_to_crow, give_to_person
from crows.murders.ticking import object_to_person, tick, untick
from crows.murders.ungranted import offer_grant
from crows.murders.waking import retry, wake
from crows.port import Menu
from crows.wording import join, shorten

_MOST_NAMED = 5


def _for_each(call: Call, items: list[Item], act: Callable[[Item], str]) -> str:
    return "\n".join(object_to_person(call.tx, item, call.person) or act(item) for item in items)


def _tick(call: Call) -> str:
    targets, remark = split_targets(call.rest, TARGETS)
    return _for_each(call, find_items(call, targets), lambda item: tick(call.tx, item, call.person, remark))


def _untick(call: Call) -> str:
    items = find_items(call, parse_targets(call.rest), even_finished=True)
    return _for_each(call, items, lambda item: untick(call.tx, item, call.person))


def _bring_files(call: Call, todo: int) -> str:
    """Give a list what was read on the way to this command, and name the message's own files.

    The crows may need it, and no standing grant covers a list that has material.
    """
    own = files_of(call.gesture) if isinstance(call.gesture, Said) else []
    there = {(file.text, file.digest) for file in of_list(call.tx, todo)}
    attach(call.tx, [file for file in call.files or own if (file.text, file.digest) not in there], todo=todo)
    return "".join(f" (Attached: {file.name})" for file in own)


def _name(items: list[Item]) -> str:
    more = [f"{len(items) - _MOST_NAMED} more"] * (len(items) > _MOST_NAMED)
    return join([name_item(item) for item in items[:_MOST_NAMED]] + more)


def _add(call: Call) -> str:
    [(number, text)] = re.findall(r"(?is)L(\d+)[ :,]*(.*)", call.rest)
    todo = find_list(call.tx, call.nest, int(number))
    try:
        added = add_items(call.tx, todo, text)
    except CrowsError as error:
        raise CommandError(str(error)) from None
    _bring_files(call, todo.id)
    call.tx.update(todo, people=tuple({one.id: one for one in (*todo.people, *call.mentions)}.values()))
    return f"Added {_name(added)}." if added else "That is on the list already."


def _change(call: Call) -> str | None:
    tx, (targets, words) = call.tx, split_targets(call.rest)
    told, items = [], find_items(call, targets, even_finished=True)
    for todo in (tx.get(TodoList, one) for one, n in Counter(item.list for item in items).items() if n > 1):
        # What touches several items will touch those that are added later too.
        tx.update(todo, context=f"{todo.context}\n{call.person.name}, later: {shorten(words, 500)}".strip())
    for item in items:
        said = words + _bring_files(call, item.list)
        doing, was_finished = "goes on with" if item.block == "question" else "is redoing", item.state in FINISHED
        if item.ticked and (objection := object_to_person(tx, item, call.person)):
            told.append(objection)
        elif item.assignee and not item.ticked:
            add_step(tx, item, "person", call.person.name, said)
            told.append(
                f"{name_item(item)} is {item.assignee.name}'s, so the crows will not redo it. I have noted that."
            )
        elif objection := wake(tx, item, call.person, said):
            told.append(objection)
        elif item.block == "dependency" and _is_named(call, item):  # as its post says: "reply to say what to do"
            retry(tx, item, call.person)
        elif was_finished and is_stopped(tx, item.nest):  # no model could tell a change from thanks
            told.append(
                f'I have kept that as a change to {link_to_item(tx, item)}, which is redone after "resume". '
                f"If nothing should change, `done {item.address}` ticks it off as it is."
            )
        elif item.block == "dependency" or is_stopped(tx, item.nest):
            until = "what it needs is done" if item.block else 'somebody says "resume"'
            told.append(f"Noted for {link_to_item(tx, item)}, which waits until {until}.")
        elif not (_is_named(call, item) and (call.thread == item.thread or call.nest.direct)):  # or the work will show
            told.append(f"{item.owner or 'The flock'} {doing} {link_to_item(tx, item)}.")
    return "\n".join(told) or None


def _is_named(call: Call, item: Item) -> bool:
    """Whether the person's message opens with this item's number."""
    reply = parse_item_reply(call.gesture.text) if isinstance(call.gesture, Said) else None
    return reply is not None and reply[0].number == item.number


def _give(call: Call) -> str:
    tx, (targets, name) = call.tx, split_targets(call.rest, TARGETS)
    items, name = find_items(call, targets), re.sub(r"(?i)^(?:to )?@?", "", name)
    if builds := [item for item in items if item.craft]:
        raise CommandError(f"{builds[0].label} is a build, which cannot be given away.")
    people = find_person(name, call.mentions) or find_person(name, known_in(tx, call.nest.id))
    crow = next((one for one in roster.everyone(tx) if one.name.casefold() == name.casefold()), None)
    if crow and not find_person(name, call.mentions):
        if crow not in (able := workers(tx, call.nest.id)):
            raise CommandError(f"{crow.name} takes no items here. {join([one.name for one in able], 'or')} can.")
        return _for_each(call, items, lambda item: give_to_crow(tx, item, crow, call.person))
    if len(people) > 1:
        raise CommandError(f"There is more than one {name} here. Mention the one you mean with @.")
    if not people and " " in name:
        raise NotPlain(f"I do not know who {shorten(name, 40)} is. Mention them with @.")
    person = call.person if name.casefold() == "me" else people[0] if people else Person(id="", name=shorten(name, 40))
    if person.guest:
        raise CommandError(f"{person.name} is a guest here, and a guest cannot tick an item.")
    return _for_each(call, items, lambda item: give_to_person(tx, item, person, call.person))


def _split(call: Call) -> str:
    targets, text = split_targets(call.rest, ITEM)
    [item] = find_items(call, targets, even_finished=True)
    if (item.ticked or item.assignee) and (objection := object_to_person(call.tx, item, call.person)):
        return objection
    try:
        steps = break_up(call.tx, item, text, call.person)
    except CrowsError as error:
        raise CommandError(str(error)) from None
    _bring_files(call, item.list)
    return (
        f"New steps of {name_item(item)}: {_name(steps)}." if steps else f"{name_item(item)} has those steps already."
    )


def _show(call: Call) -> Reply:
    [item] = find_items(call, parse_targets(call.rest), even_finished=True)
    lines = [f"{ICONS[item.state]} {link_to_item(call.tx, item)}", item.reason, item.due and f"Due {item.due}."]
    lines.append(advise_on_mail(call.tx, item))
    return Reply([Part(text="\n".join(filter(None, lines)), buttons=(*offer_grant(call.tx, item), *buttons_for(item)))])


COMMANDS = [
    Command(
        "done",
        _tick,
        takes=rf"{TARGETS}(?:: ?\S.*)?",
        help="`done 3` ticks an item off, and `untick 3` opens it again",
        place=20,
        menu=Menu("Tick an item off", "item", ITEM_HINT),
        suggest=partial(suggest_items, (*UNFINISHED, "drafted", "yours")),
        spoken=Spoken("done #3, or done L2#3 for an item of another list: they have done it, or call it finished"),
    ),
    Command("untick", _untick, TARGETS, spoken=Spoken("untick #3: it is not done after all")),
    Command(
        "add",
        _add,
        takes=rf"(?:to )?L{NUMBER}[\s:,]+\S.*",
        help="`add L2 write five taglines` adds to a list, and `split #3: one step; the next` breaks an item up",
        place=22,
        tidy=str.strip,
        spoken=Spoken("add L2 TASK: one more task for that list, with every detail"),
    ),
    Command(
        "change",
        _change,
        takes=rf"(?>{ITEMS})[\s:,.–—]+\S.*",
        help="`change #1 #4 it is on Saturday` has those items redone",
        place=21,
        tidy=str.strip,
        spoken=Spoken(
            "change #1 #4: hand their message to every item that it touches, finished or not, as a correction or as the"
            " answer to its question. Where only part of it is meant, put that part after the numbers"
        ),
    ),
    Command(
        "give",
        _give,
        takes=rf"{TARGETS} to @?[^\s;]+(?: [^\s;]+)?|{ITEMS} (?:to )?@[^;\n]+",
        help="`give 3 to @bo` hands an item to a colleague, or to a crow",
        place=24,
        spoken=Spoken("give #3 to NAME: a person, a crow, or me"),
    ),
    Command(
        "split",
        _split,
        takes=rf"{ITEM}(?:(?: ?:| *\n)\s*\S.*| [^;]+;.+)",
        tidy=str.strip,
        spoken=Spoken(
            'split #3 STEPS: break it up, or have steps of its result done. Each is a whole task, on a line after "- "'
        ),
    ),
    Command("item", _show, ITEM, help="`item #3` shows all that you can do with an item", place=21),
]
