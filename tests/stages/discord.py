"""Discord as its people see it: the stand-in server, with the real adapter and discord.py in front of it."""

import asyncio
import re
import sys
from contextlib import suppress

import discord
import simcord
from simcord.actors import _component_interaction
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.results import ResponseMessage

from adapters.discord import DiscordAdapter, commands, permissions
from crows.port import TryLater, Undeliverable
from tests.stages.discord_reading import Reader
from tests.stages.stage import PlatformStage
from tests.standins.discord import DiscordServer
from tests.standins.discord.server import Fault

PEOPLE = ("ada", "bo", "cy", "gus")
MAX_FORM = 4000
MAX_MESSAGE = 2000
PATIENCE = 20


class Actors(simcord.Env):
    """simcord's people and builders alone. It never holds the bot, which is at the far end of a socket."""

    def __init__(self, settle):
        super().__init__(discord.Client(intents=discord.Intents.none()))
        self._settle = settle

    def _begin_operation(self, label):
        pass  # people may act at the same time

    async def _settle_internal(self, **_):
        await self._settle()


class DiscordStage(PlatformStage):
    """The bot holds every permission of the longer invite link."""

    platform = "discord"

    async def open(self):
        self.adapter = None
        self.errors = []  # what the adapter's handlers raised
        self.env = Actors(self.settle)
        self.backend = self.env.backend
        self.server = DiscordServer(self.backend)
        await self.server.start()

        self.guild = self.env.create_guild("Home")
        self.channel = self.guild.create_text_channel("general")
        self.people = {name: self.guild.add_member(self.env.create_user(name)) for name in PEOPLE}
        self.server.guests.add(self.people["gus"].id)
        self.server.rules.application["owner"] = serializers.user_payload(self.backend.users[self.people["ada"].id])
        self.bot_role = next(role for role in self.backend.guilds[self.guild.id].roles.values() if role.managed)
        self.bot_role.permissions = permissions.bits(permissions.REQUIRED + permissions.OPTIONAL)
        self._apps = {}
        self._reader = Reader(self.backend)

    async def close(self):
        try:
            await self.detach()
        finally:
            await self.server.close()
        assert not self.server.errors and not self.errors, self.server.errors + self.errors

    @property
    def settings(self):
        return {"token": self.server.token, "pace_seconds": 0}

    def id_of(self, person):
        return str(self.people[person].id)

    async def attach(self, core):
        adapter = DiscordAdapter(core)
        bot = adapter.bot

        async def note_error(*_):
            if not isinstance(error := sys.exception(), TryLater | Undeliverable):
                self.errors.append(error)

        bot.on_error = bot.tree.on_error = note_error
        bot._connection.guild_ready_timeout = 0
        bot.before_identify_hook = lambda *_, **__: asyncio.sleep(0)  # discord.py waits 5 s before a second session
        await adapter.connect()
        self.adapter = adapter
        await self.settle()
        return adapter

    async def detach(self):
        adapter, self.adapter = self.adapter, None
        if adapter is not None:
            await adapter.close()

    async def settle(self):
        """Wait until the adapter has handled every event so far."""
        gateway, adapter = self.server.gateway, self.adapter
        last = gateway.sequence

        def listening():
            return adapter is not None and self.adapter is adapter and gateway.connected

        async with asyncio.timeout(PATIENCE):
            while listening() and (adapter.bot.ws.sequence or 0) < last:
                await asyncio.sleep(0)
            while listening() and adapter.bot._connection._ready_task is not None:
                await asyncio.sleep(0)
            names = ("discord.py: ", "CommandTree-invoker", "discord background")
            while handlers := [task for task in asyncio.all_tasks() if task.get_name().startswith(names)]:
                await asyncio.wait(handlers)

    async def command(self, person, text):
        word, _, rest = self._with_mentions(text).strip().partition(" ")
        offered = self.adapter.bot.tree.get_command("crows").get_command(word)
        if offered is None or (rest and not offered.parameters):
            word, options = "more", {"command": f"{word} {rest}"}
        elif rest:
            option = offered.parameters[0]
            switch = option.type is discord.AppCommandOptionType.boolean
            options = {option.display_name: rest == option.display_name if switch else rest}
        else:
            options = {}
        await self.people[person].slash(self.channel, f"crows {word}", **options)

    async def give(self, person, text):
        if "\n" in text and len(text) <= MAX_FORM:
            await self.give_by_form(person, text)
        else:
            await self.people[person].slash(self.channel, "crows add", text=text)

    async def give_by_form(self, person, text):
        actor = self.people[person]
        await actor.submit_modal(await actor.slash(self.channel, "crows add"), {"text": text})

    async def give_by_shortcut(self, person, text):
        message = await self.say(person, text)
        await self.people[person].context_menu(self.channel, commands.MENU, self.handle(message))

    async def give_file(self, person, name, data, words="@crows"):
        await self.attach_files(person, words, {name: data})

    async def give_cells(self, person, rows):
        await self.say(person, "@crows\n" + "\n".join("\t".join(row) for row in rows))

    async def say(self, person, text, thread=None):
        return await self._write(person, self._room(thread, self.people[person].id), text)

    async def attach_files(self, person, words, files, thread=None):
        return await self._write(person, self._room(thread, self.people[person].id), words, files.items())

    async def post_as_app(self, app, text, thread=None):
        if app not in self._apps:
            self._apps[app] = self.guild.add_member(self.env.create_user(app, bot=True)).id
        room = self._room(thread, self._apps[app])
        message = self.backend.create_message(room, self._apps[app], embeds=[{"type": "rich", "description": text}])
        await self.settle()
        return str(message.id)

    def _room(self, thread, author):
        """The channel, or the thread under a message, which is made or reopened if need be."""
        if thread is not None and int(thread) not in self.backend.channels:
            self.backend.create_thread(self.channel.id, "a thread", author, message_id=int(thread))
        if thread is not None and self.backend.channels[int(thread)].thread_metadata.archived:
            self.server.rules.archive(thread, archived=False)
        return int(thread or self.channel.id)

    async def say_directly(self, person, text):
        return await self._write(person, self.backend.get_dm_channel(self.people[person].id).id, text)

    async def _write(self, person, room, text, files=()):
        text = self._with_mentions(text)
        if len(text) > MAX_MESSAGE:
            text, files = "", [("message.txt", text.encode()), *files]
        files = self.backend.store_attachments(room, list(files))
        message = self.backend.create_message(room, self.people[person].id, text, attachments=files)
        await self.settle()
        return str(message.id)

    async def press(self, person, seen, label):
        await self.press_beside(person, seen, "", label)

    async def press_beside(self, person, seen, words, label, answer=None):
        found = [one for one in seen.controls if one.label == label and (words or "") in one.beside]
        assert found, f"no {label!r} beside {words!r} among {[(one.label, one.beside) for one in seen.controls]}"
        shown = await self._use(person, seen, found[0])
        if answer is not None:
            await self.fill_in(person, shown, answer)
        return shown

    async def fill_in(self, person, shown, answer):
        """Submit the one-field form that a press opened."""
        assert shown.modal, "the press opened no form"
        [label] = shown.modal["components"]
        field = label["component"]
        picks = field["type"] == discord.ComponentType.user_select.value
        value = [self.people[answer.removeprefix("@")]] if picks else answer
        await self._actor(person, shown._interaction.channel_id).submit_modal(shown, {field["custom_id"]: value})

    async def pick(self, person, seen, words):
        found = [option for option in seen.options if words in option.label]
        assert found, f"no {words!r} among {[option.label for option in seen.options]}"
        await self._use(person, seen, found[0])

    async def _use(self, person, seen, control):
        message = self.stored(seen.id)
        assert message.visible_to(self.people[person].id), f"{person} cannot see that message"
        # `click` refuses a button that an edit has removed.
        return await _component_interaction(self._actor(person, message.channel_id), message, control.data)

    def _actor(self, person, room):
        return self.people[person].user if room in self.backend.dm_channels.values() else self.people[person]

    def private(self, person):
        return self._reader.private(self.people[person].id)[-1]

    async def edit(self, person, message, text):
        stored = self.stored(message)
        assert stored.author_id == self.people[person].id
        self.backend.edit_message(stored.channel_id, stored.id, {"content": self._with_mentions(text)})
        await self.settle()

    async def delete(self, person, message):
        self.backend.delete_message(self.stored(message).channel_id, int(message))
        await self.settle()

    async def react(self, person, seen, emoji):
        self.backend.add_reaction(self.stored(seen.id).channel_id, int(seen.id), emoji, self.people[person].id)
        await self.settle()

    def transcript(self):
        return self._reader.transcript(self.channel.id)

    def received(self):
        return self._reader.received()

    def uploads(self):
        return {file.name: file.data for file in self.received()}

    def forbid_uploads(self):
        for role in self.backend.get_guild(self.guild.id).roles.values():
            left = role.permissions & ~discord.Permissions(attach_files=True).value
            self.backend.edit_role(self.guild.id, role.id, {"permissions": left})  # of which the bot is told

    def direct_transcript(self, person):
        return self._reader.transcript(self.backend.get_dm_channel(self.people[person].id).id)

    def channel_transcript(self, name):
        found = [channel.id for channel in self.backend.channels.values() if channel.name == name]
        return self._reader.transcript(found[0]) if found else None

    def told(self, person):
        return self._reader.told(self.people[person].id)

    async def signs(self):
        def shown():
            return any(request.path.endswith("/typing") for request in self.backend.http_requests)

        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                while not shown() and any(task.get_name() == "discord typing" for task in asyncio.all_tasks()):
                    await asyncio.sleep(0)
        return shown()

    def fail_next_post(self, status, accepted=False, retry_after=None):
        """A status of None drops the connection instead."""
        self.server.faults.append(Fault(status, accepted, retry_after))

    async def drop_socket(self, meanwhile):
        gateway = self.server.gateway
        gateway.admitting.clear()
        try:
            await gateway.cut()
            await meanwhile()
        finally:
            gateway.admitting.set()
        async with asyncio.timeout(PATIENCE):
            while not gateway.connected:
                await asyncio.sleep(0)
        await self.settle()

    async def deny(self, *flags):
        """Take these permissions from the bot in the channel, and give back any others."""
        denied = discord.Permissions(**dict.fromkeys(flags, True)).value
        self.backend.set_overwrite(
            self.channel.id, Overwrite(self.backend.bot_user.id, OverwriteType.MEMBER, 0, denied)
        )
        await self.settle()

    async def time_out(self, until):
        """As a moderator does to the bot. None lifts it."""
        self.backend.get_member(self.guild.id, self.backend.bot_user.id).timed_out_until = until
        self.backend.announce_member_update(self.guild.id, self.backend.bot_user.id)
        await self.settle()

    async def close_channel(self):
        await self.deny("view_channel")

    async def reopen_channel(self):
        await self.deny()

    async def delete_thread(self, seen):
        self.backend.delete_message(self.stored(seen.id).channel_id, int(seen.id))
        if int(seen.id) in self.backend.channels:
            self.backend.delete_channel(int(seen.id))
        await self.settle()

    def secrets(self):
        return sorted(self.server.secrets)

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
