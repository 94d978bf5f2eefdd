"""The review of an outward call that a crow makes in conversation, before its card."""

from crows.agent.context import JobContext
from crows.agent.conversation import conversation_in
from crows.agent.showing import show_files
from crows.agent.tool_loop import conclude
from crows.agent.tools.actions import open_action
from crows.agent.turn import model_for
from crows.chat.talk.hosting import ReviewCall, TalkHost
from crows.domain.flock import roster
from crows.domain.items.trail import trail
from crows.domain.nests.talks import Talk
from crows.engine.tx import Tx
from crows.events.loop import JobFailed
from crows.events.room import CallReviewed
from crows.murders.review_turn import ask_for_verdict


async def review_call(ctx: JobContext, brief: ReviewCall) -> CallReviewed:
    talk, crow = ctx.db.get(Talk, brief.talk), roster.named(ctx.db, brief.crow, "reviewer")
    conversation, model = conversation_in(ctx.db, talk.thread, talk.line), model_for(ctx, crow, "reviewer")
    asked = [entry.text for entry in conversation.entries if entry.line][-1:]
    showing = await show_files(ctx, model, conversation.files, has_tools=False)
    is_blind = model.profile.small or any(one.file.unseen for one in showing.files)  # it sees no more than the author
    values: dict[str, object] = {
        "talk": talk,
        "conversation": conversation,
        "asked": "".join(asked),
        "files": showing.files,
        "memories": await ctx.roost.facts(talk.nest, "".join(asked), crow.context),
        "steps": trail(ctx.db, talk),
        "action": open_action(ctx.db, talk),
    }
    verdict = await ask_for_verdict(
        ctx, crow.name, "chat/talk/review.j2", values, {}, () if is_blind else showing.pictures
    )
    return CallReviewed(job=ctx.job.id, crow=crow.name, feedback=verdict.feedback)


def apply_review(tx: Tx, event: CallReviewed) -> None:
    host = TalkHost(tx.get(Talk, tx.brief(event.job, ReviewCall).talk))
    if (action := open_action(tx, host.row)) and event.feedback:
        host.send_back(tx, action, event.feedback)
    elif action:
        tx.update(action, state="cleared")
        host.proceed(tx)


def fail_review(tx: Tx, event: JobFailed) -> None:
    talk = tx.get(Talk, tx.brief(event.job, ReviewCall).talk)
    conclude(tx, talk, False, f"It could not be reviewed, so nothing was done. {event.reason}")
