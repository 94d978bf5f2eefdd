"""`post_to_x`, as its crow sees it on a list item."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from crows.agent.hard_rules import Barred
from crows.agent.tools.tool import Guarded
from crows.agent.tools.toolbox import Startup
from crows.domain.flock.harness import Harness
from crows.errors import CrowsError
from crows.features.x.hard_rules import find_fault
from crows.features.x.rows import POST_TO_X
from crows.platforms import installed_accounts
from crows.port import Account
from crows.settings import Settings


class Announcement(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    text: str = Field(min_length=1, description="the post itself: plain text, under 250 characters, with no blanks")


class PostToX(Guarded[Announcement]):
    name = POST_TO_X
    description = "Publish one post on the team's X (Twitter) account, once the person has approved it."
    arguments = Announcement
    deed = "publish"
    wording = "text"
    asked_by = re.compile(
        r"^\W*(please )?(tweet\b|(announce|post|publish|share|tell|say)\b.*\b(on|to) (X|Twitter)\b)", re.I
    )

    def __init__(self, account: Account, crow: str) -> None:
        self.account = account
        self.crow = crow

    def read(self, given: dict[str, object]) -> Announcement:
        announcement = super().read(given)
        if fault := find_fault(self.account, announcement.text):
            raise Barred(fault)
        return announcement

    def show(self, arguments: Announcement) -> str:
        return f"Post on X as @{self.account.handle}:\n\n{arguments.text}"


def public_crow(flock: Sequence[Harness], settings: Settings) -> str:
    workers = {crow.name.casefold(): crow.name for crow in flock if crow.role == "worker"}
    if (name := workers.get(settings.public.crow.casefold())) is None:
        raise CrowsError(f"public.crow must name a crow that takes items: {', '.join(workers.values())}.")
    return name


async def set_up_tool(start: Startup) -> list[PostToX]:
    accounts = [load()(start.installation(name)) for name, load in installed_accounts().items()]
    return [PostToX(account, public_crow(start.flock, start.settings)) for account in accounts]
