"""Slash commands, forms and buttons, as gestures with ephemeral replies."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from discord.app_commands import Choice

from adapters.discord import mentions
from adapters.discord.background import Background
from adapters.discord.buttons import Meaning, meaning_of
from adapters.discord.channels import Channels, place_of
from adapters.discord.faults import attempt
from adapters.discord.files import File, read_files
from adapters.discord.forms import FORM, answer_in, list_form, question_form
from adapters.discord.markup import shorten
from adapters.discord.posts import Posts
from adapters.discord.replies import Replies, messages_of, without_buttons_beside
from adapters.discord.servers import Servers
from crows.port import (
    Commanded,
    Core,
    CrowsError,
    Gesture,
    Handed,
    Place,
    Pressed,
    Reply,
    TryLater,
    Undeliverable,
    Unreachable,
)

log = logging.getLogger(__name__)

MAX_CHOICE = 100
LOOK_SECONDS = 5

NOT_SERVED = "This flock does not serve this server. Its owner can name the server in `discord.servers`."
NOT_STORED = "crows could not store that, so nothing was done. Try again; the cause is in the owner's log."


class Interactions:
    def __init__(
        self,
        core: Core,
        servers: Servers,
        channels: Channels,
        posts: Posts,
        replies: Replies,
        background: Background,
    ) -> None:
        self._channels = channels
        self._core = core
        self._servers = servers
        self._posts = posts
        self._replies = replies
        self._background = background

    async def command(self, interaction: discord.Interaction, text: str) -> None:
        async def gesture() -> Gesture:
            typed = await self._read(interaction, text)
            return Commanded(**await self._origin(interaction), text=typed.text, mentions=typed.mentions, picked=True)

        await self._submit(interaction, gesture)

    async def hand(self, interaction: discord.Interaction, text: str, files: Sequence[File]) -> None:
        async def gesture() -> Gesture:
            origin = await self._origin(interaction)
            try:
                # Commands work even where the bot cannot look, and there it would hear no reply and no stop.
                async with attempt(LOOK_SECONDS):
                    await self._channels.home(origin["place"].channel)
            except Unreachable as error:
                raise CrowsError(f"The flock cannot work here. {error}") from None
            except (TryLater, Undeliverable):
                pass
            typed = await self._read(interaction, text)
            attached = () if origin["person"].guest else await read_files(files, self._core)
            return Handed(**origin, text=typed.text, files=attached)

        await self._submit(interaction, gesture)

    def suggest(self, interaction: discord.Interaction, word: str, typed: str) -> list[Choice[str]]:
        if interaction.channel_id is None or not self._servers.serves(interaction.guild_id):
            return []
        offers = self._core.suggest(_place(interaction).channel, word, typed)
        return [Choice(name=shorten(label, MAX_CHOICE), value=value) for label, value in offers]

    async def show_form(self, interaction: discord.Interaction) -> None:
        if await self._admit(interaction):
            await _respond(interaction.response.send_modal(list_form()))

    async def route(self, interaction: discord.Interaction) -> None:
        """Take a button, a menu or a form. Commands come by way of the command tree."""
        data: Any = interaction.data
        submitted = interaction.type is discord.InteractionType.modal_submit
        if not submitted and interaction.type is not discord.InteractionType.component:
            return
        if data["custom_id"] == FORM:
            uploads = data.get("resolved", {}).get("attachments", {}).values()
            files = [File.of(discord.Attachment(data=file, state=interaction._state)) for file in uploads]
            await self.hand(interaction, answer_in(data), files)
        elif meaning := meaning_of(data["custom_id"], data.get("values", ())):
            if submitted or not meaning.asks:
                await self._press(interaction, meaning, answer_in(data) if submitted else "")
            elif await self._admit(interaction):
                form = question_form(meaning, data["custom_id"], interaction.message)
                await _respond(interaction.response.send_modal(form))

    async def _press(self, interaction: discord.Interaction, meaning: Meaning, answer: str) -> None:
        async def gesture() -> Gesture:
            try:
                place = await self._channels.seen_by(interaction.user.id, meaning.room) if meaning.room else None
            except (TryLater, Undeliverable) as error:
                raise CrowsError(f"Nothing was done. {error}") from None
            origin, typed = await self._origin(interaction, place), await self._read(interaction, answer)
            message = str(interaction.message.id) if interaction.message else ""
            return Pressed(**origin, action=meaning.action, text=typed.text, mentions=typed.mentions, message=message)

        await self._submit(interaction, gesture, meaning.room)

    async def _origin(self, interaction: discord.Interaction, place: Place | None = None) -> dict[str, Any]:
        place = place or _place(interaction)
        return {
            "key": f"interaction.{interaction.id}",
            "place": place,
            "person": await self._servers.person(interaction.user),
            "barred": self._posts.barred(place),
            "at": interaction.created_at.timestamp(),
        }

    async def _read(self, interaction: discord.Interaction, text: str) -> mentions.Typed:
        return await mentions.read(text, interaction.client.user, interaction.guild, self._servers)

    async def _admit(self, interaction: discord.Interaction) -> bool:
        served = self._servers.serves(interaction.guild_id)
        if not served:
            await _respond(interaction.response.send_message(NOT_SERVED, ephemeral=True))
        return served

    async def _submit(
        self, interaction: discord.Interaction, gesture: Callable[[], Awaitable[Gesture]], room: int | None = None
    ) -> None:
        """Discord allows 3 seconds, so the gesture, which may need look-ups, is built after the acknowledgement."""
        if not await self._admit(interaction):
            return
        nest = _place(interaction).channel
        # A press gets no "thinking" placeholder: there, the original response is the card itself.
        thinking = interaction.message is None
        with self._replies.answering(nest, interaction):
            # A stop still counts when its acknowledgement hangs, or comes too late.
            in_time = await self._background.start(_acknowledge(interaction, thinking))
            is_spent = False
            try:
                made = await gesture()
                reply = await self._core.submit(made)
                is_spent = isinstance(made, Pressed) and not isinstance(reply, Reply)  # a `Reply` only shows more
            except CrowsError as error:
                reply = str(error)
            except Exception:
                if await in_time:
                    await _respond(interaction.followup.send(NOT_STORED, ephemeral=True))
                raise
            if await in_time:
                await _show(interaction, messages_of(reply, room), thinking)
                if is_spent:
                    await self._remove_buttons(interaction)

    async def _remove_buttons(self, interaction: discord.Interaction) -> None:
        """From a private reply. The core redraws its own posts, and knows nothing of these."""
        data: Any = interaction.data
        if (message := interaction.message) is None:
            return
        by_dm = interaction.guild_id is None and not self._core.is_delivered(str(message.channel.id), str(message.id))
        if (message.flags.ephemeral or by_dm) and (view := without_buttons_beside(message, data["custom_id"])):
            await _respond(interaction.edit_original_response(view=view))


def _place(interaction: discord.Interaction) -> Place:
    assert interaction.channel_id is not None
    return place_of(interaction.channel, interaction.channel_id, interaction.guild_id)


async def _show(interaction: discord.Interaction, messages: list[dict[str, Any]], thinking: bool) -> None:
    if thinking and not messages:
        await _respond(interaction.delete_original_response())
    elif thinking and "view" in messages[0]:  # only an edit can turn the placeholder into a layout
        await _respond(interaction.edit_original_response(**messages.pop(0)))
    for message in messages:
        await _respond(interaction.followup.send(**message, ephemeral=True))


async def _acknowledge(interaction: discord.Interaction, thinking: bool) -> bool:
    # A menu goes on showing what was picked, which cannot be picked again, until its message is updated.
    picked = "values" in (interaction.data or {})
    if picked and await _respond(interaction.response.edit_message()):
        return True
    return await _respond(interaction.response.defer(ephemeral=True, thinking=thinking))


async def _respond(response: Awaitable[object]) -> bool:
    try:
        async with attempt():
            await response
    except (TryLater, Undeliverable) as error:
        log.warning("Discord: could not answer a command or a button. %s", error)
        return False
    return True
