"""How many everyday messages the flock understands, judged by what each one changed in the records.

    python -m benchmarks.understanding tests/data/messages-practice.jsonl --only 3,7

It runs on the model that is set up, or else on the embedded one. The messages and their labels are model-labelled.

Each line of a file is a message, but for the last, which is the list that they are about. A message has:

    text        What ada writes in the list's thread. "@bo" mentions a colleague
    top         She writes it at top level, and mentions the app
    file        The name and text of a file beside it
    forward     The text of a forwarded message
    expect      A pattern for each change that it must make, as `changes` words them. Any other change is wrong
    or_answer   A pattern for a reply that does as well, with nothing changed
"""

import argparse
import asyncio
import itertools
import json
import os
import re
import time
from collections import Counter
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from benchmarks.quality.sides import model_settings
from crows.agent.roost.memory import Memory
from crows.agent.tools.attachments import of_list
from crows.app import App
from crows.chat.talk.turn import AMONG_CROWS
from crows.cli.process import start
from crows.clock import Clock
from crows.domain.items.item import Item, TodoList, items_of
from crows.domain.items.trail import trail
from crows.domain.nests.nest import find_nest
from crows.engine.rows import PostRow
from crows.errors import CrowsError
from crows.features.reminders.reminder import Reminder
from crows.port import Board, Card, Commanded, Handed, Person, Place, Receipt, Said, take_file
from crows.wording import shorten
from tests.standins.model import ModelServer, deliver

PLATFORM, ZONE = "bench", "Europe/Berlin"
NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo(ZONE))
"""A Wednesday. The lists were handed over on the day before."""
ADA, BO = Person(id="ada", name="ada", zone=ZONE), Person(id="bo", name="bo", zone=ZONE)
_UNDERSTANDING = ("TalkTurn", "ReviewCall", "Picking")


class Task(BaseModel, extra="forbid"):
    """One with no result is the person's own."""

    title: str
    result: str = ""


class Todo(BaseModel, extra="forbid"):
    items: list[Task]


class Message(BaseModel, extra="forbid"):
    kind: str
    language: str = "en"
    text: str
    top: bool = False
    file: tuple[str, str] | None = None
    forward: str = ""
    expect: list[re.Pattern[str]]
    or_answer: re.Pattern[str] | None = None


@dataclass(frozen=True)
class Case:
    source: Path
    line: int
    message: Message
    todo: Todo

    @property
    def place(self) -> Place:
        return Place(platform=PLATFORM, channel=f"{self.source}:{self.line}", name="team")


@dataclass(frozen=True)
class Heard:
    case: Case
    changed: list[str]
    posted: list[str]
    faults: list[str]
    seconds: float

    @property
    def is_right(self) -> bool:
        message = self.case.message
        if self.faults:
            return False
        if message.or_answer and not self.changed:
            return any(re.search(message.or_answer.pattern, post, re.I) for post in self.posted)
        return len(self.changed) == len(message.expect) and any(
            all(re.match(one.pattern, change, re.I) for one, change in zip(order, self.changed, strict=True))
            for order in itertools.permutations(message.expect)
        )

    @property
    def is_lost(self) -> bool:
        return not self.changed and not self.posted

    def __str__(self) -> str:
        case, message = self.case, self.case.message
        verdict = ("right" if self.is_right else "WRONG") + ", lost in silence" * self.is_lost
        parts = {
            "expected": [one.pattern for one in message.expect],
            "got": [*self.changed, *(f"failed: {fault}" for fault in self.faults)],
            "posted": self.posted,
        }
        told = [f"{name}: {'; '.join(shorten(one, 200) for one in part) or 'nothing'}" for name, part in parts.items()]
        return " | ".join([f"{case.source.stem}:{case.line} {verdict} ({self.seconds:.0f} s)", message.text, *told])


class SetClock(Clock):
    """It runs on from a given time, so that "Friday" is the same day in every run."""

    def __init__(self, at: datetime) -> None:
        self._shift = at.timestamp() - time.time()

    def now(self) -> float:
        return time.time() + self._shift


class Channels:
    """An adapter that keeps what is sent."""

    pace = 0

    def __init__(self) -> None:
        self.sent = []

    def fits(self, post):
        return True

    def working(self, activity):
        return nullcontext()

    async def send(self, post):
        self.sent.append(post)
        return Receipt(post.key)

    async def edit(self, message, post):
        pass

    async def find(self, post):
        return next((Receipt(post.key) for sent in self.sent if sent.key == post.key), None)


def is_follow_on(job) -> bool:
    """Whether a model would be asked for anything but to understand a person: triage, a draft, a lesson."""
    return job.lane == "model" and (job.kind not in _UNDERSTANDING or job.brief.get("cue") in AMONG_CROWS)


class Listening(App):
    """It only understands. Follow-on work is held back from the model, and takes no slot, until a stop drops it."""

    async def start(self, weights):
        await super().start(weights)
        self.faults, self._held, is_waiting = [], set(), self.models.is_waiting
        self.models.is_waiting = lambda task: task in self._held or is_waiting(task)
        self.scope.is_patient = False

    async def _perform(self, job):
        if is_follow_on(job):
            self._held.add(asyncio.current_task())
            self.loop.wake()
            await asyncio.Future()
        try:
            return await super()._perform(job)
        except Exception as error:
            self.faults.append(str(error) or type(error).__name__)
            raise

    async def finish_turn(self, nest: int) -> None:
        def is_over() -> bool:
            unsent = self.db.rows("select 1 from posts where nest = ? and state = 'waiting' and not held", nest)
            return not (self.loop.busy or unsent) and all(map(is_follow_on, self.db.open_jobs("nest = ?", nest)))

        await self.loop.until(is_over)


def read_cases(path: Path, only: set[int]) -> list[Case]:
    def read(shape, number):
        try:
            return shape.model_validate_json(lines[number - 1])
        except ValidationError as error:
            raise CrowsError(f"Line {number} of {path} cannot be read. {error}") from None

    lines = path.read_text(encoding="utf-8").splitlines()
    if len(lines) < 2:
        raise CrowsError(f"{path} needs at least a message, and its list on the last line.")
    numbers = range(1, len(lines))
    if beyond := only.difference(numbers):
        raise CrowsError(f"{path} has messages on lines 1 to {numbers[-1]}, and none on line {min(beyond)}.")
    todo = read(Todo, len(lines))
    return [Case(path, number, read(Message, number), todo) for number in numbers if number in only or not only]


@asynccontextmanager
async def closing(app: App):
    try:
        yield app
    finally:
        await app.close()


async def build_lists(home: Path, cases: list[Case], channels: Channels) -> None:
    """Work each message's list to its report, on the stand-in."""
    (home / "crows.toml").write_text('room.banter = "off"\nroost.embeddings = false\n', encoding="utf-8")
    model = await ModelServer().start()
    environ = {"OPENAI_BASE_URL": model.url, "CROWS_MODEL": model.name, "CROWS_DAILY_TOKENS": str(10**12)}
    try:
        async with closing(App(home, environ, SetClock(NOW - timedelta(days=1)))) as app:
            await app.start(None)
            async with app.working({PLATFORM: channels}):
                for case in cases:
                    await _build_list(app, model, case)
    finally:
        await model.close()


async def _build_list(app: App, model: ModelServer, case: Case) -> None:
    tasks = case.todo.items
    for number, task in enumerate(tasks, 1):
        model.sortings[number] = {"owner": "Quill", "kind": "do" if task.result else "yours"}
        if task.result:
            model.queue("Quill", deliver(task.result), task=task.title, form="deliver")
    text = json.dumps([{"title": task.title} for task in tasks], ensure_ascii=False)
    await app.core(PLATFORM).submit(Handed(key="list", place=case.place, person=ADA, text=text, confirmed=True))
    await app.loop.until(lambda: not app.busy)
    built = [(item.state, item.result) for item in items_of(app.db, app.db.value("select max(id) from lists"))]
    if built != [("done" if task.result else "yours", task.result) for task in tasks]:
        raise CrowsError(f"The list of {case.source} did not end as it is written: {[state for state, _ in built]}.")


def _task(item: Item) -> str:
    return f"{item.title} {item.notes}".strip()


def _item_changes(db, item: Item, was: Item | None):
    if was is None:
        yield f"{'split off' if item.part_of else 'added'}: {_task(item)}"
        return
    words = " ".join(step.text for step in trail(db, item) if step.kind == "person")
    if item.ticked:
        yield f"ticked #{item.number}"
    elif item.state == "cancelled":
        yield f"dropped #{item.number}"
    elif item.assignee:
        yield f"assigned #{item.number} to {'@' * bool(item.assignee.id)}{item.assignee.name}"
    elif words:
        yield f"reopened #{item.number}: {words}"
    elif item.state != was.state:
        yield f"left #{item.number} {item.state}"


def changes(db, place: Place, todo: int, before: dict[int, Item]):
    """A line for each thing in a nest that is not as its list's report left it."""
    nest = find_nest(db, place)
    for item in items_of(db, todo):
        yield from _item_changes(db, item, before.get(item.id))
    for new in db.all(TodoList, "where nest = ? and id != ?", nest.id, todo):
        items, files = items_of(db, new.id), ", ".join(file.name for file in of_list(db, new.id))
        yield f"list of {len(items)} with {files or 'no file'}: {' / '.join(map(_task, items))}"
    for reminder in db.all(Reminder, "where nest = ?", nest.id):
        at = datetime.fromtimestamp(reminder.at, NOW.tzinfo)
        about = [reminder.text, *(item.title for item in db.all(Item, "where id = ?", reminder.item))]
        yield f"{'due' if reminder.is_due else 'reminder'} {at:%Y-%m-%d %H:%M}: {' '.join(about)}"
    for memory in db.all(Memory, "where nest = ?", nest.id):
        yield f"remembered: {memory.text}"
    for table in ("routines", "debates"):
        yield from [f"started one of the {table}"] * db.value(f"select count(*) from {table} where nest = ?", nest.id)
    if nest.stopped:
        yield "stopped"


def _words(view) -> str:
    return view.title if isinstance(view, Board) else view.text


async def hear(app: Listening, channels: Channels, case: Case) -> Heard:
    db, core, message, nest = app.db, app.core(PLATFORM), case.message, find_nest(app.db, case.place)
    todo = db.first(TodoList, "where nest = ?", nest.id)
    await app.finish_turn(nest.id)
    before, sent, began = {item.id: item for item in items_of(db, todo.id)}, len(channels.sent), time.monotonic()
    app.faults.clear()
    said = Said(
        key="said",
        message="said",
        place=case.place.model_copy(update={"thread": None if message.top else db.get(PostRow, todo.board).message}),
        person=ADA,
        text=message.text,
        to_app=message.top,
        mentions=(BO,) * ("@bo" in message.text),
        attached=message.forward,
        files=(await take_file(core, message.file[0], message.file[1].encode()),) if message.file else (),
    )
    reply = await core.submit(said)
    await app.finish_turn(nest.id)
    views = [post.view for post in channels.sent[sent:] if post.channel == case.place.channel]
    changed = [*changes(db, case.place, todo.id, before), *(f"card: {v.title}" for v in views if isinstance(v, Card))]
    changed, posted = (
        [" ".join(one.split()) for one in part if one] for part in (changed, [reply, *map(_words, views)])
    )
    heard = Heard(case, changed, posted, list(app.faults), time.monotonic() - began)
    await core.submit(Commanded(key="stop", place=case.place, person=ADA, text="stop"))
    return heard


def total(name: str, heard: list[Heard]) -> str:
    right, lost = [one for one in heard if one.is_right], [one for one in heard if one.is_lost]
    kinds, understood = (Counter(one.case.message.kind for one in part) for part in (heard, right))
    foreign = [one.is_right for one in heard if one.case.message.language != "en"]
    by_kind = [f"{kind} {understood[kind]}/{size}" for kind, size in kinds.items()]
    return (
        f"{name}: {len(right)} of {len(heard)} understood ({len(right) / len(heard):.0%}), model-labelled. "
        f"{len(lost)} lost in silence, of which {sum(not one.case.message.expect for one in lost)} asked for nothing.\n"
        f"  {', '.join(by_kind)}; not in English {sum(foreign)}/{len(foreign)}"
    )


async def measure(cases: list[Case], totals_only: bool) -> None:
    channels, heard = Channels(), []
    with TemporaryDirectory() as folder:
        home, settings = Path(folder), model_settings()
        await build_lists(home, cases, channels)
        (home / "crows.toml").write_text(settings, encoding="utf-8")
        async with closing(Listening(home, os.environ | {"CROWS_DAILY_TOKENS": str(10**12)}, SetClock(NOW))) as app:
            await start(app)
            async with app.working({PLATFORM: channels}):
                for case in cases:
                    heard.append(await hear(app, channels, case))
                    if not totals_only:
                        print(heard[-1], flush=True)
    sources = dict.fromkeys(case.source for case in cases)
    for source in sources:
        print(total(source.name, [one for one in heard if one.case.source == source]))
    if len(sources) > 1:
        print(total("All", heard))


def line_numbers(text: str) -> set[int]:
    return set(map(int, text.split(",")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    parser.add_argument("--only", metavar="N,N", type=line_numbers, default=set(), help="only these lines of each file")
    parser.add_argument("--totals", action="store_true", help="show no message, so that a file stays unseen")
    given = parser.parse_args()
    try:
        cases = [case for path in dict.fromkeys(given.files) for case in read_cases(path, given.only)]
        asyncio.run(measure(cases, given.totals))
    except (CrowsError, OSError) as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
