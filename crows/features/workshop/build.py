"""A build and its tasks as rows."""

import json
from typing import ClassVar, Literal

from crows.agent.host import host_of
from crows.agent.tool_loop import call_tool
from crows.agent.tools.actions import UseOfTool
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item
from crows.domain.nests.members import workers
from crows.domain.nests.nest import Nest
from crows.engine.db import Stored
from crows.engine.rows import Brief, Lane
from crows.engine.tx import Db, Tx
from crows.events.moves import UseTool
from crows.events.text import Text
from crows.settings import Repo

WORKSHOP = "workshop"
"""A name among the tools that makes a crow a builder, and that triage gives for a change to the nest's repository."""
PERMISSION = "permission"
"""The tool name under which a coding agent's request is recorded. The agent itself carries it out."""
RUNS = ("run_command", "check", "agent")
"""The tools that run a program, so that with no sandbox each needs a card."""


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
    """The commit in which its tasks are joined."""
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


class WorkshopJob(Brief):
    """A job of the workshop. Commands can take minutes, so these have a lane of their own."""

    lane: ClassVar[Lane] = "shop"


class UseInWorktree(WorkshopJob, UseOfTool, kind="UseInShop"):
    pass


def task_of(db: Db, item: Item) -> Task:
    return db.all(Task, "where item = ?", item.id)[0]


def build_of(db: Db, item: Item) -> Build:
    return (
        db.get(Build, task_of(db, item).build) if item.craft == "task" else db.all(Build, "where item = ?", item.id)[0]
    )


def repo_of(db: Db, build: Build) -> Repo:
    return db.settings.workshop.repos[build.repo]


def how_to_replan(db: Db, task: Item) -> str:
    return f'For a new plan, reply "{db.get(Item, build_of(db, task).item).address}" and what to change.'


def queue(tx: Tx, item: Item, brief: Brief) -> None:
    host_of(tx, item).queue(tx, brief)


def call_by_rule(tx: Tx, item: Item, tool: str, command: str) -> None:
    """Make a tool call that code decided on, and no model. It meets the same gate as any other."""
    call_tool(tx, item, item.holder, UseTool(tool=tool, arguments=json.dumps({"command": command}), shown=command))


def find_builder(db: Db, nest: int) -> Harness | None:
    tied = db.get(Nest, nest).repo in db.settings.workshop.repos
    return next((crow for crow in workers(db, nest) if WORKSHOP in crow.tools), None) if tied else None
