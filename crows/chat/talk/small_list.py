"""How a small model understands words about a list: it says what kind they are, and code writes the command."""

import re
from collections.abc import Sequence
from typing import Any

from crows.agent.asker import local_now
from crows.agent.context import JobContext, Unusable
from crows.agent.moves import optional, pick_crow, required
from crows.agent.ranking import rank
from crows.agent.turn import Example, Turn, run_turn
from crows.chat.grammar import find_cited
from crows.chat.talk.commanding import read_commands
from crows.chat.talk.turn import TalkTurn
from crows.domain.items.item import Item
from crows.domain.nests.members import workers
from crows.domain.nests.people import known_in, named_in
from crows.engine.runner import JobError
from crows.events.moves import Pass, Say, ShowStatus, TalkMove
from crows.models.classifier import Choice
from crows.models.forms import Form, field, one_of
from crows.wording import shorten

_KIND = Choice(
    "A team of AI crows is working on a person's to-do list. Say what the person's message does.",
    {
        "done": "says that they have finished a task themselves",
        "undo": "says that a task is not finished after all",
        "add": "asks for one more, new task",
        "change": "corrects a fact, or asks for a change to a piece of work",
        "give": "hands a task to somebody",
        "remind": "asks to be reminded, or sets when a task is due",
        "break": "asks for a task to be broken into steps, or for some of its steps",
        "scrap": "says that a task is no longer wanted",
        "halt": "asks for all work to stop",
        "thanks": "thanks, praise or small talk",
        "progress": "asks how the work is going",
        "question": "asks anything else",
    },
    examples=(
        ("I've paid the plumber, so that one's sorted", "done"),
        ("Oh, and we need a map for the guests", "add"),
        ("Sorry, it starts at 8, not 7", "change"),
        ("Lovely work, cheers", "thanks"),
        ("Let Priya take the parking one", "give"),
        ("Ping me on Monday about the keys", "remind"),
        ("La carta es demasiado larga", "change"),
        ("Forget the banner, we don't need one", "scrap"),
        ("Go ahead with the first two steps", "break"),
        ("Hold everything!", "halt"),
        ("Den Schlüssel habe ich schon abgeholt", "done"),
        ("Why did you choose blue?", "question"),
        ("Oops, I haven't really posted the parcel yet", "undo"),
        ("Peux-tu aussi écrire un menu ?", "add"),
        ("How far along are you?", "progress"),
        ("Could the speech be funnier?", "change"),
        ("called the vet, shes booked in for tuesday", "done"),
        ("no need for the taxi any more, we'll walk", "scrap"),
        ("The flyer has to be ready by Thursday", "remind"),
    ),
)
_TASKS = "1. Write the wedding speech\n2. Plan the seating\n3. Phone the florist\n4. Draft the wedding invitation"
_WHICH: list[Example] = [
    (f"Tasks:\n{_TASKS}\nMessage: I rang about the flowers", {"tasks": ["3"]}),
    ("Message: Die Rede ist zu lang", {"tasks": ["1"]}),
    ("Message: The wedding is in June now", {"tasks": ["1", "4"]}),
    ("Message: all of those are sorted", {"tasks": ["1", "2", "3", "4"]}),
    ("Message: Not that one", {"tasks": []}),
]
_DAYS = ("none", "today", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WHEN: list[Example] = [
    (f"Message: {words}", {"what": what, "day": day, "time": time, "date": date, "minutes": minutes})
    for words, what, day, date, time, minutes in (
        ("Nudge me on Tuesday evening to water the ferns", "water the ferns", "tuesday", "", "18:00", 0),
        ("Erinnere mich in zwei Stunden an den Kuchen", "den Kuchen", "none", "", "", 120),
        ("The flyer is due on 3 May", "the flyer", "none", "05-03", "", 0),
        ("poke me tomorrow 2.30pm re the van", "the van", "tomorrow", "", "14:30", 0),
        ("Remind me about the bins", "the bins", "none", "", "", 0),
    )
]
_STEPS: list[Example] = [
    (
        "Task: Plan the move\n1. Pack\n2. Hire a van\n3. Tell the bank\nMessage: Do the last two",
        {"steps": ["Hire a van", "Tell the bank"]},
    ),
    ("Task: Hold a quiz\nMessage: Break it up", {"steps": ["Write the quiz questions", "Write the quiz rules"]}),
]
_VERBS = {"done": "done", "undo": "untick", "change": "change", "scrap": "cancel"}
_MOST_OFFERED, _LONGEST = 12, 500
_WHICH_ONE = 'Which item do you mean? Start with its number, as in "#{number} {words}".'


async def understand(ctx: JobContext, turn: Turn[TalkMove], words: str, kind: str = "") -> TalkMove | None:
    """The move that the words come to, or None where they only want an answer."""
    brief, meant = ctx.db.brief(ctx.job, TalkTurn), turn.values["meant"]
    kind = kind or await _find_kind(ctx, turn, words)
    if meant and meant.ticked and brief.overheard and kind in ("done", "thanks"):
        return Pass()
    if meant and meant.block in ("question", "escalated") and kind not in ("done", "scrap", "halt", "give", "progress"):
        kind = "change" if kind != "question" else kind  # "Tuesday" answers it
    if kind == "thanks":  # left to itself, it would retell the whole list
        return Say(text="Glad to help. I have left the list as it is.")
    if kind in ("question", "progress"):
        return ShowStatus() if kind == "progress" else None
    try:
        found = await _write_command(ctx, turn, words, kind)
        return found if isinstance(found, Say) else read_commands(ctx.db.features, [found], words, words)
    except (Unusable, ValueError):
        return Say(text="I did not follow that. `help` shows the commands, such as `done 3` or `remind me Friday to…`.")


async def _find_kind(ctx: JobContext, turn: Turn[TalkMove], words: str) -> str:
    """The likeliest of the kinds that could be carried out."""
    try:
        odds = (await ctx.classify(shorten(words, _LONGEST), {"kind": _KIND}))["kind"]
    except JobError:
        return "question"
    can_be = {
        "give": bool(_find_name(ctx, words)),
        "undo": bool(find_cited(words)) or any(item.ticked for item in turn.values["items"]),
    }
    return max((kind for kind in odds if can_be.get(kind, True)), key=lambda kind: (odds[kind], kind == "question"))


async def _write_command(ctx: JobContext, turn: Turn[TalkMove], words: str, kind: str) -> str | Say:
    if kind == "halt":
        return "stop"
    if kind == "add":
        return f"add L{turn.values['todo'].id} - {' '.join(words.split())}"
    if kind == "remind":
        return await _remind(ctx, turn, words)
    items = await _find_items(ctx, turn, words, kind)
    if not items or (len(items) > 1 and kind not in ("change", "done") and not find_cited(words)):
        number = next((item.number for item in (*items, *turn.values["items"])), 1)
        return Say(text=_WHICH_ONE.format(number=number, words=shorten(words, 40)))
    named = " ".join(item.address for item in items)
    if kind == "change" and not find_cited(words) and any(item.state == "asking" for item in items):
        return Say(text=f'Only its buttons answer a card. To have it changed instead, start with "#{items[0].number}".')
    if kind == "give":
        return f"give {named} to @{_find_name(ctx, words)}"
    if kind == "break":
        task = f"Task: {items[0].title}\n{items[0].result[:1500]}".strip()
        steps = await _fill_in(ctx, turn, "steps", f"{task}\nMessage: {words}", {"steps": _strings()}, _STEPS)
        return "\n- ".join([f"split {items[0].address}", *(" ".join(str(step).split()) for step in steps["steps"])])
    return f"{_VERBS[kind]} {named}"


def _strings(options: Sequence[str] = ()) -> dict[str, Any]:
    return field("array", items=one_of(options) if options else field("string"), maxItems=8)


async def _fill_in(
    ctx: JobContext, turn: Turn[TalkMove], step: str, asked: str, fields: dict[str, Any], examples: list[Example]
) -> dict[str, Any]:
    def read(given: dict[str, Any]) -> dict[str, Any]:
        if any(kind["type"] == "array" and not isinstance(given.get(name), list) for name, kind in fields.items()):
            raise ValueError("a list is missing")
        return given

    values, form = {"step": step, "asked": asked}, Form(step, "", fields, read)
    return (await run_turn(ctx, Turn(turn.crow, "chat/talk/filling.j2", values, [form], "triage", examples))).move


async def _find_items(ctx: JobContext, turn: Turn[TalkMove], words: str, kind: str = "") -> list[Item]:
    todo, meant = turn.values["todo"], turn.values["meant"]
    if cited := [(target.list or todo.id, target.number) for target in find_cited(words)]:
        clause = "where nest = ? and list = ? and number = ?"
        return [item for pair in cited for item in ctx.db.all(Item, clause, ctx.job.nest, *pair)]
    items = [item for item in turn.values["items"] if item.state not in ("merged", "cancelled")]
    if meant:
        return [meant]
    if ctx.db.value("select list from threads where id = ?", ctx.job.thread) is None:
        items += [item for item, _ in turn.values["others"]]
    if kind in ("done", "give", "scrap", "undo"):
        items = [item for item in items if (item.state == "done") == (kind == "undo")] or items
    best = [items[at] for at in rank(words, [item.title for item in items])]
    offered = sorted([*{one.id: one for one in (*best, *items)}.values()][:_MOST_OFFERED], key=items.index)
    numbered = {str(place): item for place, item in enumerate(offered, 1)}
    tasks = "\n".join(f"{place}. {shorten(item.title)}" for place, item in numbered.items())
    asked = f"Tasks:\n{tasks}\nMessage: {shorten(words, _LONGEST)}"
    given = await _fill_in(ctx, turn, "which", asked, {"tasks": _strings([*numbered])}, _WHICH)
    return [numbered[place] for place in dict.fromkeys(map(str, given["tasks"])) if place in numbered]


def _find_name(ctx: JobContext, words: str) -> str:
    said = ctx.db.brief(ctx.job, TalkTurn).said
    crow = pick_crow(words, workers(ctx.db, ctx.job.nest))
    people = [*(said.mentions if said else ()), *named_in(words, known_in(ctx.db, ctx.job.nest))]
    return people[0].name if people else crow.name if crow else ""


async def _remind(ctx: JobContext, turn: Turn[TalkMove], words: str) -> str | Say:
    fields = {"what": field("string"), "day": one_of(_DAYS), "time": field("string"), "date": field("string")}
    asked = f"Message: {shorten(words, _LONGEST)}"
    given = await _fill_in(ctx, turn, "when", asked, fields | {"minutes": field("integer")}, _WHEN)
    day, date, clock = required(given, "day").replace("none", ""), optional(given, "date"), optional(given, "time")
    if not day and re.fullmatch(r"\d\d-\d\d", date):
        today = local_now(ctx)
        day = f"{today.year + (date < f'{today:%m-%d}')}-{date}"
    when = f"{day} {clock}".strip() or (f"in {given['minutes']} minutes" if given.get("minutes") else "")
    if not when:
        return Say(text="When should I remind you? Say it once more, with a day or a time.")
    items = await _find_items(ctx, turn, words) if turn.values["todo"] and find_cited(words) else []
    return f"due {items[0].address} {when}" if items else f"remind me {when}: {optional(given, 'what') or words}"
