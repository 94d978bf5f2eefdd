"""The jobs that move commits. Each can be run again after a crash, but for merging and pushing."""

import os
from pathlib import Path

from crows.engine.runner import JobError
from crows.events.workshop import Cleared, Committed, Joined, Prepared, Published, Shipped, Surveyed
from crows.items.needs import needed_by
from crows.nests.threads import shorten
from crows.redaction import redact
from crows.workshop.build import Build, task_of
from crows.workshop.building import Commit, Prepare, name_files
from crows.workshop.git import Git, remove_tree
from crows.workshop.joining import Join, Publish, finished_tasks
from crows.workshop.plan import owns
from crows.workshop.planning import Clear, Survey
from crows.workshop.shipping import Ship
from crows.workshop.shop import JOINED, Shop, copy_of


async def _find_tip(shop: Shop) -> str:
    if not (tip := await shop.theirs.tip(shop.repo.branch)):
        setting = f"workshop.repos.{shop.build.repo}"
        raise JobError("fault", f"There is no git branch {shop.repo.branch} at {shop.repo.path}. Check {setting}.")
    return tip


async def survey(shop: Shop, brief: Survey) -> Surveyed:
    """A change to work that is already on a branch goes on from that branch."""
    tip, earlier = await _find_tip(shop), await shop.theirs.tip(shop.build.branch) if shop.build.published else ""
    await shop.copy.make(shop.theirs.folder)
    merged = not earlier or not (await shop.copy.git.attempt("merge-base", "--is-ancestor", earlier, tip)).code
    return Surveyed(job=shop.desk.job.id, base=tip if merged else earlier, tip=tip)


async def prepare(shop: Shop, brief: Prepare) -> Prepared:
    needed = [task_of(shop.desk.db, earlier).commit for earlier in needed_by(shop.desk.db, shop.item)]
    start, conflicts = await shop.copy.check_out(shop.worktree_name, shop.build.base, needed)
    return Prepared(job=shop.desk.job.id, start=start, conflicts=conflicts)


async def commit(shop: Shop, brief: Commit) -> Committed:
    tree, task, job = shop.worktree, shop.task, shop.desk.job.id
    await remove_inner_repositories(tree.folder)
    await tree("reset", "--quiet", "--soft", task.start)  # one commit for each task, however often it was mended
    await tree("add", "--all")
    files = await tree.names("diff", "--cached", "--name-only", "--no-renames")
    if outside := [file for file in files if not owns(task.paths, file)]:
        await tree("restore", f"--source={task.start}", "--staged", "--worktree", "--", *outside[:1000])
        fault = f"It changed {name_files(outside)}, outside its paths ({name_files(task.paths)}). That was taken back."
        return Committed(job=job, refusal=fault)
    diff = await tree("diff", "--cached", "--no-ext-diff", "--no-textconv")
    added = "\n".join(line[1:] for line in diff.split("\n") if line.startswith("+"))
    if redact(added, shop.desk.secrets) != added:
        return Committed(job=job, refusal="It adds something that looks like a key or a token. Take that out.")
    if files:
        message = f"{shorten(shop.item.title, 72)}\n\n{shop.item.result}".replace("\0", "")
        await tree("commit", "--quiet", f"--author={shop.item.owner} <crows@localhost>", "-m", message[:4000])
    shown = redact(diff[: shop.settings.diff_chars * 2], shop.desk.secrets)
    return Committed(job=job, commit=await tree("rev-parse", "HEAD"), files=files, diff=shown)


async def remove_inner_repositories(worktree: Path) -> None:
    """git would run what the settings of one name, and outside the sandbox."""
    for parent, folders, files in os.walk(worktree):
        for inner in [Path(parent, name) for name in (*folders, *files) if name.lower() == ".git"]:
            if inner != worktree / ".git":
                await remove_tree(inner) if inner.is_dir() and not inner.is_symlink() else inner.unlink()


async def join(shop: Shop, brief: Join) -> Joined:
    build, tip, job = shop.build, await _find_tip(shop), shop.desk.job.id
    if tip != build.tip:
        return Joined(job=job, tip=tip)
    await Git(shop.copy.git.folder, own=False)(
        "fetch", "--quiet", "--no-tags", shop.theirs.folder, f"refs/heads/{shop.repo.branch}"
    )
    commits = [task.commit for task in finished_tasks(shop.desk.db, build)]
    joined, conflicts = await shop.copy.check_out(JOINED, build.base, [*commits, tip])
    return Joined(job=job, tip=tip, commit=joined, conflicts=conflicts)


async def publish(shop: Shop, brief: Publish) -> Published:
    build, theirs = shop.build, shop.theirs
    if (known := await theirs.tip(build.branch)) != build.commit:
        if known and not build.published:
            raise JobError("fault", f"The repository already has a branch {build.branch}. Rename it, and retry.")
        await shop.copy.git("update-ref", "refs/heads/crows-joined", build.commit)
        # With no force, git refuses to lose a commit of theirs, or to move a branch that is checked out.
        refspec = f"refs/heads/crows-joined:refs/heads/{build.branch}"
        await theirs("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", shop.copy.git.folder, refspec)
    stat = await theirs("diff", "--no-ext-diff", "--no-color", "--stat=80,50,20", build.tip, build.commit)
    can_merge = not await theirs.is_checked_out(shop.repo.branch)
    can_push = shop.repo.remote in (await theirs("remote")).split()
    await shop.copy.remove()
    return Published(job=shop.desk.job.id, stat=stat, can_merge=can_merge, can_push=can_push)


async def clear(shop: Shop, brief: Clear) -> Cleared:
    if not shop.desk.db.open_jobs("item = ?", shop.desk.db.get(Build, brief.build).item):  # or it was taken up again
        await copy_of(shop.home, brief.build).remove()
    return Cleared(job=shop.desk.job.id)


async def ship(shop: Shop, brief: Ship) -> Shipped:
    build = shop.desk.db.get(Build, brief.build)
    theirs = Git(shop.repo_named(build.repo).path.expanduser().resolve(), own=False)
    if await theirs.tip(build.branch) != brief.commit:
        raise JobError("fault", f"{build.branch} is no longer at the commit that was approved.")
    if brief.how == "push":
        refspec = f"{brief.commit}:refs/heads/{brief.branch}"
        await theirs("push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", brief.remote, refspec)
        return Shipped(job=shop.desk.job.id)
    if await theirs.is_checked_out(brief.branch):
        raise JobError(
            "fault", f"{brief.branch} is checked out, and crows leaves your files alone: `git merge {build.branch}`."
        )
    tip = await theirs.tip(brief.branch)
    if (await theirs.attempt("merge-base", "--is-ancestor", tip, brief.commit)).code:
        raise JobError("fault", f"{brief.branch} has moved since the checks ran: `git merge {build.branch}` is yours.")
    await theirs("update-ref", "-m", f"crows: merge {build.code}", f"refs/heads/{brief.branch}", brief.commit, tip)
    return Shipped(job=shop.desk.job.id)
