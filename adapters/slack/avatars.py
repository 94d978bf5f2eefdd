"""Each crow's picture: a hosted image, else a custom emoji, else a built-in one."""

import re
from urllib.parse import quote

from adapters.slack.api import Api, Json
from adapters.slack.logs import log
from adapters.slack.refusals import Refused
from crows.port import Persona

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
        except Refused as error:  # the scope is optional
            log.info("%s. The crows go without their custom emoji.", error)
        else:
            self.uploaded = {name for name in answer["emoji"] if name.startswith(_PREFIX)}

    async def take_change(self, event: Json) -> None:
        self.uploaded -= {*event.get("names", ()), event.get("old_name")}
        if (added := event.get("name") or event.get("new_name") or "").startswith(_PREFIX):
            self.uploaded.add(added)

    def emoji(self, crow: Persona) -> str:
        return name if (name := custom_emoji(crow)) in self.uploaded else crow.emoji

    def persona(self, crow: Persona) -> Json:
        """The arguments that put a post, an upload or a status line under the crow's name and picture."""
        if self._url:  # never with an emoji, which would win
            return {"username": crow.name, "icon_url": self._url.replace("{name}", quote(crow.name.lower(), safe=""))}
        return {"username": crow.name, "icon_emoji": f":{self.emoji(crow)}:"}
