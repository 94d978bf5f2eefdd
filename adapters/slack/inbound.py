"""What arrives on the socket. Each method returns once there is nothing left to store, and only then is it acked.

The exception is a handed list whose files outlast Slack's patience. The person is told, and keeps the original.
"""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

from adapters.slack import form, wire
from adapters.slack.api import Api, Identity, Json
from adapters.slack.backfill import Backfill
from adapters.slack.canvas_links import linked_in
from adapters.slack.chores import Chores
from adapters.slack.delivery import Delivery
from adapters.slack.directory import Directory
from adapters.slack.gestures import Gestures, is_written, verdict
from adapters.slack.logs import log
from adapters.slack.shown import files_in
from adapters.slack.threads import Threads
from adapters.slack.whispers import Whispers
from crows.port import Commanded, Core, Handed, Person, is_command

ANSWER_SECONDS = 2.5  # Slack waits three, and then shows an error
_STILL_READING = "I am still reading the files. There is no need to hand them over again: I will answer in the channel."


@dataclass(frozen=True)
class Inbound:
    core: Core
    api: Api
    me: Identity
    directory: Directory
    threads: Threads
    gestures: Gestures
    delivery: Delivery
    backfill: Backfill
    whispers: Whispers
    chores: Chores

    async def take_command(self, command: Json) -> None:
        channel, user, url = command["channel_id"], command["user_id"], command["response_url"]
        written = command.get("text", "")
        self.whispers.keep_url(channel, user, url)
        if not written.strip() and await form.open_form(self.api, command["trigger_id"], form.draw(channel)):
            return
        if (canvases := linked_in(written, user)) and not is_command(self.core, wire.decode(written, {})):
            text, _ = await self.gestures.text(written)
            if fault := await self._hand(f"command:{command['trigger_id']}", channel, user, text, canvases, url):
                self.whispers.respond(url, fault)
            return
        async with self.backfill.live(channel):
            await self.delivery.submit(channel, self._read_command(command), self.delivery.privately(url))

    async def take_form(self, body: Json) -> dict[str, str]:
        """Return what is wrong, by field. The form then stays open with all that was typed."""
        channel, text, files = form.read(body["view"])
        user = body["user"]["id"]
        # The key is the form's, so submitting it again counts once.
        fault = await self._hand(f"form:{body['view']['id']}", channel, user, text, files + linked_in(text, user))
        return {form.FILES if files else form.TEXT: fault} if fault else {}

    async def take_shortcut(self, body: Json) -> None:
        channel, user, url = body["channel"]["id"], body["user"]["id"], body["response_url"]
        self.whispers.keep_url(channel, user, url)
        text, files = await self.gestures.all_of(body["message"]), files_in(body["message"])
        if fault := await self._hand(f"shortcut:{body['trigger_id']}", channel, user, text, files, url):
            self.whispers.respond(url, fault)

    async def take_message(self, event: Json) -> None:
        channel, before = event["channel"], event.get("previous_message") or {}
        match event:
            case {"subtype": "message_deleted", "deleted_ts": message}:
                self.threads.forget(channel, message)
                if before.get("subtype") != "tombstone":
                    await self._take_deletion(channel, message, before)
            # What is left of a deleted message that has replies. It changes again with each of them.
            case {"subtype": "message_changed", "message": {"subtype": "tombstone", "ts": message}}:
                if before.get("subtype") != "tombstone":
                    await self._take_deletion(channel, message, before)
            # A link's preview or a new reply is a change too, but not to the text.
            case {"subtype": "message_changed", "message": {"edited": _} as after}:
                if is_written(after) and after.get("text") != before.get("text"):
                    async with self.backfill.live(channel):
                        await self.delivery.say_again(channel, before, after)
            case _ if is_written(event) and "edited" not in event:  # an edit may fire app_mention as well
                async with self.backfill.live(channel, event["ts"]):
                    await self.delivery.say(event)

    async def take_reaction(self, event: Json) -> None:
        item, user, emoji = event["item"], event["user"], event["reaction"]
        if item["type"] == "message" and user != self.me.user and verdict(emoji) is not None:
            async with self.backfill.live(channel := item["channel"]):
                await self.delivery.submit(channel, self.gestures.reaction(channel, item["ts"], user, emoji))

    async def take_join(self, event: Json) -> None:
        if event["user"] == self.me.user:
            await self._take_invitation(event, event.get("inviter"))  # there is none where the app joined by itself

    async def take_unarchive(self, event: Json) -> None:
        # Slack tells of every public channel, whether or not the app was ever in it.
        if any(watch.channel == event["channel"] for watch in self.core.watched()):
            await self._take_invitation(event, event.get("user") or event.get("actor_id"))

    async def take_new_id(self, event: Json) -> None:
        old, new = event.get("old_channel_id"), event.get("new_channel_id")
        log.warning("Slack changed the id of the channel %s to %s. Using /crows there starts a new nest.", old, new)

    def turn_away(self, response_url: str) -> None:
        self.whispers.respond(response_url, "This flock does not serve your workspace.")

    async def _take_deletion(self, channel: str, message: str, before: Json) -> None:
        async with self.backfill.live(channel):
            await self.delivery.retract(channel, message, before)

    async def _take_invitation(self, event: Json, user: str | None) -> None:
        if user and user != self.me.user:
            async with self.backfill.live(channel := event["channel"]):
                await self.delivery.submit(channel, self.gestures.invitation(channel, user, event["event_ts"]))

    async def _read_command(self, command: Json) -> Commanded | None:
        account, place, (text, mentions) = await asyncio.gather(
            self.directory.account(command["user_id"]),
            self.directory.enter(command["channel_id"]),
            self.gestures.text(command.get("text", "")),
        )
        if isinstance(place, str):
            # Slack has emptied the message box by now, and a long list is a pain to type again.
            self.whispers.respond(command["response_url"], f"{place}\n\nYou wrote:\n\n{text}" if text else place)
            return None
        key = f"command:{command['trigger_id']}"
        return Commanded(key=key, place=place, person=account.person, text=text, mentions=mentions)

    async def _hand(
        self, key: str, channel: str, user: str, text: str, files: list[Json], response_url: str | None = None
    ) -> str:
        """Hand a list over, or say why there is none. Only a form comes with no response URL."""
        if not text.strip() and not files:
            return "There is no list here. Write one task on each line, or attach a file."

        async def hand() -> str:
            async with self.backfill.live(channel):
                account, place = await asyncio.gather(self.directory.account(user), self.directory.enter(channel))
                if isinstance(place, str):
                    return place
                handed = Handed(key=key, place=place, person=account.person, text=text)
                return await self.delivery.carry(handed, files, response_url, refusable=response_url is None)

        return await (self._in_time(hand(), channel, user) if files else hand())

    async def _in_time(self, handing: Coroutine[Any, Any, str], channel: str, user: str) -> str:
        """Its fault, if any. Where Slack will not wait for that, it goes on, and a fault is told in private."""

        async def follow_up() -> None:
            if fault := await task:
                self.whispers.reply(await self.directory.place(channel), Person(id=user, name=user), fault)

        task = self.chores.start(handing, "A list with files was not taken.")
        await asyncio.wait([task], timeout=ANSWER_SECONDS)
        if task.done():
            return task.result()
        self.chores.start(follow_up(), "Its sender was not told.")
        return _STILL_READING
