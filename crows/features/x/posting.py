"""From a yes to one post. One of unknown fate is looked for, and is never sent again."""

from crows.agent.approvals.approval import Approval, newest_for
from crows.agent.tool_loop import conclude
from crows.agent.tools.access import granted
from crows.agent.tools.actions import Action
from crows.domain.items.item import Item
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import day_of
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.views import Button
from crows.events.work import NestStopped
from crows.features.x.events import AccountThrottled, PostedInPublic
from crows.features.x.lessons import measure_later
from crows.features.x.rows import POST_TO_X, AccountJob, Heard, OwnPost, count_use, has_opted_out, left_today, oversight
from crows.features.x.tool import Announcement
from crows.murders.acting import refuse, take_back
from crows.murders.claim import proceed
from crows.murders.failures import block_as_unknown

_PAUSE = 60
_YES_HOLDS = 3600
_LOOKS = 3
_SOUGHT = 5
"""How many of the account's own posts one look reads."""
_SPENT = "Today's posts for X are spent (public.daily_posts)."


class SendPost(AccountJob, kind="SendPost"):
    post: int


class SeekPost(AccountJob, kind="SeekPost"):
    post: int


def guard(tx: Tx, action: Action) -> None:
    item, text = tx.get(Item, action.item), Announcement.model_validate_json(action.arguments).text
    if not left_today(tx, tx.now, "posts"):
        refuse(tx, item, f"Nothing was posted. {_SPENT}")
    elif action.state == "proposed":
        proceed(tx, item)
    else:
        send(tx, OwnPost(nest=item.nest, list=item.list, item=item.id, text=text, at=tx.now, day=day_of(tx.now)))


def send(tx: Tx, post: OwnPost) -> None:
    room = left_today(tx, tx.now, "posts")
    tx.add(post)
    tx.queue(SendPost(post=post.id), post.nest, rank=0, once=True) if room else _leave_unsent(tx, post, _SPENT)


def find_bar(db: Db, post: OwnPost, now: float) -> str:
    """Why a post may no longer be sent. It is asked at the last moment, after any wait or downtime."""
    if is_stopped(db, post.nest):
        return "The flock was stopped."
    if POST_TO_X not in granted(db, post.nest):
        return f"`{POST_TO_X}` was taken away from this nest."
    if post.heard and oversight(db) is None:
        return "X was turned off."
    if post.heard and has_opted_out(db, db.get(Heard, post.heard)):
        return "Its author opted out."
    return "It could not go out within an hour of the yes." if now > post.at + _YES_HOLDS else ""


def _post_of(db: Db, job: int) -> OwnPost | None:
    return db.first(OwnPost, "where id = ? and state in ('sending', 'seeking')", db.get(Job, job).brief["post"])


def take_post(tx: Tx, event: PostedInPublic) -> None:
    post = _post_of(tx, event.job)
    if post is None:
        return
    count_use(tx, reads=_SOUGHT * (post.state == "seeking"))
    if not event.id:
        seek(tx, post)
        return
    tx.update(post, state="posted", post=event.id)
    measure_later(tx, post)
    if post.item:
        conclude(tx, tx.get(Item, post.item), True, f"Posted on X: {event.link}")
    else:
        announce(tx, post.nest, f"{_card_of(tx, post).code} is [on X]({event.link}).", rank=1)


def follow_failure(tx: Tx, event: JobFailed | AccountThrottled) -> None:
    post = _post_of(tx, event.job)
    if post is None:
        return
    if isinstance(event, AccountThrottled) and max(event.until, tx.now + _PAUSE) < post.at + _YES_HOLDS:
        tx.set_deadline("x-post", post.id, max(event.until, tx.now + _PAUSE))
    elif post.state == "seeking" or (isinstance(event, JobFailed) and event.cause == "unknown"):
        seek(tx, post)
    else:
        _leave_unsent(tx, post, event.reason)


def seek(tx: Tx, post: OwnPost) -> None:
    if post.looks < _LOOKS:
        tx.update(post, state="seeking", looks=post.looks + 1)
        tx.set_deadline("x-post", post.id, tx.now + _PAUSE)
        return
    tx.update(post, state="unknown")
    why = "X never confirmed it, and crows could not find it among the account's posts"
    if post.item:
        block_as_unknown(tx, tx.get(Item, post.item), why)
    else:
        announce(tx, post.nest, f"{_card_of(tx, post).code} may or may not be on X: {why}. It is not sent again.")


def try_again(tx: Tx, subject: int) -> None:
    post = tx.get(OwnPost, subject)
    sending = post.state == "sending"
    tx.queue(SendPost(post=post.id) if sending else SeekPost(post=post.id), post.nest, rank=0, once=sending)


def waiting_to_send(db: Db) -> list[OwnPost]:
    """The posts that wait for a rate limit to lift."""
    return db.all(OwnPost, "where id in (select subject from deadlines where kind = 'x-post') and state = 'sending'")


def halt(tx: Tx, event: NestStopped) -> None:
    """At a stop, take back the posts that wait for a rate limit to lift, since they have not left."""
    for post in (post for post in waiting_to_send(tx) if post.nest == event.nest):
        tx.clear_deadline("x-post", post.id)
        _leave_unsent(tx, post, f"{event.by} stopped the flock.")


def _card_of(db: Db, post: OwnPost) -> Approval:
    approval = newest_for(db, db.get(Heard, post.heard).proposal)
    assert approval is not None
    return approval


def _leave_unsent(tx: Tx, post: OwnPost, reason: str) -> None:
    tx.update(post, state="unsent")
    if not post.item:
        code, open_to_it = _card_of(tx, post).code, oversight(tx) and not has_opted_out(tx, tx.get(Heard, post.heard))
        again = [Button(label="Ask again", action=f"x again {code}")] if open_to_it else []
        announce(tx, post.nest, f"{code} was not posted. {reason}", again)
    elif is_stopped(tx, post.nest):
        take_back(tx, tx.get(Item, post.item))
    else:
        conclude(tx, tx.get(Item, post.item), False, f"Nothing was posted. {reason}")
