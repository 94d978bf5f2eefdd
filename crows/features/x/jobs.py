"""The jobs that reach the account."""

from collections.abc import Awaitable, Callable

from crows.agent.context import JobContext
from crows.engine.runner import JobError
from crows.engine.tx import B
from crows.events.loop import Cause, Outcome
from crows.features.x.answering import Consider, Sift
from crows.features.x.events import AccountThrottled, FeedRead, PostedInPublic, PostMeasured, Sighting
from crows.features.x.lessons import MeasurePost
from crows.features.x.posting import SeekPost, SendPost, find_bar
from crows.features.x.rows import POST_TO_X, Heard, OwnPost, ReadFeed
from crows.features.x.strangers import WITHHELD, asks_to_be_left_alone, is_plainly_noise, keep_words
from crows.features.x.tool import PostToX
from crows.port import Account, Throttled, TryLater, Undeliverable
from crows.redaction import redact


async def read(ctx: JobContext, account: Account, brief: ReadFeed) -> FeedRead:
    page, sightings = await account.read(brief.feed, brief.cursor, brief.since, brief.most), []
    for post in page.posts:
        own = post.handle.casefold() == account.handle.casefold()
        leaving = brief.feed == "mentions" and not own and asks_to_be_left_alone(post.text)
        kind = "opt_out" if leaving else "noise" if own or is_plainly_noise(post.text) else "words"
        if kind == "words":  # they have to stay out of the outcome, and so out of the log
            keep_words(ctx.loop.tx, post.id, ctx.clock.now(), redact(post.text, ctx.secrets))
        sightings.append(Sighting(post=post.id, origin=post.origin, author=post.author, handle=post.handle, kind=kind))
    return FeedRead(job=ctx.job.id, sightings=sightings, cursor=page.cursor, more=page.more, rest_until=page.rest_until)


async def send(ctx: JobContext, account: Account, brief: SendPost) -> PostedInPublic:
    db = ctx.db
    post = db.get(OwnPost, brief.post)
    if bar := find_bar(db, post, ctx.clock.now()):
        raise JobError("fault", bar)
    mention = db.first(Heard, "where id = ? and feed = 'mentions'", post.heard)
    return _posted(ctx, account, await account.post(post.text, mention.post if mention else ""))


async def seek(ctx: JobContext, account: Account, brief: SeekPost) -> PostedInPublic:
    post = ctx.db.get(OwnPost, brief.post)
    found = await account.find(post.text, post.at) or ""
    another = ctx.db.rows("select 1 from public_posts where post = ?", found)  # with the same words
    return _posted(ctx, account, "" if another else found)


def _posted(ctx: JobContext, account: Account, post: str) -> PostedInPublic:
    return PostedInPublic(job=ctx.job.id, id=post, link=account.link(post) if post else "")


async def measure(ctx: JobContext, account: Account, brief: MeasurePost) -> PostMeasured:
    post = ctx.db.get(OwnPost, brief.post)
    return PostMeasured(job=ctx.job.id, metrics=await account.measure(post.post))


def with_account(
    run: Callable[[JobContext, Account, B], Awaitable[Outcome]],
) -> Callable[[JobContext, B], Awaitable[Outcome]]:
    """A job that is handed the account, and that ends in X's own refusals."""

    async def job(ctx: JobContext, brief: B) -> Outcome:
        if not isinstance(tool := ctx.toolbox.get(POST_TO_X), PostToX):
            raise JobError("fault", "The account on X is no longer set up.")
        try:
            return await run(ctx, tool.account, brief)
        except JobError as error:
            if isinstance(brief, Sift | Consider) and error.cause != "cap":  # a provider's error may quote the post
                raise JobError(error.cause, WITHHELD) from None
            raise
        except Throttled as error:
            return AccountThrottled(job=ctx.job.id, reason=str(error), until=error.until)
        except (Undeliverable, TryLater) as error:
            cause: Cause = "unknown" if isinstance(error, TryLater) else "fault"
            raise JobError(cause, redact(str(error), ctx.secrets)) from None

    return job
