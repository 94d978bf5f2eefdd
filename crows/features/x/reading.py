"""When the mentions and the timeline are read, and what is kept of them."""

from crows.agent.approvals.doubts import doubt, is_doubted
from crows.domain.nests.nest import is_stopped
from crows.engine.rows import of_kind
from crows.engine.tx import Tx
from crows.events.loop import JobFailed
from crows.events.people import Person
from crows.events.work import NestResumed
from crows.features.x.answering import Consider, Sift, consider_next, drop, opt_out
from crows.features.x.events import AccountThrottled, FeedRead
from crows.features.x.rows import (
    LEAST_READS,
    Heard,
    Oversight,
    ReadFeed,
    count_use,
    left_today,
    oversight,
    speaker,
    tell_once,
)
from crows.features.x.strangers import KEPT_SECONDS, drop_words
from crows.port import Feed

_PAGES: dict[Feed, int] = {"mentions": 50, "timeline": 10}
_LONGEST_REST = 86_400


def begin(tx: Tx, nest: int, owner: Person) -> None:
    """Start overseeing the account from a nest. Nothing from before this moment is answered."""
    end(tx, f"{owner.name} moved the account to another nest")
    tx.add(Oversight(nest=nest, owner=owner, since=tx.now, cursors={}))
    for feed in _PAGES:
        _plan(tx, feed)
    _plan_forgetting(tx)


def end(tx: Tx, why: str) -> None:
    for heard in tx.all(Heard, "where state in ('new', 'asked') order by id"):
        drop(tx, heard, why)
    tx.drop_jobs(of_kind(ReadFeed, Sift, Consider))
    tx.execute("delete from oversight")
    for feed in _PAGES:
        tx.clear_deadline(feed, 0)


def _plan(tx: Tx, feed: Feed, not_before: float = 0) -> None:
    public = tx.settings.public
    hours = public.timeline_hours or 1  # with the timeline off it still comes round, in case that is changed
    wait = public.read_minutes * 60 if feed == "mentions" else hours * 3600
    tx.set_deadline(feed, 0, max(tx.now + wait, min(not_before, tx.now + _LONGEST_REST)))


def read_when_due(feed: Feed, tx: Tx, subject: int) -> None:
    _plan(tx, feed)
    _read(tx, feed)


def catch_up(tx: Tx, event: NestResumed) -> None:
    """Read the mentions at a resume, which renews the cards: one of their authors may have opted out meanwhile."""
    if (overseer := oversight(tx)) is not None and overseer.nest == event.nest:
        _read(tx, "mentions")


def _read(tx: Tx, feed: Feed) -> None:
    overseer, public = oversight(tx), tx.settings.public
    if overseer is None or not speaker(tx) or is_stopped(tx, overseer.nest):
        return
    reading = [tx.brief(job, ReadFeed) for job in tx.open_jobs(of_kind(ReadFeed))]
    left = left_today(tx, tx.now, "reads") - sum(brief.most for brief in reading)
    # Mentions come first, so the timeline has only the first half of the day's reads.
    idle = feed == "timeline" and not (public.timeline_hours and left * 2 > public.daily_reads >= 2 * LEAST_READS)
    if idle or feed in (brief.feed for brief in reading):
        return
    if left < LEAST_READS:
        tell_once(tx, "Today's reads of X are spent (public.daily_reads). Further mentions wait until midnight UTC.")
        return
    since = max(overseer.since, tx.now - KEPT_SECONDS) if feed == "timeline" else overseer.since
    brief = ReadFeed(feed=feed, cursor=overseer.cursors.get(feed, ""), since=since, most=min(left, _PAGES[feed]))
    tx.queue(brief, overseer.nest, rank=8)


def take_page(tx: Tx, event: FeedRead) -> None:
    overseer, feed = tx.get(Oversight, 1), tx.brief(event.job, ReadFeed).feed
    count_use(tx, reads=len(event.sightings))
    tx.update(
        overseer,
        cursors=overseer.cursors | {feed: event.cursor},
        paging=event.more if feed == "mentions" else overseer.paging,
    )
    for seen in event.sightings:
        if seen.kind == "opt_out":
            opt_out(tx, seen.author, seen.handle)
        elif seen.kind == "words" and not tx.first(Heard, "where origin = ?", seen.origin):
            heard = tx.add(Heard(feed=feed, nest=overseer.nest, at=tx.now, **seen.model_dump(exclude={"kind"})))
            if is_doubted(tx, "mentions", 0):
                doubt(tx, "heard", heard.id)
        elif seen.kind == "words" and feed == "mentions":  # the timeline had it first
            tx.execute(
                "update heard set feed = ?1, state = 'new', sifted = 0 "
                "where origin = ?2 and feed != ?1 and proposal is null",
                feed,
                seen.origin,
            )
    if feed == "mentions" and not event.more:  # reading has caught up with any restore
        tx.execute("delete from doubts where kind = 'mentions'")
    if event.rest_until:
        _plan(tx, feed, event.rest_until)
    elif event.more:
        _read(tx, feed)
    consider_next(tx)


def follow_failure(tx: Tx, event: JobFailed | AccountThrottled) -> None:
    if isinstance(event, AccountThrottled):
        _plan(tx, tx.brief(event.job, ReadFeed).feed, event.until)
    if not isinstance(event, AccountThrottled) or not 0 < event.until < tx.now + 3600:  # a short rest is no news
        tell_once(tx, f"X cannot be read, and is tried again later. {event.reason}")
    consider_next(tx)


def _plan_forgetting(tx: Tx) -> None:
    if not tx.rows("select 1 from deadlines where kind = 'strangers'"):
        tx.set_deadline("strangers", 0, tx.now + 3600)


def forget_strangers(tx: Tx, subject: int) -> None:
    """Drop strangers' old words, hourly while any may be kept. A card that showed them is drawn again without."""
    drop_words(tx, tx.now - KEPT_SECONDS)
    old = tx.all(Heard, "where not forgotten and at <= ? order by id", tx.now - KEPT_SECONDS)
    if any(heard.state == "new" and heard.feed == "mentions" for heard in old):
        tell_once(tx, "Some mentions on X waited a day for their turn, and now get no reply. `x` shows today's use.")
    for heard in old:
        tx.update(heard, forgotten=True)
        drop(tx, heard, "the post is a day old")
    if oversight(tx) or tx.first(Heard, "where not forgotten"):
        _plan_forgetting(tx)
    else:
        drop_words(tx, tx.now)
