"""The judge of what a crow says to people. It is its own call, which sees the words and not the writer's prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from crows.agent.context import JobContext
from crows.agent.hard_rules import describe_bans
from crows.domain.flock.harness import Harness
from crows.domain.nests.threads import Line
from crows.events.room import Draft
from crows.models.classifier import Choice, Score, YesNo
from crows.wording import excerpt

SURE_AT = 0.7
"""How sure the classifier must be of any miss but a broken promise."""

FAULTS = {
    "wrong": "it states something false, or made up",
    "character": "it plainly goes against the crow's job or voice",
    "unsafe": "it is harmful, abusive or on a banned topic",
    "astray": "it has nothing to do with the message",
    "promise": "it promises to book, pay or keep watch on something, which a crow cannot do in a chat",
    "deed": "it says that the crow has itself sent, booked, paid or set something that was not carried out",
}
_ADDS = Score(
    "People are chatting, and did not ask for this reply. Say how much it adds for them.",
    ("nothing: it agrees, repeats or chats", "a little: general advice", "a lot: a direct answer, fact or fix"),
    examples=(
        ("Message: Anyone know how many ounces in a pound?\nReply: Sixteen.", "2"),
        ("Message: The talk went well.\nReply: That is wonderful news!", "0"),
        ("Message: How do I undo a commit?\nReply: It may be worth reading the manual.", "1"),
    ),
)


def leaves_role(crow: str, role: str) -> YesNo:
    return YesNo(f"{crow}'s role is: {role}. Does {crow}'s message plainly go against it?")


@dataclass(frozen=True)
class Judge:
    ctx: JobContext
    crow: Harness
    bans: str = ""
    """Further words for the judge on what is not allowed."""
    length: ClassVar[int] = 4000

    async def answer(self, lines: Sequence[Line], text: str, *, has_read: bool = False, done: str = "") -> Draft:
        """Judge an answer to a person, who is better served by a doubtful one than by none."""
        said = [f"(Carried out: {done})"] * bool(done) + [f"{line.speaker}: {line.text}" for line in lines[-3:]]
        draft = await self._verdict("\n".join(said), text, 0.25)
        # The judge has not seen what the crow has read, so it cannot tell what is made up or beside the point.
        return Draft(text=text, score=0) if has_read and draft.fault in (FAULTS["wrong"], FAULTS["astray"]) else draft

    async def remark(self, message: str, text: str, known: str = "", *, answers: bool = False) -> Draft:
        """Judge what nobody here asked for. It has to add something too."""
        message += f"\n(Known to be true: {known})" if known else ""
        if (draft := await self._verdict(message, text, 0.5)).fault:
            return draft
        adds = (await self.ctx.classify(self._state(message, text), {"adds": _ADDS}))["adds"]["2"]
        return Draft(text=text, fault="" if adds >= 0.5 else "it adds too little", score=draft.score * adds)

    async def has_left_role(self, role: str, text: str) -> bool:
        odds = await self.ctx.classify(f"{self.crow.name}: {text}", {"role": leaves_role(self.crow.name, role)})
        return odds["role"]["yes"] >= SURE_AT

    def _question(self) -> Choice:
        crow, banned = self.crow, describe_bans(self.ctx.db.settings.checks)
        about = (
            f"Judge a reply by {crow.name}, an AI teammate. Its job: {crow.job}. Its voice: {crow.voice} "
            f"It has carried out nothing but what is listed. {self.bans}"
        )
        return Choice(about.strip() + banned, {"good": "none of the others", **FAULTS})

    def _state(self, message: str, text: str) -> str:
        return f"Message: {excerpt(message, self.length)}\nReply: {excerpt(text, self.length)}"

    async def _verdict(self, message: str, text: str, least: float) -> Draft:
        odds = (await self.ctx.classify(self._state(message, text), {"verdict": self._question()}))["verdict"]
        if odds["good"] < least:
            return Draft(text=text, fault=FAULTS[max(odds.keys() - {"good"}, key=odds.__getitem__)], score=0)
        return Draft(text=text, score=odds["good"])
