"""What a workshop job works with."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from crows.agent.context import JobContext
from crows.domain.items.item import Item
from crows.engine.runner import JobError
from crows.features.workshop.build import Build, Task, build_of, task_of
from crows.features.workshop.git import Copy, Git
from crows.features.workshop.sandbox import Sandbox
from crows.settings import Repo

JOINED = "joined"


def copy_of(home: Path, build: int) -> Copy:
    return Copy(home.resolve() / "workshop" / f"B{build}")


@dataclass(frozen=True)
class BuildContext(JobContext):
    """A job's context, with the build, the task and the folders that it works on."""

    @cached_property
    def item(self) -> Item:
        return self.db.get(Item, self.job.item)

    @cached_property
    def build(self) -> Build:
        return build_of(self.db, self.item)

    @cached_property
    def task(self) -> Task:
        return task_of(self.db, self.item)

    @property
    def repo(self) -> Repo:
        return self.repo_named(self.build.repo)

    def repo_named(self, name: str) -> Repo:
        if name not in self.settings.workshop.repos:
            raise JobError("fault", f"The repository {name} is no longer in crows.toml.")
        return self.settings.workshop.repos[name]

    @property
    def theirs(self) -> Git:
        """The person's repository."""
        return Git.of(self.repo)

    @property
    def copy(self) -> Copy:
        return copy_of(self.loop.home, self.build.id)

    @property
    def worktree_name(self) -> str:
        return f"task-{self.item.number}" if self.item.craft == "task" else JOINED

    @property
    def worktree(self) -> Git:
        return self.copy.worktree(self.worktree_name)

    @property
    def sandbox(self) -> Sandbox:
        readable = [path.expanduser().absolute() for path in self.repo.readable]
        on = self.db.setup.started.sandbox
        return Sandbox(self.worktree.folder, self.copy.git.folder, readable, self.loop.home.resolve(), on)
