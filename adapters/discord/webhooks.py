"""One webhook for each crow in each channel. Its name and its uploaded picture are the crow's, so nothing is hosted."""

import json
import logging
import re
import time

import discord

from adapters.discord.channels import Home
from adapters.discord.faults import INVALID_FORM, describe, translate
from adapters.discord.markup import shorten
from crows.port import Core, Persona, TryLater, Unreachable

log = logging.getLogger(__name__)

MAX_NAME = 80
ASK_AGAIN_SECONDS = 300  # Discord bans an address that collects too many refusals

Host = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.ForumChannel

_BANNED_WORD = re.compile(r"(d)(?=iscord)|(c)(?=lyde)|^(e)(?=veryone$)|^(h)(?=ere$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    name = " ".join(re.sub(r"[@#:`]", " ", name).split()) or "crow"
    return shorten(_BANNED_WORD.sub(r"\g<0>·", name), MAX_NAME)


def _key(home: Home, crow: Persona) -> str:
    host = home.parent_id if isinstance(home, discord.Thread) else home.id
    return f"discord.webhook.{host}.{crow.name}"


def _look(crow: Persona) -> str:
    return f"{crow.shape} {crow.colour}"


class Webhooks:
    def __init__(self, client: discord.Client, core: Core) -> None:
        self._client = client
        self._core = core
        self._refused_until: dict[str, float] = {}

    def recall(self, home: Home, crow: Persona) -> discord.Webhook | None:
        kept = self._kept(home, crow)
        return discord.Webhook.partial(int(kept["id"]), kept["token"], client=self._client) if kept else None

    def forget(self, home: Home, crow: Persona) -> None:
        self._core.remember(_key(home, crow), None)

    async def provide(self, home: Home, crow: Persona) -> discord.Webhook | None:
        """The crow's webhook, made or redrawn if need be. None where the crow has to speak through the bot."""
        key = _key(home, crow)
        host = home.parent if isinstance(home, discord.Thread) else home
        if not isinstance(host, Host):
            return None
        current = self._kept(home, crow).get("look") == _look(crow)
        if current or time.monotonic() < self._refused_until.get(key, 0):
            return self.recall(home, crow)
        try:
            webhook = await self._adopt_or_create(host, crow, self._kept(home, crow).get("id"))
        except discord.HTTPException as error:
            if isinstance(translate(error), TryLater | Unreachable):
                raise
            self._refused_until[key] = time.monotonic() + ASK_AGAIN_SECONDS
            log.warning(
                "Discord: cannot set up %s's own name and picture in #%s (%s). "
                "The bot needs Manage Webhooks there, and a channel holds at most 15.",
                *(crow.name, host.name, describe(error)),
            )
        else:
            self._core.remember(key, json.dumps({"id": str(webhook.id), "token": webhook.token, "look": _look(crow)}))
        return self.recall(home, crow)

    def _kept(self, home: Home, crow: Persona) -> dict[str, str]:
        kept: dict[str, str] = json.loads(self._core.recall(_key(home, crow)) or "{}")
        return kept

    async def _adopt_or_create(self, host: Host, crow: Persona, kept: str | None) -> discord.Webhook:
        name = safe_name(crow.name)
        spelled_out = shorten("·".join(name), MAX_NAME)  # Discord has further banned words, which it does not publish
        for webhook in await host.webhooks():
            # Only a webhook that the bot made can carry buttons.
            ours = webhook.token and webhook.user == self._client.user
            if ours and (webhook.name in (name, spelled_out) or str(webhook.id) == kept):
                await webhook.edit(avatar=self._core.avatar(crow))
                return webhook
        try:
            return await host.create_webhook(name=name, avatar=self._core.avatar(crow))
        except discord.HTTPException as error:
            if error.code != INVALID_FORM:
                raise
        return await host.create_webhook(name=spelled_out, avatar=self._core.avatar(crow))
