"""git, run by crows and never by a builder, with hooks off."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crows.engine.runner import JobError
from crows.features.workshop.process import Ran, run
from crows.settings import Repo

_SECONDS = 600
_MOST_OUTPUT = 8_000_000
_CAUTIOUS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false")
_LITTER = "__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\nnode_modules/\n.coverage\n"
# Files are checked out as they were committed. One that git would convert shows as changed though nobody touched it.
_AS_THEY_ARE = "* -text -ident -filter -working-tree-encoding\n"
_BUSY_WITH = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")
# In crows' own copy, nobody's settings apply: a filter that one names could be switched on from inside a worktree.
_OWN = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
_OWN |= {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "crows"), ("EMAIL", "crows@localhost"))
}


@dataclass(frozen=True)
class Git:
    """One repository or worktree."""

    folder: Path
    own: bool = True
    """Whether it is crows' own copy, in which nobody's git settings apply."""
    admin: Path | None = None
    """A worktree's own part of the repository. It is named, so that the `.git` file in the worktree is never read."""

    @classmethod
    def of(cls, repo: Repo) -> "Git":
        """The person's own repository."""
        return cls(repo.path.expanduser().resolve(), own=False)

    async def attempt(self, *arguments: str | Path) -> Ran:
        """Run a git command, whatever its exit code. Calling the object itself raises `JobError` unless that is 0."""
        where = [f"--git-dir={self.admin}", f"--work-tree={self.folder}"] if self.admin else []
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GIT_DIR", "GIT_WORK", "GIT_INDEX"))
        }
        env |= {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | (_OWN if self.own else {})
        try:
            return await run(
                ["git", *_CAUTIOUS, *where, *map(str, arguments)], self.folder, env, _SECONDS, _MOST_OUTPUT
            )
        except TimeoutError:
            raise JobError("unknown", f"git {arguments[0]} took over {_SECONDS} s") from None
        except OSError as error:
            raise JobError("fault", f"git could not run: {error.filename}: {error.strerror}.") from None

    async def __call__(self, *arguments: str | Path) -> str:
        ran = await self.attempt(*arguments)
        if ran.code:
            raise JobError("fault", f"git {arguments[0]} failed: {' '.join((ran.err or ran.out).split())[:400]}")
        return ran.out.removesuffix("\n")

    async def names(self, *arguments: str) -> list[str]:
        """The file names that a git command lists."""
        return list(filter(None, (await self(*arguments[:1], "-z", *arguments[1:])).split("\0")))

    async def tip(self, branch: str) -> str:
        """A branch's commit, or empty where there is no such branch."""
        return (await self.attempt("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")).out.strip()

    async def is_checked_out(self, branch: str) -> bool:
        """Whether a worktree is on this branch, even in a rebase or a bisect, when it is listed as detached."""
        common = Path(await self("rev-parse", "--path-format=absolute", "--git-common-dir"))
        marks = [admin / mark for admin in (common, *common.glob("worktrees/*")) for mark in _BUSY_WITH]
        busy = {
            mark.read_text(errors="replace").strip().removeprefix("refs/heads/") for mark in marks if mark.is_file()
        }
        listed = (await self("worktree", "list", "--porcelain")).splitlines()
        return branch in busy or f"branch refs/heads/{branch}" in listed

    async def holds(self, commit: str, within: str) -> bool:
        return not (await self.attempt("merge-base", "--is-ancestor", commit, within)).code

    async def remove_inner_repositories(self) -> None:
        """Delete repositories nested in a worktree, since git would run what their settings name, with no sandbox."""

        def find() -> list[Path]:
            entries = ((parent, name) for parent, folders, files in os.walk(self.folder) for name in (*folders, *files))
            return [Path(parent, name) for parent, name in entries if name.lower() == ".git"]

        for inner in reversed(await asyncio.to_thread(find)):  # the deepest first, as one can hold another
            if inner != self.folder / ".git":
                await remove_tree(inner) if inner.is_dir() and not inner.is_symlink() else inner.unlink()


@dataclass(frozen=True)
class Copy:
    """A build's own copy of the repository, with its worktrees. No builder ever sees the person's."""

    folder: Path

    @property
    def git(self) -> Git:
        return Git(self.folder / "repo.git")

    def worktree(self, name: str) -> Git:
        return Git(self.folder / name, admin=self.git.folder / "worktrees" / name)

    async def make(self, source: Path) -> None:
        await self.remove()
        self.folder.mkdir(parents=True)
        await Git(self.folder, own=False)("clone", "--quiet", "--bare", "--template=", "--", source, "repo.git")
        (self.git.folder / "info").mkdir(exist_ok=True)
        (self.git.folder / "info/exclude").write_text(_LITTER)
        (self.git.folder / "info/attributes").write_text(_AS_THEY_ARE)

    async def remove(self) -> None:
        await remove_tree(self.folder)

    async def check_out(self, name: str, start: str, others: Sequence[str]) -> tuple[str, list[str]]:
        """A fresh worktree with these commits merged. Gives its commit, and the files of any conflict."""
        tree = self.worktree(name)
        for leftover in (tree.folder, self.git.folder / "worktrees" / name):
            await remove_tree(leftover)
        await self.git("worktree", "add", "--quiet", "--detach", tree.folder, start)
        for commit in others:
            if (await tree.attempt("merge", "--quiet", "-m", f"Merge {commit[:10]}", commit)).code:
                return "", await tree.names("diff", "--name-only", "--diff-filter=U") or ["their history"]
        return await tree("rev-parse", "HEAD"), []


async def remove_tree(folder: Path) -> None:
    def remove() -> None:
        for parent, folders, _ in os.walk(folder):  # a test may have left one that cannot be entered
            for inner in (Path(parent, name) for name in folders if not Path(parent, name).is_symlink()):
                inner.chmod(0o700)
        shutil.rmtree(folder)

    if folder.exists():
        await asyncio.to_thread(remove)
