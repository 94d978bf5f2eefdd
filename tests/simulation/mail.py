"""The mail server. It sometimes refuses a mail, and sometimes takes one and breaks the connection."""

from collections import Counter

from crows.agent.tools.tool import OutcomeUnknown, Output, ToolError


class MailServer:
    def __init__(self, dice, person):
        self.dice, self.person = dice, person
        self.taken, self.faults = [], []
        self._tries = Counter()

    def stand_behind(self, tool):
        async def run(ctx, mail):
            return await self._receive(tool.show(mail))

        tool.run = run

    async def _receive(self, mail):
        self._tries[mail] += 1
        if objection := self.person.object_to_mail(mail, self._tries[mail]):
            self.faults.append(f"{objection}: {mail!r}")
        await self.dice.dawdle()
        fate = self.dice.choice(["sent"] * 6 + ["refused", "unknown"])
        if fate == "refused":
            raise ToolError("The mail server refused it.")
        self.taken.append(mail)
        await self.dice.dawdle()
        if fate == "unknown":
            raise OutcomeUnknown("the connection broke")
        return Output("Sent.")
