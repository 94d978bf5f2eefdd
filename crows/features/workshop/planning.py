"""From an item to an approved plan, and back when the person asks for a change. Nothing is built before a yes."""

from crows.agent.tools.actions import Action
from crows.domain.flock import roster
from crows.domain.items.item import FINISHED, Item, TodoList, enter, items_of
from crows.domain.items.needs import add_need, drop_need
from crows.engine.rows import Brief, Job, PostRow, Thread
from crows.engine.tx import Tx
from crows.events.people import Person
from crows.events.work import ItemChanged
from crows.features.workshop.build import Build, Task, WorkshopJob, build_of, find_builder, queue, task_of
from crows.features.workshop.events import Surveyed
from crows.features.workshop.plan import Plan
from crows.murders.claim import proceed, release
from crows.murders.resting import block
from crows.murders.waking import cancel
from crows.wording import shorten


class Survey(WorkshopJob, kind="Survey"):
    pass


class Clear(WorkshopJob, kind="Clear"):
    build: int


class PlanTurn(Brief, kind="PlanTurn"):
    crow: str


def advance(tx: Tx, item: Item, build: Build) -> None:
    most = tx.settings.workshop.builder_turns
    if build.phase == "surveying":
        queue(tx, item, Survey())
    elif item.turns >= most:
        block(tx, item, "stall", f"It used {most} turns (workshop.builder_turns) without a plan.", crow=item.owner)
    else:
        tx.update(item, turns=item.turns + 1)
        queue(tx, item, PlanTurn(crow=item.holder))


def take_survey(tx: Tx, event: Surveyed) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    tx.update(build_of(tx, item), phase="planning", base=event.base, tip=event.tip)
    proceed(tx, item)


def _last_word(tx: Tx, item: Item) -> int:
    return int(tx.value("select max(id) from steps where item = ? and kind = 'person'", item.id) or 0)


def start_building(tx: Tx, item: Item, approved: Action) -> None:
    build, plan, builder = build_of(tx, item), Plan.model_validate_json(approved.arguments), find_builder(tx, item.nest)
    if builder is None:
        block(tx, item, "fault", "No crow in this nest has `workshop` among its tools.", crow=item.owner)
        return
    title, requester = f"Build {build.code}: {item.title}", tx.get(TodoList, item.list).requester
    fields = {"context": plan.summary, "digest": "", "skipped": 0, "state": "accepted", "linked": True, "at": tx.now}
    todo = tx.add(
        TodoList.model_validate(fields | {"nest": item.nest, "requester": requester, "title": title, "parent": item.id})
    )
    chief = roster.first(tx, "triager").name
    board = tx.post(PostRow(nest=item.nest, speaker=chief, list=todo.id, live="board", subject=todo.id))
    thread = tx.add(Thread(nest=item.nest, root=board.id, list=todo.id, topic=shorten(title)))
    tx.update(todo, board=board.id, thread=thread.id)
    tasks: list[Item] = []
    for number, planned in enumerate(plan.tasks, 1):
        task = Item(list=todo.id, nest=item.nest, number=number, title=planned.objective, notes=planned.accept)
        task.kind, task.craft, task.owner, task.thread = "do", "task", builder.name, thread.id
        task.role = f"builder {number}"
        tasks.append(tx.add(task))
        tx.add(Task(item=task.id, build=build.id, paths=planned.paths, check=planned.check))
        for waiting, needed in [(item, task), *((task, tasks[earlier - 1]) for earlier in planned.needs)]:
            add_need(tx, waiting.id, needed.id)
    tx.update(build, phase="building", plan=approved.arguments, tasks=todo.id)
    tx.update(build, heard=_last_word(tx, item))
    enter(tx, item, "queued", post=board.id)
    for task in tasks:
        enter(tx, task, "queued")


def follow_person(tx: Tx, event: ItemChanged) -> None:
    """Follow a person's word: on a build under way it starts a new plan, and on a task it reopens the build's tasks."""
    if not tx.value("select craft from items where id = ?", event.item):
        return
    item = tx.get(Item, event.item)
    build = tx.first(Build, "where item = ?", tx.value("select parent from lists where id = ?", item.list) or item.id)
    if build is None:
        return
    if item.craft == "task":
        _follow_task(tx, item, build)
    elif event.state in ("cancelled", "yours") and item.state == event.state:
        close_tasks(tx, item, build, "the end of its build")
        tx.update(build, phase="surveying")
        tx.queue(Clear(build=build.id), item.nest, rank=0)
    elif item.state == "queued" and build.phase not in ("surveying", "planning") and _last_word(tx, item) > build.heard:
        close_tasks(tx, item, build, "a change of plan")
        tx.update(build, phase="surveying")


def _follow_task(tx: Tx, task: Item, build: Build) -> None:
    parent = tx.get(Item, build.item)
    if task.state == "done":
        tx.update(built := task_of(tx, task), accepted=built.commit)
    if task.state != "queued" or task.list != build.tasks:
        return
    add_need(tx, parent.id, task.id)  # the person may have left it out before
    if build.phase != "building" or parent.state == "working" or parent.block in ("escalated", "fault", "stall"):
        release(tx, parent, "a task is being changed")
        tx.execute("update actions set state = 'dropped' where item = ? and state in ('cleared', 'running')", parent.id)
        tx.update(build, phase="building")
        enter(tx, parent, "queued")


def close_tasks(tx: Tx, item: Item, build: Build, why: str) -> None:
    """Cancel a build's unfinished tasks. From now on, a reply to any of its tasks is a reply to the build."""
    for task in items_of(tx, build.tasks or 0):
        drop_need(tx, item.id, task.id)
        if task.state not in FINISHED:
            cancel(tx, task, Person(id="", name=why))
        tx.update(task, merged_into=item.id)
    tx.update(build, tasks=None)
