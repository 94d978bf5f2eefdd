"""The jobs that move commits. Each can be run again after a crash, but for merging and pushing."""

from crows.domain.items.needs import needed_by
from crows.engine.rows import of_kind
from crows.engine.runner import JobError
from crows.features.workshop.build import Build, task_of
from crows.features.workshop.building import Commit, Prepare, name_files
from crows.features.workshop.context import JOINED, BuildContext, copy_of
from crows.features.workshop.events import Cleared, Committed, Joined, Prepared, Published, Shipped, Surveyed
from crows.features.workshop.git import Git
from crows.features.workshop.joining import Join, Publish, finished_tasks
from crows.features.workshop.plan import is_sensitive, owns
from crows.features.workshop.planning import Clear, Survey
from crows.features.workshop.shipping import Ship
from crows.murders.briefs import SaveResult
from crows.redaction import redact
from crows.wording import shorten


async def _find_tip(ctx: BuildContext) -> str:
    if not (tip := await ctx.theirs.tip(ctx.repo.branch)):
        setting = f"`path` and `branch` in workshop.repos.{ctx.build.repo}"
        raise JobError("fault", f"There is no git branch {ctx.repo.branch} at {ctx.repo.path}. Check {setting}.")
    return tip


async def _find_own_branch(ctx: BuildContext) -> str:
    """Where the build's branch stands, with whatever the person added. Empty if one of that name is not its own."""
    known = await ctx.theirs.tip(ctx.build.branch)
    return known if ctx.build.published or known == ctx.build.offered else ""


async def survey(ctx: BuildContext, brief: Survey) -> Surveyed:
    """Copy the repository and choose the base. A change to work that is already on a branch goes on from there."""
    tip, earlier = await _find_tip(ctx), await _find_own_branch(ctx)
    await ctx.copy.make(ctx.theirs.folder)
    merged = not earlier or await ctx.copy.git.holds(earlier, tip)
    return Surveyed(job=ctx.job.id, base=tip if merged else earlier, tip=tip)


async def prepare(ctx: BuildContext, brief: Prepare) -> Prepared:
    needed = [task_of(ctx.db, earlier).commit for earlier in needed_by(ctx.db, ctx.item)]
    start, conflicts = await ctx.copy.check_out(ctx.worktree_name, ctx.build.base, needed)
    return Prepared(job=ctx.job.id, start=start, conflicts=conflicts)


async def commit(ctx: BuildContext, brief: Commit) -> Committed:
    tree, task, repo, job = ctx.worktree, ctx.task, ctx.repo, ctx.job.id
    await tree.remove_inner_repositories()
    await tree("reset", "--quiet", "--soft", task.accepted or task.start)  # one commit, however often it was sent back
    await tree("add", "--all")
    if named := [path for path in task.paths if (tree.folder / path).is_file()]:
        await tree.attempt("add", "--force", "--", *named)  # the plan names them, so .gitignore does not drop them
    files = await tree.names("diff", "--cached", "--name-only", "--no-renames", task.start)
    if outside := [file for file in files if not owns(task.paths, file)]:
        await tree("restore", f"--source={task.start}", "--staged", "--worktree", "--", *outside[:1000])
        fault = f"It changed {name_files(outside)}, outside its paths ({name_files(task.paths)}). That was taken back."
        return Committed(job=job, refusal=fault)
    diff = await tree("diff", "--cached", "--no-ext-diff", "--no-textconv", task.start)
    added = "\n".join(line[1:] for line in diff.split("\n") if line.startswith("+"))
    if redact(added, ctx.secrets) != added:
        return Committed(job=job, refusal="It adds something that looks like a key or a token. Take that out.")
    if await tree.names("diff", "--cached", "--name-only"):
        message = f"{shorten(ctx.item.title, 72)}\n\n{ctx.item.result}".replace("\0", "")
        await tree("commit", "--quiet", f"--author={ctx.item.owner} <crows@localhost>", "-m", message[:4000])
    # The card warned of a path that is such a file or folder, but not of one that only holds some.
    warned = [path for path in task.paths if is_sensitive(path, repo)]
    unwarned = [file for file in files if is_sensitive(file, repo) and not owns(warned, file)]
    shown = redact(diff[: ctx.settings.workshop.diff_chars * 2], ctx.secrets)
    return Committed(job=job, commit=await tree("rev-parse", "HEAD"), files=files, unwarned=unwarned, diff=shown)


async def join(ctx: BuildContext, brief: Join) -> Joined:
    build, tip, job = ctx.build, await _find_tip(ctx), ctx.job.id
    if tip != build.tip:
        return Joined(job=job, tip=tip)
    earlier = await _find_own_branch(ctx)
    branches = [f"refs/heads/{name}" for name in ((ctx.repo.branch, build.branch) if earlier else (ctx.repo.branch,))]
    await Git(ctx.copy.git.folder, own=False)("fetch", "--no-tags", ctx.theirs.folder, *branches)
    commits = [task.commit for task in finished_tasks(ctx.db, build)]
    joined, conflicts = await ctx.copy.check_out(JOINED, build.base, [*commits, earlier or tip, tip])
    return Joined(job=job, tip=tip, commit=joined, conflicts=conflicts)


async def publish(ctx: BuildContext, brief: Publish) -> Published:
    build, theirs, remote = ctx.build, ctx.theirs, ctx.repo.remote
    if (known := await theirs.tip(build.branch)) != build.commit:
        if known and not await ctx.copy.git.holds(known, build.commit):
            moved = f"{build.branch} moved while the checks ran. A retry merges that in."
            taken = f"The repository already has a branch {build.branch}. Rename it, and retry."
            raise JobError("fault", moved if build.published else taken)
        if await theirs.is_checked_out(build.branch):
            raise JobError(
                "fault", f"{build.branch} is checked out, and crows leaves your files alone. Switch, and retry."
            )
        await ctx.copy.git("update-ref", "refs/heads/crows-joined", build.commit)
        refspec = f"refs/heads/crows-joined:refs/heads/{build.branch}"  # with no force, so no commit of theirs is lost
        await theirs("fetch", "--no-tags", "--no-write-fetch-head", ctx.copy.git.folder, refspec)
    return Published(
        job=ctx.job.id,
        stat=await theirs("diff", "--no-ext-diff", "--no-color", "--stat=80,50,20", build.tip, build.commit),
        can_merge=not await theirs.is_checked_out(ctx.repo.branch),
        can_push=remote in (await theirs("remote")).split(),
        unpushed=int(await theirs("rev-list", "--count", build.tip, "--not", f"--remotes={remote}")),
    )


async def clear(ctx: BuildContext, brief: Clear) -> Cleared:
    item = ctx.db.get(Build, brief.build).item
    if not ctx.db.open_jobs(f"item = ? and not {of_kind(SaveResult)}", item):  # or it was taken up again
        await copy_of(ctx.loop.home, brief.build).remove()
    return Cleared(job=ctx.job.id)


async def ship(ctx: BuildContext, brief: Ship) -> Shipped:
    build = ctx.db.get(Build, brief.build)
    theirs = Git.of(ctx.repo_named(build.repo))
    if await theirs.tip(build.branch) != brief.commit:
        raise JobError("fault", f"{build.branch} is no longer at the commit that was approved.")
    if brief.how == "push":
        refspec = f"{brief.commit}:refs/heads/{brief.branch}"
        await theirs("push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", brief.remote, refspec)
        return Shipped(job=ctx.job.id)
    if await theirs.is_checked_out(brief.branch):
        raise JobError(
            "fault", f"{brief.branch} is checked out, and crows leaves your files alone: `git merge {build.branch}`."
        )
    tip = await theirs.tip(brief.branch)
    if not await theirs.holds(tip, brief.commit):
        raise JobError("fault", f"{brief.branch} has moved since the checks ran: `git merge {build.branch}` is yours.")
    await theirs("update-ref", "-m", f"crows: merge {build.code}", f"refs/heads/{brief.branch}", brief.commit, tip)
    return Shipped(job=ctx.job.id)
