"""Discord as its people see it: simcord's server, with the real adapter and discord.py in front of it."""

import asyncio
import contextvars
import re
from collections import defaultdict
from dataclasses import dataclass, field

import discord
import simcord
from simcord.actors import _component_interaction
from simcord.results import ResponseMessage

from adapters.discord import DiscordAdapter
from tests.stages.stage import Seen, Stage
from tests.standins.discord import mend

PEOPLE = ("ada", "bo", "cy", "gus")
INVITE_PERMISSIONS = 309774634048
MAX_FORM = 4000
ORDINARY = (discord.MessageType.default.value, discord.MessageType.reply.value)


@dataclass
class SeenOnDiscord(Seen):
    custom_ids: dict[str, str] = field(default_factory=dict, repr=False)


class CoreApart:
    """The core, kept out of simcord's hands.

    simcord takes whatever the bot's handlers start for the bot's own work: it waits for it after each action, freezes
    its clock, and cancels it on detach. That must not happen to a job that a gesture starts.
    """

    def __init__(self, core):
        self._core = core
        self._context = contextvars.copy_context()

    def __getattr__(self, name):
        return getattr(self._core, name)

    async def submit(self, gesture):
        return await self._context.run(asyncio.ensure_future, self._core.submit(gesture))


class DiscordStage(Stage):
    platform = "discord"

    async def open(self):
        self.env = simcord.Env(discord.Client(intents=discord.Intents.none()))
        self.backend = self.env.backend
        self.adapter = None
        self._guests = set()
        self._pinged = defaultdict(list)
        self._acting = asyncio.Lock()  # simcord takes one action at a time
        self._patches = mend(self.backend, self._guests)
        self.backend.subscribers.append(self._note_pings)

        self.guild = self.env.create_guild("Home")
        self.channel = self.guild.create_text_channel("general")
        self.people = {name: self.guild.add_member(self.env.create_user(name)) for name in PEOPLE}
        self._guests.add(self.people["gus"].id)
        self.bot_role = next(role for role in self.backend.guilds[self.guild.id].roles.values() if role.managed)
        self.bot_role.permissions = INVITE_PERMISSIONS

    async def close(self):
        with self._patches:
            await self.detach()
        self.env._raise_errors_since(self.env._errors_acknowledged)

    @property
    def settings(self):
        return {"token": "simulated.bot.token", "pace_seconds": 0}

    def id_of(self, person):
        return str(self.people[person].id)

    async def attach(self, core):
        adapter = DiscordAdapter(CoreApart(core))
        bot = adapter.bot

        async def log_in_to_the_simulator(token):
            del bot.login  # simcord calls the real one, and then plays the gateway's part
            self.env.bot = bot
            await self.env.start()

        bot.login = log_in_to_the_simulator
        bot.connect = asyncio.Event().wait
        await adapter.connect()
        self.adapter = adapter
        return adapter

    async def detach(self):
        adapter, self.adapter = self.adapter, None
        if adapter is not None:
            await self.env.shutdown()
            await adapter.close()

    async def command(self, person, text):
        word, _, rest = self._with_mentions(text).strip().partition(" ")
        if not rest:
            options = {}
        elif word in ("stop", "resume") and rest == "all":
            options = {"all": True}
        else:
            options = {{"cancel": "item", "retry": "item", "nest": "change", "add": "text"}[word]: rest}
        async with self._acting:
            await self.people[person].slash(self.channel, f"crows {word}", **options)

    async def give(self, person, text):
        actor = self.people[person]
        async with self._acting:
            if "\n" in text and len(text) <= MAX_FORM:
                await actor.submit_modal(await actor.slash(self.channel, "crows add"), {"text": text})
            else:
                await actor.slash(self.channel, "crows add", text=text)

    async def say(self, person, text, thread=None):
        actor = self.people[person]
        async with self._acting:
            if thread is not None and int(thread) not in self.backend.channels:
                self.backend.create_thread(self.channel.id, "a thread", actor.id, message_id=int(thread))
            room = self.channel if thread is None else self.thread(thread)
            return str((await actor.send(room, self._with_mentions(text))).id)

    async def press(self, person, seen, label):
        data = {"custom_id": seen.custom_ids[label], "component_type": discord.ComponentType.button.value}
        async with self._acting:
            # `click` refuses a button that an edit has removed.
            await _component_interaction(self.people[person], self.stored(seen.id), data)

    async def react(self, person, seen, emoji):
        async with self._acting:
            await self.people[person].react(self.handle(seen.id), emoji)

    def transcript(self):
        public = (m for m in self._flock_messages() if not m.is_ephemeral and not self._dm_partner(m))
        return [self._seen(message) for message in public]

    def told(self, person):
        user = self.people[person].id
        return [
            self._text(message)
            for message in self._flock_messages()
            if (message.visible_to(user) if message.is_ephemeral else self._dm_partner(message) == user)
        ]

    def thread(self, id):
        return next(thread for thread in self.channel.threads if thread.id == int(id))

    def stored(self, id):
        """The simulator's own record of a message."""
        return next(messages[int(id)] for messages in self.backend.messages.values() if int(id) in messages)

    def handle(self, id):
        """A message in the form that simcord's actors take."""
        return ResponseMessage(self.env, self.stored(id))

    def _with_mentions(self, text):
        ids = {name: actor.id for name, actor in self.people.items()} | {"crows": self.backend.bot_user.id}
        return re.sub(rf"(?<!\w)@({'|'.join(ids)})\b", lambda match: f"<@{ids[match[1]]}>", text)

    def _flock_messages(self):
        bot = self.backend.bot_user.id
        foreign = {id for id, webhook in self.backend.webhooks.items() if webhook.creator_id != bot}
        ours = (
            message
            for messages in self.backend.messages.values()
            for message in messages.values()
            if message.author_id == bot or (message.webhook_id and message.webhook_id not in foreign)
        )
        return sorted((m for m in ours if m.is_ephemeral or m.type in ORDINARY), key=lambda message: message.id)

    def _dm_partner(self, message):
        return next((user for user, dm in self.backend.dm_channels.items() if dm == message.channel_id), None)

    def _seen(self, message):
        buttons = [button for row in message.components for button in row["components"] if not button.get("disabled")]
        return SeenOnDiscord(
            id=str(message.id),
            speaker=message.author_name or self.backend.users[message.author_id].name,
            avatar=self._avatar(message),
            text=self._text(message),
            thread=str(message.channel_id) if self.backend.channels[message.channel_id].is_thread else None,
            buttons=[button["label"] for button in buttons],
            pinged=list(self._pinged[message.id]),
            custom_ids={button["label"]: button["custom_id"] for button in buttons},
        )

    def _avatar(self, message):
        """simcord discards uploaded pictures, so this is a digest of the last upload under the webhook's name."""
        name = self.backend.users[message.author_id].name
        for request in reversed(self.env.http_requests):
            if "webhooks" in request.path and (request.json or {}).get("name") == name:
                return f"{hash(request.json['avatar']):x}" if request.json.get("avatar") else ""
        return ""

    def _text(self, message):
        parts = [message.content]
        for embed in message.embeds:
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{field['name']}\n{field['value']}" for field in embed.get("fields", ())]
        return "\n".join(self._readable(part) for part in parts if part)

    def _readable(self, markdown):
        def undo(match):
            code, escaped, user = match.groups()
            return code or escaped or f"@{self._name(user)}"

        return re.sub(r"(?s)(```.*?```|`[^`]+`)|\\([^0-9A-Za-z\s])|<@(\d+)>", undo, markdown).replace("\u200b", "")

    def _name(self, id):
        return next((name for name, actor in self.people.items() if actor.id == int(id)), id)

    def _note_pings(self, event, payload):
        """Apply Discord's rule to the request behind a write. With no `allowed_mentions`, everything pings."""
        if event not in ("MESSAGE_CREATE", "MESSAGE_UPDATE") or not payload.get("author", {}).get("bot"):
            return
        body = self.env.http_requests[-1].json if self.env.http_requests else None
        if not isinstance(body, dict):
            return
        content, allowed = body.get("content") or "", body.get("allowed_mentions")
        parse = ["everyone", "roles", "users"] if allowed is None else allowed.get("parse", [])
        users = {str(user) for user in (allowed or {}).get("users", [])}
        names = [self._name(id) for id in re.findall(r"<@!?(\d+)>", content) if "users" in parse or id in users]
        if ("everyone" in parse and re.search("@everyone|@here", content)) or ("roles" in parse and "<@&" in content):
            names.append("everyone")
        pinged = self._pinged[int(payload["id"])]
        pinged += [name for name in dict.fromkeys(names) if name not in pinged]
