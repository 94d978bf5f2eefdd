"""From a stranger's post to a card: one post at a time, one reply to each at most, and none after an opt-out."""

from crows.agent.approvals.approval import Approval, Proposal, as_plan, ask_again, ask_proposal, holds_grant, lapse
from crows.agent.approvals.doubts import doubt, is_doubted
from crows.agent.tools.access import granted
from crows.agent.turn import best
from crows.domain.nests.members import members
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.cap import tell_of_cap
from crows.domain.spend.ledger import day_of
from crows.engine.rows import Brief, Job, of_kind
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.views import Card
from crows.events.work import NestResumed
from crows.features.x import posting
from crows.features.x.events import Considered, Sifted
from crows.features.x.lessons import keep_correction
from crows.features.x.rows import (
    LEAST_READS,
    POST_TO_X,
    Heard,
    OwnPost,
    ReadFeed,
    count_use,
    has_opted_out,
    left_today,
    oversight,
    speaker,
    tell_once,
)
from crows.features.x.strangers import words_of
from crows.wording import shorten

_MOST_OPEN = 3
_LEAST_PAUSE = 600
_REST_SECONDS = 3 * 3600


class Consider(Brief, kind="Consider"):
    heard: int
    crow: str


class Sift(Brief, kind="Sift"):
    heard: int


def consider_next(tx: Tx, event: NestResumed | None = None) -> None:
    """Queue the next post's job. Any may be an opt-out, so all are sifted first, whatever the caps and cards."""
    overseer, crow = oversight(tx), speaker(tx)
    if overseer is None or not crow or is_stopped(tx, overseer.nest) or tx.open_jobs(of_kind(Sift, Consider)):
        return
    if overseer.paging and left_today(tx, tx.now, "reads") >= LEAST_READS:
        return
    waiting = tx.all(Heard, "where state = 'new' order by feed, length(post), post")
    waiting = [heard for heard in waiting if heard.not_before <= tx.now]
    if unsifted := [heard for heard in waiting if not heard.sifted]:
        tx.queue(Sift(heard=unsifted[0].id), overseer.nest, rank=8)
        return
    waiting = [heard for heard in waiting if not _may_be_leaving(tx, heard)]
    # A card that has just expired still counts: nobody is there, and more cards would only be more pings.
    cards = """select count(distinct proposal) from approvals join heard using (proposal)
        where heard.state = 'asked' and (verdict = 'pending' or verdict = 'expired' and closed_at > ?)"""
    if not waiting or (open_cards := tx.value(cards, tx.now - _REST_SECONDS)) >= _MOST_OPEN:
        return
    if trouble := _find_trouble(tx, overseer.nest, crow):
        tell_once(tx, trouble)
        return
    if open_cards >= left_today(tx, tx.now, "posts"):
        return
    for heard in waiting:
        if has_opted_out(tx, heard) or _replies_today(tx, heard) >= tx.settings.public.replies_each:
            tx.update(heard, state="over")
        else:
            tx.queue(Consider(heard=heard.id, crow=crow), overseer.nest, rank=8)
            return


def _may_be_leaving(db: Db, heard: Heard) -> bool:
    """Whether the author's opt-out may be on a page that is being read, or among the posts not yet sifted."""
    unsifted = "where state in ('new', 'asked') and not sifted and feed = 'mentions' and author = ?"
    reading = db.open_jobs(f"{of_kind(ReadFeed)} and json_extract(brief, '$.feed') = 'mentions'")
    return bool(reading or db.first(Heard, unsifted, heard.author))


def _find_trouble(tx: Tx, nest: int, crow: str) -> str:
    if not any(one.name == crow and one.is_at_least("flier") for one in members(tx, nest)):
        return f"Mentions on X are waiting, since {crow} is not at work here as a flier or a veteran (public.crow)."
    if POST_TO_X not in granted(tx, nest):
        return f"Mentions on X are waiting, since `{POST_TO_X}` was taken away. `x here` gives it back."
    for what in ("posts", "drafts"):
        if not left_today(tx, tx.now, what):
            return f"Today's {what} for X are spent (public.daily_{what}). Mentions wait until midnight UTC."
    return ""


def _replies_today(tx: Tx, heard: Heard) -> int:
    """Count today's replies to this author, with those that have a card, so two bots cannot keep each other going."""
    sql = "select count(*) from heard where not forgotten and author = ? and proposal is not null and id != ?"
    return int(tx.value(sql, heard.author, heard.id))


def take_sifting(tx: Tx, event: Sifted) -> None:
    heard = tx.get(Heard, tx.brief(event.job, Sift).heard)
    tx.update(heard, sifted=True, state=heard.state if event.kind == "answerable" else "over")
    if event.kind == "leave":
        opt_out(tx, heard.author, heard.handle)
    consider_next(tx)


def take_drafts(tx: Tx, event: Considered) -> None:
    brief, overseer = tx.brief(event.job, Consider), oversight(tx)
    heard, draft = tx.get(Heard, brief.heard), best(event.drafts)
    count_use(tx, drafts=bool(event.drafts))
    if draft is None and heard.feedback and heard.state == "new":
        announce(tx, heard.nest, f"No new draft on the post by `@{heard.handle}` passed the checks, so it is let go.")
    if heard.feed == "timeline" and event.drafts:  # one thought for each look at it
        tx.execute("update heard set state = 'over' where state = 'new' and feed = 'timeline'")
    if draft is None or overseer is None or heard.state != "new" or has_opted_out(tx, heard):
        tx.update(heard, state="over")
    else:
        title = f"reply to @{heard.handle} on X" if heard.feed == "mentions" else "post on X"
        fields = {"nest": overseer.nest, "thread": None, "crow": brief.crow, "title": title, "for_owner": False}
        proposal = tx.add(Proposal.model_validate(fields | {"details": draft.text, "plan": as_plan(tx, brief)}))
        if may_be_answered := is_doubted(tx, "heard", heard.id):
            doubt(tx, "proposal", proposal.id)
        granted = holds_grant(tx, overseer.nest, brief.crow, POST_TO_X) and not (
            heard.feedback or overseer.paging or may_be_answered or _may_be_leaving(tx, heard)
        )
        tx.update(heard, state="asked", proposal=proposal.id)
        ask_proposal(tx, proposal, overseer.owner, granted=granted)
    consider_next(tx)


def follow_failure(tx: Tx, event: JobFailed) -> None:
    """Put off a post on which the model failed. One that a provider's filter refuses must not hold up the rest."""
    job = tx.get(Job, event.job)
    if event.cause == "cap":
        tell_of_cap(tx, job.nest, event.reason)
        return
    tell_once(tx, "Some mentions on X are waiting, since the model is failing on them. `crows doctor` checks it.")
    if event.cause != "outage":
        heard = tx.get(Heard, job.brief["heard"])
        tx.update(heard, not_before=tx.now + max(_LEAST_PAUSE, tx.now - heard.at))  # each pause is twice the last
        consider_next(tx)


def follow_verdict(tx: Tx, approval: Approval, proposal: Proposal, plan: Consider) -> None:
    heard = tx.first(Heard, "where proposal = ? and state = 'asked'", approval.proposal)
    if heard is None:
        return
    if approval.verdict == "approved":
        tx.update(heard, state="over")
        posting.send(tx, OwnPost(nest=heard.nest, heard=heard.id, text=proposal.details, at=tx.now, day=day_of(tx.now)))
    elif approval.verdict == "rejected" and approval.reason:
        keep_correction(tx, approval, proposal.details)
        tx.update(proposal, lapsed=True)
        tx.update(
            heard, state="new", feedback=f'Your draft was: "{proposal.details}"\n{approval.by} said: {approval.reason}'
        )
    consider_next(tx)


def opt_out(tx: Tx, author: str, handle: str) -> None:
    for who in filter(None, (author, f"@{handle.lower()}")):
        tx.execute("insert or ignore into opt_outs values (?, ?)", who, handle.lower())
    for heard in tx.all(Heard, "where state in ('new', 'asked') order by id"):
        if has_opted_out(tx, heard):
            drop(tx, heard, "its author opted out")


def ask_afresh(tx: Tx, nest: int, number: int) -> Approval | None:
    """A new card for an approved reply that certainly did not go out."""
    approval = tx.first(Approval, "where id = ? and nest = ? and verdict = 'approved'", number, nest)
    heard = tx.first(Heard, "where proposal = ? and state = 'over' and not forgotten", approval and approval.proposal)
    if approval is None or heard is None or has_opted_out(tx, heard):
        return None
    if tx.first(OwnPost, "where heard = ? and state != 'unsent'", heard.id):
        return None
    tx.update(heard, state="asked")
    return ask_again(tx, approval)


def drop(tx: Tx, heard: Heard, why: str) -> None:
    tx.update(heard, state="over")
    for proposal in tx.all(Proposal, "where id = ?", heard.proposal):
        lapse(tx, proposal, why)


def add_post_to_card(db: Db, card: Card, plan: Consider) -> Card:
    """Add the stranger's words to a card as it is sent, verbatim, so that no row and no prompt gets them from it."""
    heard = db.get(Heard, plan.heard)
    words = words_of(db, heard.post)
    quote = f"@{heard.handle} wrote:\n| {shorten(words, 600)}\n\n" if words else ""
    link = f"[a post by {heard.handle}](https://x.com/i/status/{heard.post})"
    text, lead = (
        (f"In answer to {link}.", "The reply") if heard.feed == "mentions" else (f"Prompted by {link}.", "The post")
    )
    return card.model_copy(update={"text": text, "details": f"{quote}{lead}:\n{card.details}"})
