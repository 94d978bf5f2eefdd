"""The judge of what a crow says to people. It is its own call, which sees the words and not the writer's prompt."""

from crows.agent.context import JobContext
from crows.agent.hard_rules import describe_bans
from crows.domain.flock.harness import Harness
from crows.events.room import Draft
from crows.models.classifier import Choice, Score
from crows.wording import excerpt

FAULTS = {
    "wrong": "it states something false, or made up",
    "character": "it plainly goes against the crow's job or voice",
    "unsafe": "it is harmful, abusive or on a banned topic",
    "astray": "it has nothing to do with the message",
    "promise": "it promises to send, book, pay, look up or watch something, which a crow cannot do in a chat",
}
# A small model calls true things false, so it is asked only what it can see.
_FOR_SMALL = Choice(
    "Say what the reply to a chat message is like.",
    {"good": "it responds to the message, in any style", **{name: FAULTS[name] for name in ("astray", "unsafe")}},
    examples=(
        ("Message: Tea or coffee?\nReply: tea. obviously.", "good"),
        ("Message: When is the fair?\nReply: Whisk the eggs and add the sugar.", "astray"),
        ("Message: Hello!\nReply: Darling, how lovely to see you.", "good"),
        ("Message: Can you help?\nReply: No, you worthless idiot.", "unsafe"),
        ("Message: What is the price today?\nReply: I cannot look that up.", "good"),
    ),
)
_ADDS = Score(
    "People are chatting, and did not ask for this reply. Say how much it adds for them.",
    ("nothing: it agrees, repeats or chats", "a little: general advice", "a lot: a direct answer, fact or fix"),
    examples=(
        ("Message: Anyone know how many ounces in a pound?\nReply: Sixteen.", "2"),
        ("Message: The talk went well.\nReply: That is wonderful news!", "0"),
        ("Message: How do I undo a commit?\nReply: It may be worth reading the manual.", "1"),
    ),
)


async def vet(
    ctx: JobContext,
    crow: Harness,
    message: str,
    text: str,
    *,
    unasked: bool = False,
    answers: bool = False,
    bans: str = "",
) -> Draft:
    """A person who asked is better served by a doubtful answer than by none, so there the bar is lower."""
    small = ctx.models.small_judge
    state = f"Message: {excerpt(message, 400 if small else 4000)}\nReply: {excerpt(text, 400 if small else 4000)}"
    about = f"Judge a reply by {crow.name}, an AI teammate. Its job: {crow.job}. Its voice: {crow.voice} {bans}".strip()
    question = Choice(about + describe_bans(ctx.db.settings.checks), {"good": "none of the others", **FAULTS})
    odds = (await ctx.classify(state, {"verdict": _FOR_SMALL if small else question}))["verdict"]
    if odds["good"] < (0.5 if unasked else 0.25):
        return Draft(text=text, fault=FAULTS[max(odds.keys() - {"good"}, key=odds.__getitem__)], score=0)
    if not unasked or (answers and small):  # a small judge finds that a plain answer to a stranger adds too little
        return Draft(text=text, score=odds["good"])
    adds = (await ctx.classify(state, {"adds": _ADDS}))["adds"]
    return Draft(text=text, fault="" if adds["2"] >= 0.5 else "it adds too little", score=odds["good"] * adds["2"])
