"""A plan: small tasks, each with the paths that it owns."""

from fnmatch import fnmatchcase
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from crows.settings import Repo


def _check_path(path: str) -> str:
    path = path.strip().removeprefix("./").removesuffix("**").rstrip("/")
    if any(part.lower() in ("", ".", "..", ".git") for part in path.split("/")) or set(path) & set("*?\\\n\0"):
        raise ValueError("must be a file or a folder inside the repository, with no wildcard")
    return path


Words = Annotated[str, Field(min_length=1, max_length=1000)]


class PlannedTask(BaseModel):
    objective: Words
    paths: list[Annotated[str, Field(max_length=200), AfterValidator(_check_path)]] = Field(min_length=1, max_length=20)
    needs: list[int] = []
    accept: Words
    check: Words


class Plan(BaseModel):
    summary: Words
    tasks: list[PlannedTask] = Field(min_length=1)

    def in_order(self, most: int) -> "Plan":
        """Check the plan's size and order. Of two tasks whose paths overlap, the later is made to wait."""
        if len(self.tasks) > most:
            raise ValueError(f"a plan has at most {most} tasks (workshop.tasks)")
        for number, task in enumerate(self.tasks, 1):
            if not all(1 <= needed < number for needed in task.needs):
                raise ValueError(f"task {number} can only need the numbers of tasks before it")
            overlapping = [n for n, earlier in enumerate(self.tasks[: number - 1], 1) if _overlap(task, earlier)]
            task.needs = sorted({*task.needs, *overlapping})
        return self

    def show(self, name: str, repo: Repo, base: str) -> str:
        lines = [f"Repository: {name}", f"Base: {base}", "", self.summary]
        for number, task in enumerate(self.tasks, 1):
            lines += ["", f"{number}. {task.objective}", f"   Owns: {', '.join(task.paths)}"]
            lines += [f"   After: {', '.join(map(str, task.needs))}"] if task.needs else []
            lines += [f"   Accepted when: {task.accept}", f"   Check: {task.check}"]
            if any(is_sensitive(path, repo) for path in task.paths):
                lines.append("   Note: this changes a migration or a deployment.")
        return "\n".join(lines)


def owns(paths: list[str] | tuple[str, ...], file: str) -> bool:
    return any(file == path or file.startswith(f"{path}/") for path in paths)


def _overlap(one: PlannedTask, other: PlannedTask) -> bool:
    return any(owns(one.paths, path) for path in other.paths) or any(owns(other.paths, path) for path in one.paths)


def is_sensitive(path: str, repo: Repo) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in repo.sensitive for name in (path, f"{path}/"))
