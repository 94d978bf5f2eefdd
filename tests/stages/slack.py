"""Slack as its people see it: the real adapter and SDK against the stand-in."""

import re
from dataclasses import dataclass, field

from adapters.slack import SlackAdapter
from tests.stages.stage import Seen, Stage
from tests.standins.slack import Slack, content
from tests.standins.slack.workspace import APP_TOKEN, BOT, BOT_TOKEN

CHANNEL = "C0NEST"
EMOJI = {"✅": "white_check_mark", "❌": "x", "👍": "+1", "👎": "-1", "🎉": "tada", "👀": "eyes"}
SKIN_TONES = {chr(0x1F3FB + tone): f"::skin-tone-{tone + 2}" for tone in range(5)}


@dataclass
class SeenOnSlack(Seen):
    elements: dict = field(default_factory=dict, repr=False, compare=False)  # the buttons as they stood, by label


class SlackStage(Stage):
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
        return adapter

    async def detach(self):
        if self.adapter:
            adapter, self.adapter = self.adapter, None
            await adapter.close()

    async def command(self, person, text):
        await self.finish(self.slack.command(self.id_of(person), self.channel, self._encode(text, labelled=True)))

    async def give(self, person, text):
        await self.command(person, text)

    async def say(self, person, text, thread=None):
        message, envelopes = self.slack.write(self.id_of(person), self.channel, self._encode(text), thread)
        await self.finish(*envelopes)
        return message.ts

    async def press(self, person, seen, label):
        await self.finish(self.slack.click(self.id_of(person), self.message(seen.id), seen.elements[label]))

    async def react(self, person, seen, emoji):
        name = EMOJI[emoji[0]] + SKIN_TONES.get(emoji[1:], "")
        await self.finish(self.slack.methods.react(self.id_of(person), self.message(seen.id), name))

    def transcript(self):
        return [self._see(message) for message in self.workspace.messages if message.bot == BOT]

    def told(self, person):
        return [self._see(message).text for message in self.workspace.ephemerals if message.user == self.id_of(person)]

    def message(self, ts):
        return next(message for message in self.workspace.messages if message.ts == ts)

    async def finish(self, *envelopes):
        """Wait for the acknowledgements and any private reply. With no adapter, the events are left undelivered."""
        if self.adapter:
            for envelope in envelopes:
                await envelope.acked()
            await self.adapter.flush()

    def _see(self, message):
        users, elements = self.workspace.users, content.buttons(message.blocks)
        return SeenOnSlack(
            id=message.ts,
            speaker=message.username,
            avatar=message.icon,
            text=content.read(message.text, message.blocks, users),
            thread=message.thread,
            buttons=list(elements),
            pinged=[users[user]["name"] if user in users else user for user in message.pinged],
            elements=elements,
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
