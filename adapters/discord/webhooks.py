"""One webhook for each crow in each channel. Its name and its uploaded picture are the crow's, so nothing is hosted."""

import json
import logging
import re
import time

import discord
from discord.utils import MISSING

from adapters.discord.channels import Home
from adapters.discord.faults import INVALID_FORM, attempt
from adapters.discord.markup import shorten
from adapters.discord.permissions import may
from crows.port import Core, Installation, Persona, TryLater, Undeliverable

log = logging.getLogger(__name__)

MAX_NAME = 80
SET_UP_SECONDS = 5
BUSY_SECONDS = 60
ASK_AGAIN_SECONDS = 300  # Discord bans an address that collects too many refusals

Host = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.ForumChannel

_BANNED_WORD = re.compile(r"(d)(?=iscord)|(c)(?=lyde)|^(e)(?=veryone$)|^(h)(?=ere$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    name = " ".join(re.sub(r"[@#:`]", " ", name).split()) or "crow"
    return shorten(_BANNED_WORD.sub(r"\g<0>·", name), MAX_NAME)


def _key(home: Home | discord.abc.GuildChannel, crow: Persona) -> str:
    host = home.parent_id if isinstance(home, discord.Thread) else home.id
    return f"discord.webhook.{host}.{crow.name}"


def _kept(store: Installation, home: Home | discord.abc.GuildChannel, crow: Persona) -> dict[str, str]:
    """A webhook's `id` and `token`, and the `look` that it was drawn with. One that is borrowed has no look."""
    kept: dict[str, str] = json.loads(store.recall(_key(home, crow)) or "{}")
    return kept


def any_webhook(store: Installation, channel: Home | discord.abc.GuildChannel) -> dict[str, str]:
    """One that some crow has in this channel. It posts whatever the bot's permissions are."""
    return next(filter(None, (_kept(store, channel, crow) for crow in store.flock())), {})


def _look(crow: Persona) -> str:
    return f"{crow.shape} {crow.colour}"


class Webhooks:
    def __init__(self, client: discord.Client, core: Core) -> None:
        self._client = client
        self._core = core
        self._refused_until: dict[str, float] = {}
        self._stumbled: set[str] = set()

    def recall(self, home: Home, crow: Persona) -> discord.Webhook | None:
        kept = _kept(self._core, home, crow)
        return discord.Webhook.partial(int(kept["id"]), kept["token"], client=self._client) if kept else None

    def forget(self, home: Home, crow: Persona) -> None:
        gone = _kept(self._core, home, crow).get("id")
        for holder in (crow, *self._core.flock()):
            if _kept(self._core, home, holder).get("id") == gone:
                self._core.remember(_key(home, holder), None)

    def name_for(self, home: Home, crow: Persona) -> str:
        """The name to post under, where the webhook's own is another crow's."""
        return MISSING if _kept(self._core, home, crow).get("look") else safe_name(crow.name)

    async def provide(self, home: Home, crow: Persona) -> discord.Webhook | None:
        """The crow's webhook, made or redrawn if need be. None where the crow has to speak through the bot.

        Where the bot may not speak either, the crow borrows another's.
        """
        key, kept = _key(home, crow), _kept(self._core, home, crow)
        host = home.parent if isinstance(home, discord.Thread) else home
        if not isinstance(host, Host):
            return None
        bot_may = may(home, "send_messages_in_threads" if isinstance(home, discord.Thread) else "send_messages")
        is_due = kept.get("look") != _look(crow) and time.monotonic() >= self._refused_until.get(key, 0)
        if is_due and may(host, "manage_webhooks"):
            try:
                async with attempt(SET_UP_SECONDS):
                    made = await self._adopt_or_create(host, crow, kept["id"] if kept.get("look") else None)
            except TryLater as error:
                # A crow's own name and picture are worth one short wait.
                if not kept and (not bot_may or (key not in self._stumbled and (error.after or 0) <= SET_UP_SECONDS)):
                    self._stumbled.add(key)
                    raise
                self._do_without(key, host, crow, str(error), BUSY_SECONDS)
            except Undeliverable as error:
                self._do_without(key, host, crow, f"{error} A channel holds at most 15 webhooks.", ASK_AGAIN_SECONDS)
            else:
                self._stumbled.discard(key)
                self._core.remember(key, json.dumps({"id": str(made.id), "token": made.token, "look": _look(crow)}))
        if not (bot_may or _kept(self._core, home, crow)) and (lent := any_webhook(self._core, host)):
            self._core.remember(key, json.dumps(lent | {"look": ""}))
        return self.recall(home, crow)

    def _do_without(self, key: str, host: Host, crow: Persona, reason: str, seconds: float) -> None:
        self._refused_until[key] = time.monotonic() + seconds
        log.warning("Discord: cannot set up %s's own name and picture in #%s. %s", crow.name, host.name, reason)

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
