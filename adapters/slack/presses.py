"""Buttons, menus and the forms that buttons open, in a message, a private reply or the Home tab."""

import asyncio
from dataclasses import dataclass
from functools import partial

from adapters.slack import question, wire
from adapters.slack.api import Api, Json
from adapters.slack.backfill import Backfill
from adapters.slack.controls import read_control
from adapters.slack.delivery import Delivery
from adapters.slack.directory import Directory
from adapters.slack.form import open_form
from adapters.slack.gestures import thread_of
from adapters.slack.home import Home
from adapters.slack.question import Press
from adapters.slack.whispers import Whispers
from crows.port import Gesture, Person, Pressed, Reply


@dataclass(frozen=True)
class Presses:
    api: Api
    directory: Directory
    delivery: Delivery
    backfill: Backfill
    whispers: Whispers
    home: Home

    async def take_press(self, body: Json) -> None:
        used, user, container = body["actions"][0], body["user"]["id"], body.get("container", {})
        control = read_control(used)
        # A private reply's payload has no message.
        message = body.get("message") or {"ts": container.get("message_ts"), "thread_ts": container.get("thread_ts")}
        channel = control.channel or body["channel"]["id"]
        press = Press(control.action, channel, thread_of(message), bool(control.channel), message.get("ts") or "")
        if "response_url" in body:
            self.whispers.keep_url(channel, user, body["response_url"])

        def answer(gesture: Gesture, reply: str | None) -> None:
            if container.get("is_ephemeral") and not isinstance(reply, Reply):  # a `Reply` only showed more
                self.whispers.spend(used["block_id"], body["response_url"])
            self._answer(press, gesture, reply)

        key = f"press:{user}:{used['action_ts']}"
        if not control.asks:
            async with self.backfill.live(channel):
                await self.delivery.submit(channel, self._read(key, user, press), answer)
            return
        form = question.draw(press, control, wire.decode(used["text"]["text"], {}))
        if not await open_form(self.api, body["trigger_id"], form):
            advice = f"The form did not open. Press again, or type `/crows {press.action}` followed by your answer."
            self._answer(press, await self._read(key, user, press), advice)

    async def take_answer(self, body: Json) -> dict[str, str]:
        """Return what is wrong, by field. The form then stays open with all that was typed."""
        press, typed, picked = question.read(body["view"])
        user = body["user"]["id"]
        if not typed.strip() and not picked:
            return {question.ANSWER: "Write an answer, or choose Cancel."}
        async with self.backfill.live(press.channel):
            # The sender is looked up now too, since Slack waits only three seconds for all of this.
            accounts = asyncio.gather(*map(self.directory.account, filter(None, (user, picked))))
            place, (_, *chosen) = await asyncio.gather(self.directory.enter(press.channel), accounts)
            if isinstance(place, str):
                return {question.ANSWER: place}
            if chosen and not chosen[0].identified:
                return {question.ANSWER: "Slack did not tell me who that is. Please try again."}
            if chosen and chosen[0].bot:
                return {question.ANSWER: "That is an app. Pick a person."}
            mentions = tuple(account.person for account in chosen)
            text = f"@{mentions[0].name}" if mentions else typed.strip()
            # The key is the form's, so submitting it again counts once.
            reading = self._read(f"form:{body['view']['id']}", user, press, text, mentions)
            await self.delivery.submit(press.channel, reading, partial(self._answer, press, typed=typed.strip()))
        return {}

    async def _read(
        self, key: str, user: str, press: Press, text: str = "", mentions: tuple[Person, ...] = ()
    ) -> Pressed:
        account, place = await asyncio.gather(
            self.directory.account(user), self.directory.place(press.channel, press.thread)
        )
        return Pressed(
            key=key,
            place=place,
            person=account.person,
            action=press.action,
            text=text,
            mentions=mentions,
            message=press.message,
        )

    def _answer(self, press: Press, gesture: Gesture, reply: str | None, typed: str = "") -> None:
        # The reply may be a refusal, and the form is closed by now, so it gives back any words that it does not repeat.
        typed = typed if reply and typed not in reply else ""
        if press.on_home:
            self.home.answer(gesture.person.id, press, reply or "", typed)
        elif reply:
            self.whispers.reply(gesture.place, gesture.person, reply, typed=typed)
