"""Each crow's picture: a hosted image, else a custom emoji, else a built-in one."""

import re
from urllib.parse import quote

from adapters.slack.api import Api, Json, Refused
from adapters.slack.logs import log
from crows.port import Persona, TryLater

_PREFIX = "crow_"
_SECONDS = 5


def custom_emoji(crow: Persona) -> str:
    return _PREFIX + re.sub(r"[^\w-]", "_", crow.name.lower())


class Avatars:
    def __init__(self, api: Api, url: str | None) -> None:
        self._api = api
        self._url = url
        self.uploaded: set[str] = set()

    async def load(self) -> None:
        try:
            answer = await self._api.call("emoji.list", seconds=_SECONDS)
        except (TryLater, Refused) as error:
            log.info("%s. The crows may go without their custom emoji.", error)
        else:
            self.uploaded = {name for name in answer["emoji"] if name.startswith(_PREFIX)}

    async def take_change(self, event: Json) -> None:
        self.uploaded -= {*event.get("names", ()), event.get("old_name")}
        if (added := event.get("name") or event.get("new_name") or "").startswith(_PREFIX):
            self.uploaded.add(added)

    def emoji(self, crow: Persona) -> str:
        return name if (name := custom_emoji(crow)) in self.uploaded else crow.emoji

    def icon(self, crow: Persona) -> Json:
        if self._url:  # never with an emoji, which would win
            return {"icon_url": self._url.replace("{name}", quote(crow.name.lower(), safe=""))}
        return {"icon_emoji": f":{self.emoji(crow)}:"}
