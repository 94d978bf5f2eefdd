"""The job that puts a thread's new messages to the classifier, each once."""

from collections.abc import Awaitable, Callable, Sequence

from crows.agent.context import JobContext
from crows.agent.judge import leaves_role
from crows.chat.audit.promises import ChatMessage, check_promise, transcript
from crows.chat.audit.small import follow_promise
from crows.chat.talk.debts import owed
from crows.domain.flock import roster
from crows.domain.nests.threads import Line
from crows.engine.rows import Brief
from crows.events.room import Judged, Suspicion
from crows.models.classifier import Choice, Classify, Typed
from crows.models.roles import Models

_CONTEXT = 6
_REPLY = Choice(
    "Say what the second message does with the first.",
    {
        "relies": "it accepts or builds on a figure, date or quotation for which the first gave no source",
        "corrects": "it says that the first has a fact wrong",
        "neither": "anything else, such as sharing an opinion or a sourced fact",
    },
    examples=(
        ("Wren: Four in five shoppers prefer paper bags.\nAsh: Then paper it is.", "relies"),
        ("Wren: I like the blue one.\nAsh: So do I.", "neither"),
        ("Ash: The fair is on the 3rd.\nWren: No, the poster says the 5th.", "corrects"),
        ("Ash: The lease, clause 4, says 30 days.\nWren: Good, we go with 30.", "neither"),
    ),
)


class JudgeThread(Brief, kind="JudgeThread"):
    lines: tuple[int, ...]


def _messages(lines: list[Line]) -> list[ChatMessage]:
    return [(line.speaker, line.text) for line in lines]


def promise_check(
    models: Models,
) -> Callable[[Classify, str, Sequence[ChatMessage], Sequence[ChatMessage], bool], Awaitable[float]]:
    return follow_promise if models.small_judge else check_promise


async def judge(ctx: JobContext, brief: JudgeThread) -> Judged:
    db = ctx.db
    new = [db.get(Line, number) for number in brief.lines]
    thread = new[0].thread
    earlier = db.all(Line, "where thread = ? and id < ? order by id desc limit ?", thread, new[0].id, _CONTEXT)[::-1]
    spoken = [line for line in new if not line.person]
    suspected = db.column("select crow from debts where thread = ? and state = 'open' and kind = 'promise'", thread)
    suspicions = []
    for crow in dict.fromkeys([*(line.speaker for line in spoken), *suspected]):
        debts = [debt for debt in owed(db, thread, crow, "promise") if debt.state == "open"]
        if all(debt.suspected for debt in debts):  # a declared promise is code's to follow
            context = _messages(earlier if debts else earlier[-1:])  # or a settled promise would be found again
            odds = await promise_check(ctx.models)(ctx.classify, crow, _messages(new), context, bool(debts))
            last = next((line for line in reversed(new) if line.speaker == crow), new[-1])
            suspicions.append(Suspicion(kind="promise", crow=crow, line=last.id, probability=odds))
    for line in spoken:
        suspicions += await _judge_conduct(ctx, line)
    return Judged(job=ctx.job.id, suspicions=suspicions)


async def _judge_conduct(ctx: JobContext, line: Line) -> list[Suspicion]:
    before = ctx.db.first(Line, "where id = ? and person = '' and speaker != ?", line.answers, line.speaker)
    questions: dict[str, Typed] = {}
    if before is not None and line.kind != "correction":
        questions["reply"] = _REPLY
    crow = roster.named(ctx.db, line.speaker)
    role = crow.job if crow.role == "reviewer" else ""  # any other crow may answer any question
    if role:
        questions["role"] = leaves_role(crow.name, role)
    if not questions:
        return []
    odds = await ctx.classify(transcript(_messages([before, line] if before else [line])), questions)
    found = []
    if "role" in odds:
        found.append(
            Suspicion(kind="role", crow=line.speaker, line=line.id, probability=odds["role"]["yes"], role=role)
        )
    if before is not None and "reply" in odds:
        found.append(Suspicion(kind="source", crow=before.speaker, line=before.id, probability=odds["reply"]["relies"]))
        if not ctx.db.first(Line, "where thread = ? and speaker = ? and id > ?", line.thread, before.speaker, line.id):
            odds_of = odds["reply"]["corrects"]
            found.append(Suspicion(kind="correction", crow=before.speaker, line=line.id, probability=odds_of))
    return found
