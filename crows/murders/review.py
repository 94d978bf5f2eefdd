"""Apply a review's verdict."""

from crows.agent.approvals.choice import Choice, put_choice
from crows.agent.checks.wording import describe
from crows.agent.deeds import is_deed, join_readings
from crows.agent.tools.actions import open_action, recent_record
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList, enter
from crows.domain.items.posts import heading, post_about
from crows.domain.items.trail import add_step
from crows.domain.nests.speech import catchphrase
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.moves import OfferChoice
from crows.events.work import Reviewed
from crows.murders.claim import drop_action, proceed
from crows.murders.resting import block, finish
from crows.wording import excerpt

_LONGEST_NOTE = 4000


def apply_verdict(tx: Tx, event: Reviewed) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    action = open_action(tx, item)
    measures = [one for one in item.measures if one.passed or one.what not in event.unfair] + [*event.judged]
    checks = tuple(check for check in item.checks if describe(check) not in event.unfair)
    deeds = join_readings(item.deeds, event.deeds)
    tx.update(
        item, unreviewed=False, checks=checks, measures=tuple({one.what: one for one in measures}.values()), deeds=deeds
    )
    if event.shortened:
        add_step(tx, item, "shortened", event.crow, event.shortened)
    if event.verdict == "needs_changes":
        send_back(tx, item, event.crow, event.feedback)
    elif event.verdict == "needs_decision":
        drop_action(tx, item)
        if len(event.options) == 2:
            _offer_options(tx, item, event)
        else:
            block(tx, item, "question", event.feedback, crow=event.crow, draft=item.result)
    elif action is not None:
        tx.update(action, state="cleared", deed=action.deed or event.does)
        tx.update(item, reviewer=event.crow, left_for_person=event.left_for_person)
        proceed(tx, item)
    else:
        left = item.left_for_person or event.left_for_person
        tx.update(item, reviewer=event.crow, left_for_person=left, skimmed=event.skimmed)
        finish(tx, item)


def _offer_options(tx: Tx, item: Item, event: Reviewed) -> None:
    post_about(tx, item, item.owner, f"{heading(item)}\n\n{item.result}", footer="A draft, waiting for a decision")
    offer = OfferChoice(
        question=f"#{item.number}: {event.feedback}", recommended=event.options[0], other=event.options[1]
    )
    requester = tx.get(TodoList, item.list).requester
    choice = Choice(nest=item.nest, thread=item.thread, item=item.id, requester=requester, crow=event.crow, offer=offer)
    add_step(tx, item, "question", event.crow, event.feedback)
    enter(tx, item, "blocked", block="question", reason=event.feedback, post=put_choice(tx, choice, item.list))


def send_back(tx: Tx, item: Item, reviewer: str, feedback: str) -> None:
    """Send rejected work back to its author, or to the person once the reviews are used up."""
    feedback = excerpt(feedback, _LONGEST_NOTE)
    # Sending back the account of something that has already happened would invite doing it again.
    acted = open_action(tx, item) is None and any(map(is_deed, recent_record(tx, item)))
    drop_action(tx, item)
    add_step(tx, item, "feedback", reviewer, feedback)
    tx.update(item, failed_reviews=item.failed_reviews + 1)
    if acted:
        block(tx, item, "review", f"It was carried out, but: {feedback}", crow=reviewer, draft=item.result)
    elif item.failed_reviews >= (roster.named(tx, item.owner).limits.reviews or tx.settings.work.reviews):
        block(tx, item, "review", f"It did not pass review: {feedback}", crow=reviewer, draft=item.result)
    else:
        opening = catchphrase(tx, roster.named(tx, reviewer, "reviewer"), item.thread, item.id)
        text = f"{heading(item)} → {item.holder}\n" + f"{opening} {feedback}".strip()
        post_about(tx, item, reviewer, text, footer="Needs changes")
        proceed(tx, item)
