"""`post_to_x`, as its crow sees it on a list item."""

from pydantic import BaseModel, ConfigDict, Field

from crows.agent.hard_rules import Barred
from crows.agent.tools.tool import Guarded
from crows.agent.tools.toolbox import POST_TO_X
from crows.features.x.hard_rules import find_fault
from crows.port import Account


class Announcement(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    text: str = Field(min_length=1, description="the post itself: plain text, under 250 characters, with no blanks")


class PostToX(Guarded[Announcement]):
    name = POST_TO_X
    description = "Publish one post on the team's X (Twitter) account, once the person has approved it."
    arguments = Announcement

    def __init__(self, account: Account, crow: str) -> None:
        self._account = account
        self.crow = crow

    def read(self, given: dict[str, object]) -> Announcement:
        announcement = super().read(given)
        if fault := find_fault(self._account, announcement.text):
            raise Barred(fault)
        return announcement

    def show(self, arguments: Announcement) -> str:
        return f"Post on X as @{self._account.handle}:\n\n{arguments.text}"
