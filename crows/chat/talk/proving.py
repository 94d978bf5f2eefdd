"""Hold an answer in conversation to the checks of an item: its figures, its particulars and its deeds."""

import asyncio
import re
from dataclasses import dataclass, field

from crows.agent.asker import local_now
from crows.agent.checks.figures import find_uncomputed
from crows.agent.checks.measuring import Grounds
from crows.agent.checks.particulars import blank_out, find_unsourced
from crows.agent.context import JobContext
from crows.agent.deeds import MAY_BE_DONE, find_undone, opening_deed, tell_undone
from crows.agent.judge import FAULTS
from crows.agent.tools.access import describe_withheld
from crows.agent.tools.actions import Action, may_have_acted, tool_record
from crows.agent.tools.mail import SendMail
from crows.agent.turn import TurnResult
from crows.chat.talk.hosting import record_in_thread
from crows.chat.talk.scene import Scene
from crows.events.moves import TalkMove
from crows.models.classifier import Choice
from crows.wording import join, shorten

ASKS_FOR = Choice(
    "Say what a message asks for.",
    {
        "sums": "a figure that has to be worked out",
        "message": "a mail, notice or invitation in the person's own name",
        "other": "anything else",
    },
    examples=(
        ("What is 17% of 2,340?", "sums"),
        ("Who won the final in 1966?", "other"),
        ("Draft a note asking Jo to lunch", "message"),
        ("We are 9 and the bill is 213. How much each?", "sums"),
        ("Give me 3 ideas for a party of 20", "other"),
    ),
)
_MOST_NAMED = 5
_NO_DEED = "Nothing was sent, booked, paid or set."


@dataclass
class Proof:
    """The checks on one answer. The classifier is asked only once code has found something, so plain talk is free."""

    ctx: JobContext
    scene: Scene
    faults: set[str] = field(default_factory=lambda: {FAULTS["deed"]})
    """The faults with which an answer is still posted, under a caution."""
    doubted: TurnResult[TalkMove] | None = None
    """The last draft that had only such a fault."""
    _kind: str = ""

    @property
    def record(self) -> list[Action]:
        of_items = [action for item in self.scene.values["items"] for action in tool_record(self.ctx.db, item)]
        return [*of_items, *record_in_thread(self.ctx.db, self.scene.conversation.thread.id)]

    @property
    def done(self) -> str:
        acts = [done for done in self.record if done.effect == "outward" or done.files]
        return "; ".join(f"{done.tool}: {shorten(done.output, 120)}" for done in acts[-_MOST_NAMED:])

    def _grounds(self) -> Grounds:
        scene, record = self.scene, self.record
        given = [scene.conversation.summary, *(one.text for one in scene.conversation.entries), scene.asked]
        given += [one.text for one in (*scene.conversation.files, *scene.values["memories"], *scene.steps)]
        given += [f"{item.title}\n{item.result}" for item in scene.values["items"]] + [one.output for one in record]
        runs = [done.output for done in record if done.tool == "run_python"]
        today = local_now(self.ctx).date()
        return Grounds(today, "\n".join([*given, *(scene.values["quoted"] or ())]), "\n".join(runs))

    async def _asks_for(self, kind: str) -> bool:
        self._kind = self._kind or await self.ctx.choose(ASKS_FOR, shorten(self.scene.asked, 600), "other")
        return self._kind == kind

    async def _uncomputed(self, text: str, grounds: Grounds) -> str:
        wrong = await asyncio.to_thread(find_uncomputed, text, grounds.computed or "", grounds.sources)
        is_wrong = wrong and re.search(r"\d", grounds.sources) and await self._asks_for("sums")
        return join([*dict.fromkeys(one.text for one in wrong)][:_MOST_NAMED]) if is_wrong else ""

    async def _blanked(self, text: str, grounds: Grounds) -> tuple[str, str]:
        found = await asyncio.to_thread(find_unsourced, text, grounds.sources, grounds.today)
        if not (found and await self._asks_for("message")):
            return text, ""
        return blank_out(text, found), join([*dict.fromkeys(f'"{one.text}"' for one in found)][:_MOST_NAMED], "or")

    def _can_tell(self) -> bool:
        return bool(self.scene.asked) and not any(file.pictures for file in self.scene.conversation.files)

    async def find_fault(self, text: str) -> str:
        fault = ""
        if self._can_tell():
            if figures := await self._uncomputed(text, grounds := self._grounds()):
                fault = f"{figures} did not come from run_python. Work out each figure there"
            elif named := (await self._blanked(text, grounds))[1]:
                fault = f"nobody gave {named}. Put a [blank] or a [suggested: …]"
        self.faults.add(fault)
        return fault

    async def settle(self, text: str, fault: str) -> tuple[str, str]:
        """The last draft, with blanks for what was made up, and what the person has to know of it."""
        db, talk = self.ctx.db, self.scene.talk
        own = tool_record(db, talk) if talk else []
        deeds = find_undone(opening_deed(self.scene.asked), own, [done.tool for done in own])
        undone = MAY_BE_DONE if talk and may_have_acted(db, talk) else tell_undone(deeds)
        if "send" in deeds and SendMail.name in self.scene.values["not_granted"]:
            undone += f" {describe_withheld(SendMail.name)}"
        if fault == FAULTS["deed"]:
            undone = undone or (f"All that was carried out: {self.done}" if self.done else _NO_DEED)
        if not fault or not self._can_tell():
            return text, undone
        figures = await self._uncomputed(text, grounds := self._grounds())
        cautions = [figures and f"Not computed: {figures}", undone]
        return (await self._blanked(text, grounds))[0], " · ".join(filter(None, cautions))
