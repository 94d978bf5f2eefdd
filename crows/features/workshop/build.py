"""A build and its tasks as rows, and the one way in which either uses a tool."""

import json
from typing import ClassVar, Literal

from crows.agent.tools.actions import Action
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.engine.db import Stored
from crows.engine.rows import Brief, Lane
from crows.engine.tx import Db, Tx
from crows.events.moves import UseTool
from crows.events.text import Text
from crows.murders.briefs import rank
from crows.murders.claim import proceed
from crows.settings import Repo

RUNS = ("run_command", "check", "agent")
"""These run a program, so with no sandbox each needs a card."""


class Build(Stored):
    table = "builds"

    item: int
    repo: str
    phase: Literal["surveying", "planning", "building", "checking", "checked", "published"] = "surveying"
    base: str = ""
    """The commit that its tasks start from."""
    tip: str = ""
    """Where the person's branch stood when they last agreed to go on."""
    plan: Text = ""
    heard: int = 0
    """The last of the person's words that its plan takes into account."""
    tasks: int | None = None
    commit: str = ""
    """The tasks, joined."""
    offered: str = ""
    """The commit that its branch was last to be set to. That may have happened though the job was dropped."""
    published: str = ""
    """The commit that its branch was last set to."""
    merged: str = ""
    unpushed: int = 0
    """The person's own commits under it that the remote is not known to have."""

    @property
    def code(self) -> str:
        return f"B{self.id}"

    @property
    def branch(self) -> str:
        return f"crows/{self.code}"


class Task(Stored):
    table = "tasks"
    json_columns = ("paths",)

    item: int
    build: int
    paths: tuple[Text, ...]
    check: Text
    stage: Literal["delivered", "committed", "checked"] = "delivered"
    """How far its latest delivery has come, while its item is unreviewed."""
    start: str = ""
    commit: str = ""
    diff: Text = ""
    accepted: str = ""
    """Its last commit that passed review. Other tasks may be built on it, so a revision goes on top."""


class ShopJob(Brief):
    """Commands can take minutes, so they have a lane of their own."""

    lane: ClassVar[Lane] = "shop"


class UseInShop(ShopJob, kind="UseInShop"):
    tool: str
    arguments: Text


def task_of(db: Db, item: Item) -> Task:
    return db.all(Task, "where item = ?", item.id)[0]


def build_of(db: Db, item: Item) -> Build:
    return (
        db.get(Build, task_of(db, item).build) if item.craft == "task" else db.all(Build, "where item = ?", item.id)[0]
    )


def repo_of(db: Db, build: Build) -> Repo:
    return db.settings.workshop.repos[build.repo]


def queue(tx: Tx, item: Item, brief: Brief, *, once: bool = False) -> None:
    tx.queue(brief, item.nest, list=item.list, item=item.id, rank=rank(item), once=once)


def order(tool: str, command: str) -> UseTool:
    """A use of a tool that code decided on."""
    return UseTool(tool=tool, arguments=json.dumps({"command": command}), shown=command)


def use(tx: Tx, item: Item, move: UseTool) -> None:
    bare = move.tool in RUNS and not tx.setup.started.sandbox
    nestling = move.tool != "check" and not roster.named(tx, item.holder).is_at_least("fledgling")
    fields = move.model_dump(exclude={"move", "why"})
    why = "There is no sandbox here, so it runs with all of crows' own access." if bare else ""
    state = "cleared" if bare or nestling or move.tool == "propose_plan" else "running"
    tx.add(Action(item=item.id, crow=item.holder, effect="files", state=state, why=why, **fields))
    proceed(tx, item)
