"""Slack as its people see it: the real adapter and SDK against the stand-in."""

import asyncio
import re
from dataclasses import dataclass, field

from adapters.slack import SlackAdapter
from tests.stages.stage import PlatformStage, Received, Seen
from tests.standins.slack import Slack, content
from tests.standins.slack.sockets import PATIENCE
from tests.standins.slack.workspace import APP_TOKEN, BOT, BOT_TOKEN, BOT_USER, Message

CHANNEL, HOME = "C0NEST", "home"
EMOJI = {"✅": "white_check_mark", "❌": "x", "👍": "+1", "👎": "-1", "🎉": "tada", "👀": "eyes"}
SKIN_TONES = {chr(0x1F3FB + tone): f"::skin-tone-{tone + 2}" for tone in range(5)}


@dataclass
class SeenOnSlack(Seen):
    controls: list = field(default_factory=list, repr=False, compare=False)  # the buttons and menus as they stood


class SlackStage(PlatformStage):
    platform = "slack"

    def __init__(self):
        self.slack = Slack()
        self.workspace = self.slack.workspace
        self.channel = self.workspace.add_channel(CHANNEL, "errands")
        self.adapter = None
        for name in ("ada", "bo", "cy", "gus"):
            self.workspace.add_user(self.id_of(name), name, is_restricted=name == "gus")

    async def open(self):
        await self.slack.start()

    async def close(self):
        await self.detach()
        await self.slack.stop()

    @property
    def settings(self):
        return {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "api_url": self.slack.api_url, "pace_seconds": 0}

    def id_of(self, person):
        return f"U0{person.upper()}"

    async def attach(self, core):
        adapter = SlackAdapter(core)
        await adapter.connect()
        self.adapter = adapter
        await self.finish()
        return adapter

    async def detach(self):
        if self.adapter:
            adapter, self.adapter = self.adapter, None
            await adapter.close()

    async def command(self, person, text):
        await self.finish(self.slack.command(self.id_of(person), self.channel, self._encode(text, labelled=True)))

    async def give(self, person, text):
        await self.command(person, text)

    async def give_by_form(self, person, text, files=()):
        await self.command(person, "")
        await self.finish(submission := self.slack.submit(self.id_of(person), text, files))
        return submission.answer

    async def give_by_shortcut(self, person, text):
        message = self.message(await self.say(person, text))
        await self.finish(self.slack.shortcut(self.id_of(person), message))

    async def give_file(self, person, name, data, words="@crows"):
        return await self.attach_files(person, words, {name: data})

    async def attach_files(self, person, words, files, thread=None):
        attached = [self.slack.upload(name, data) for name, data in files.items()]
        return await self.say(person, words, thread, subtype="file_share", files=attached)

    async def post_as_app(self, app, text, thread=None):
        section = {"type": "section", "text": {"type": "mrkdwn", "text": self._encode(text)}}
        return await self.post_content(app, thread, blocks=[section])

    async def post_content(self, app, thread=None, text="", **extras):
        """Another app's message, with any blocks, attachments and files."""
        user = self.workspace.add_user(f"U0APP{len(self.workspace.users)}", app, is_bot=True)
        sender = {"bot_id": f"B{user[1:]}", "bot_profile": {"name": app}}
        message, envelopes = self.slack.write(user, self.channel, text, thread, **sender, **extras)
        await self.finish(*envelopes)
        return message.ts

    def received(self):
        shared = [file for file in self.workspace.uploads.values() if "channel" in file]
        return [Received(file["name"], file["data"], file["username"], file["thread"]) for file in shared]

    def uploads(self):
        return {file.name: file.data for file in self.received()}

    def forbid_uploads(self):
        self.workspace.scopes.remove("files:write")

    async def give_cells(self, person, rows):
        cells = [[{"type": "raw_text", "text": cell} if cell else None for cell in row] for row in rows]
        return await self.say(person, "@crows", attachments=[{"id": 1, "blocks": [{"type": "table", "rows": cells}]}])

    async def say(self, person, text, thread=None, channel=None, **extras):
        user, wire = self.id_of(person), self._encode(text)
        message, envelopes = self.slack.write(user, channel or self.channel, wire, thread, **extras)
        await self.finish(*envelopes)
        return message.ts

    async def say_directly(self, person, text):
        return await self.say(person, text, channel=self.direct(person))

    def direct(self, person):
        channel = f"D0{person.upper()}"
        return channel if channel in self.workspace.channels else self.workspace.add_channel(channel, kind="im")

    async def invite(self, person):
        """Add the app to the channel."""
        await self.finish(self.slack.methods.admit(self.channel, self.id_of(person)))

    async def press(self, person, seen, label):
        await self.press_beside(person, seen, "", label)

    async def press_beside(self, person, seen, words, label, answer=None):
        """Return what a form's submission was answered with, which is None if it closed."""
        found = [control for control in seen.controls if control.label == label and words in control.beside]
        assert found, f"no {label!r} beside {words!r} among {[control[:2] for control in seen.controls]}"
        self.workspace.forms.pop(user := self.id_of(person), None)
        await self._use(person, seen, found[0].element)
        if answer is None:
            return None
        assert user in self.workspace.forms, f"{label!r} opened no form"
        if self.workspace.forms[user]["blocks"][0]["element"]["type"] == "users_select":
            answer = self.id_of(answer.removeprefix("@"))
        await self.finish(submission := self.slack.submit(user, answer))
        return submission.answer

    async def pick(self, person, seen, words):
        [menu] = [control.element for control in seen.controls if control.element["type"] == "static_select"]
        options = content.options(menu)
        found = [option for label, option in options.items() if words in label]
        assert found, f"no {words!r} among {list(options)}"
        chosen = {name: value for name, value in menu.items() if name != "options"} | {"selected_option": found[0]}
        await self._use(person, seen, chosen)

    async def _use(self, person, seen, element):
        shown = (*self.workspace.messages, *self.workspace.ephemerals)
        message = None if seen.id == HOME else next(message for message in shown if message.ts == seen.id)
        await self.finish(self.slack.click(self.id_of(person), message, element))

    def private(self, person):
        return self._see([message for message in self.workspace.ephemerals if message.user == self.id_of(person)][-1])

    async def open_home(self, person):
        await self.finish(self.slack.notify({"type": "app_home_opened", "user": self.id_of(person), "tab": "home"}))
        return self.home(person)

    def home(self, person):
        """The person's Home tab as it stands, as a `Seen` whose buttons can be pressed."""
        return self._see(Message("", HOME, "", blocks=self.workspace.homes[self.id_of(person)]))

    async def edit(self, person, message, text):
        assert self.message(message).user == self.id_of(person)
        await self.finish(*self.slack.edit(self.message(message), self._encode(text)))

    async def delete(self, person, message):
        assert self.message(message).user == self.id_of(person)
        await self.finish(self.slack.methods.delete(self.message(message)))

    async def react(self, person, seen, emoji):
        name = EMOJI[emoji[0]] + SKIN_TONES.get(emoji[1:], "")
        await self.finish(self.slack.methods.react(self.id_of(person), self.message(seen.id), name))

    def transcript(self):
        return self._transcript(self.channel)

    def direct_transcript(self, person):
        return self._transcript(self.direct(person))

    def channel_transcript(self, name):
        return next((self._transcript(c.id) for c in self.workspace.channels.values() if c.name == name), None)

    async def signs(self):
        await self.finish()
        lately, self.slack.methods.signs = self.slack.methods.signs, 0
        return bool(lately) or any((BOT_USER, "eyes") in message.reactions for message in self.workspace.messages)

    def fail_next_post(self, status, accepted=False, retry_after=None):
        error = "ratelimited" if status == 429 else "internal_error" if status >= 500 else "msg_too_long"
        self.slack.fail("chat.postMessage", error, status=status, accepted=accepted, retry_after=retry_after)

    async def drop_socket(self, meanwhile):
        self.slack.gates["apps.connections.open"] = gate = asyncio.Event()
        await self.slack.sockets.drop()
        try:
            await meanwhile()
        finally:
            gate.set()
        await asyncio.wait_for(self.slack.sockets.greeted.wait(), PATIENCE)
        await self.finish(self.slack.notify({"type": "pin_added"}))  # acknowledged only after the hello was read

    def forbid_posts(self, how="admins"):
        """Limit posting in the channel. With "", an admin lifts the limit."""
        self.workspace.channels[self.channel].posting = how

    async def close_channel(self):
        self.workspace.channels[self.channel].archived = True

    async def reopen_channel(self):
        await self.finish(self.slack.unarchive(self.id_of("ada"), self.channel))

    async def delete_thread(self, seen):
        doomed = [message for message in reversed(self.workspace.messages) if seen.id in (message.ts, message.thread)]
        await self.finish(*map(self.slack.methods.delete, doomed))

    def secrets(self):
        return [BOT_TOKEN, APP_TOKEN]

    def told(self, person):
        return [self._see(message).text for message in self.workspace.ephemerals if message.user == self.id_of(person)]

    def message(self, ts):
        return next(message for message in self.workspace.messages if message.ts == ts)

    async def finish(self, *envelopes):
        """Wait for the acknowledgements and any private reply. With no socket, the events are lost."""
        if self.adapter:
            for envelope in envelopes:
                if envelope and envelope.sent:
                    await envelope.acked()
            await asyncio.wait_for(self.adapter.flush(), PATIENCE)

    def _transcript(self, channel):
        return [self._see(m) for m in self.workspace.messages if m.bot == BOT and m.channel == channel]

    def _see(self, message):
        users, controls = self.workspace.users, content.controls(message.blocks)
        return SeenOnSlack(
            id=message.ts,
            speaker=message.username,
            avatar=message.icon,
            text=content.read(message.text, message.blocks, users),
            thread=message.thread,
            buttons=[control.label for control in controls if control.element["type"] == "button"],
            pinged=[users[user]["name"] if user in users else user for user in message.pinged],
            controls=controls,
        )

    def _encode(self, text, labelled=False):
        """As Slack's client does. Only a command's mentions carry a label."""

        def link(match):
            word, name = match[0], match[0][1:]
            if "://" in word:
                return f"<{word}>"
            if not word.startswith("@"):
                return f"<mailto:{word}|{word}>"
            if name in ("here", "channel", "everyone"):
                return f"<!{name}>"
            if self.id_of(name) in self.workspace.users:
                return f"<@{self.id_of(name)}|{name}>" if labelled else f"<@{self.id_of(name)}>"
            return word

        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return re.sub(r"https?://[^\s|]+|[\w.+-]+@\w+(?:\.\w+)+|(?<!\w)@\w+", link, escaped)
