"""The jobs that reach the account."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from crows.agent.context import Desk
from crows.engine.rows import Brief
from crows.engine.runner import JobError
from crows.engine.tx import Tx
from crows.events.loop import Outcome
from crows.features.x.answering import Consider, Sift
from crows.features.x.considering import consider, sift
from crows.features.x.events import AccountThrottled, FeedRead, PostedInPublic, PostMeasured, Sighting
from crows.features.x.lessons import MeasurePost
from crows.features.x.posting import SeekPost, SendPost, find_bar
from crows.features.x.reading import ReadFeed
from crows.features.x.rows import Heard, OwnPost
from crows.features.x.strangers import WITHHELD, asks_to_be_left_alone, is_plainly_noise, keep_words
from crows.port import Account, Throttled, TryLater, Undeliverable
from crows.redaction import redact


@dataclass(frozen=True)
class Booth:
    desk: Desk
    account: Account
    writer: Tx
    """For strangers' words alone, which have to stay out of the outcome and so out of the log."""


async def _read(booth: Booth, brief: ReadFeed) -> FeedRead:
    page, sightings = await booth.account.read(brief.feed, brief.cursor, brief.since, brief.most), []
    for post in page.posts:
        own = post.handle.casefold() == booth.account.handle.casefold()
        leaving = brief.feed == "mentions" and not own and asks_to_be_left_alone(post.text)
        kind = "opt_out" if leaving else "noise" if own or is_plainly_noise(post.text) else "words"
        if kind == "words":
            keep_words(booth.writer, post.id, booth.desk.clock.now(), redact(post.text, booth.desk.secrets))
        sightings.append(Sighting(post=post.id, origin=post.origin, author=post.author, handle=post.handle, kind=kind))
    return FeedRead(
        job=booth.desk.job.id, sightings=sightings, cursor=page.cursor, more=page.more, rest_until=page.rest_until
    )


async def _send(booth: Booth, brief: SendPost) -> PostedInPublic:
    db = booth.desk.db
    post = db.get(OwnPost, brief.post)
    if bar := find_bar(db, post, booth.desk.clock.now()):
        raise JobError("fault", bar)
    mention = db.first(Heard, "where id = ? and feed = 'mentions'", post.heard)
    return _posted(booth, await booth.account.post(post.text, mention.post if mention else ""))


async def _seek(booth: Booth, brief: SeekPost) -> PostedInPublic:
    post = booth.desk.db.get(OwnPost, brief.post)
    found = await booth.account.find(post.text, post.at) or ""
    another = booth.desk.db.rows("select 1 from public_posts where post = ?", found)  # with the same words
    return _posted(booth, "" if another else found)


def _posted(booth: Booth, post: str) -> PostedInPublic:
    return PostedInPublic(job=booth.desk.job.id, id=post, link=booth.account.link(post) if post else "")


async def _measure(booth: Booth, brief: MeasurePost) -> PostMeasured:
    post = booth.desk.db.get(OwnPost, brief.post)
    return PostMeasured(job=booth.desk.job.id, metrics=await booth.account.measure(post.post))


HANDLERS: Mapping[type[Brief], Callable[[Booth, Any], Awaitable[Outcome]]] = {
    ReadFeed: _read,
    Sift: lambda booth, brief: sift(booth.desk, brief),
    Consider: lambda booth, brief: consider(booth.desk, booth.account, brief),
    SendPost: _send,
    SeekPost: _seek,
    MeasurePost: _measure,
}


async def perform(desk: Desk, account: Account | None, writer: Tx, brief: Brief) -> Outcome:
    if account is None:
        raise JobError("fault", "The account on X is no longer set up.")
    try:
        return await HANDLERS[type(brief)](Booth(desk, account, writer), brief)
    except JobError as error:
        if isinstance(brief, Sift | Consider) and error.cause != "cap":  # a provider's error may quote the post
            raise JobError(error.cause, WITHHELD) from None
        raise
    except Throttled as error:
        return AccountThrottled(job=desk.job.id, reason=str(error), until=error.until)
    except (Undeliverable, TryLater) as error:
        raise JobError(
            "unknown" if isinstance(error, TryLater) else "fault", redact(str(error), desk.secrets)
        ) from None
