"""All that a crow is shown for a turn in a conversation."""

from dataclasses import dataclass
from typing import Any

from crows.agent.asker import zone_of_job
from crows.agent.context import JobContext
from crows.agent.conversation import Conversation, conversation_in, with_days
from crows.agent.history import History, read_history
from crows.agent.offering import skills_of
from crows.agent.showing import Showing, show_files
from crows.agent.tools.access import withheld
from crows.agent.turn import model_for
from crows.chat.commands.help import typed_only
from crows.chat.talk.budget import describe_left
from crows.chat.talk.debts import Debt, may_be_settled, owed
from crows.chat.talk.list_scene import describe_lists
from crows.chat.talk.turn import AMONG_CROWS, TalkTurn, files_of
from crows.domain.flock.harness import Harness
from crows.domain.items.trail import Step, summary_in, trail
from crows.domain.nests.members import members
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db

_TO_PEOPLE = ("asked", "relayed", "nudged")


@dataclass(frozen=True)
class Scene:
    conversation: Conversation
    talk: Talk | None
    steps: list[Step]
    history: History
    showing: Showing
    debt: Debt | None
    to_person: bool
    asked: str
    """The person's own words that it answers, if any."""
    values: dict[str, Any]
    """For the template."""

    @property
    def summary(self) -> str:
        return summary_in(self.steps)


async def set_scene(ctx: JobContext, turn: TalkTurn, crow: Harness) -> Scene:
    db, model = ctx.db, model_for(ctx, crow)
    line, debt = db.first(Line, "where id = ?", turn.line), db.first(Debt, "where id = ?", turn.debt)
    talk, to_person = db.first(Talk, "where id = ?", turn.talk), turn.cue in _TO_PEOPLE and line is not None
    own = (*turn.before, turn.line or 0)
    if line and turn.before:
        line = line.model_copy(update={"text": "\n".join(db.get(Line, number).text for number in own)})
    if turn.cue == "banter":
        conversation = Conversation(db.get(Thread, turn.thread), 0, "", 0, [], False, [])
    else:
        conversation = conversation_in(db, turn.thread, talk.line if talk else None)
    entries = [entry for entry in conversation.entries if turn.cue == "nudged" or entry.line not in own]
    if entries and not model.profile.small:
        entries = with_days(entries, zone_of_job(ctx), talk.at if talk else ctx.clock.now())
    sent = [file.name for file in files_of(turn.said)] if turn.said and not model.profile.small else []
    steps = trail(db, talk, asides=True) if talk else []
    history, showing = read_history(steps, crow, model.profile), await show_files(ctx, model, conversation.files)
    values: dict[str, Any] = {
        "memories": await ctx.roost.recall(ctx.job.nest, line.text, crow.context) if to_person and line else [],
        "cue": turn.cue,
        "line": line,
        "debt": debt,
        "may_pass": debt is not None and may_be_settled(db, debt),
        "entries": entries[-(model.profile.sizes.lines or crow.context.thread_messages or len(entries)) :],
        "summary": conversation.summary,
        "has_earlier": conversation.has_earlier and not model.profile.small,
        "gap": turn.gap,
        "quoted": _quoted(db, turn, conversation),
        "files": showing.files,
        "sent": sent if len(sent) < len(showing.files) else [],
        "skills": skills_of(ctx, line.text if line else "") if turn.cue != "banter" else (),
        "steps": history.before,
        "promises": owed(db, turn.thread, crow.name, "promise"),
        "left": describe_left(db, turn.thread) if turn.cue in AMONG_CROWS else "",
        "is_asked": turn.said is not None,
        "not_granted": withheld(db, ctx.job.nest) if to_person else [],
        "commands": typed_only(db) if to_person and crow.role == "assistant" else [],
        "flock": members(db, ctx.job.nest),
    }
    asked = line.text if line and line.person else ""
    values |= describe_lists(ctx, turn, asked, small=model.profile.small)
    return Scene(conversation, talk, steps, history, showing, debt, to_person, asked, values)


def _quoted(db: Db, turn: TalkTurn, conversation: Conversation) -> tuple[str, str] | None:
    """Who wrote the message that the person replied to, and what."""
    if (post := db.first(PostRow, "where id = ?", turn.quoted)) and post.note:
        return post.speaker, f"the file {post.file.path}" if post.file else post.note.text
    replied = turn.said.reply_to if turn.said else None
    return next(((one.speaker, one.text) for one in conversation.entries if replied and one.message == replied), None)
