"""Slash commands, forms and buttons, as gestures with ephemeral replies."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from discord.app_commands import Choice

from adapters.discord import mentions
from adapters.discord.buttons import Meaning, meaning_of
from adapters.discord.channels import Channels, place_of
from adapters.discord.faults import attempt
from adapters.discord.files import File, read_files
from adapters.discord.forms import FORM, answer_in, list_form, question_form
from adapters.discord.markup import shorten
from adapters.discord.replies import messages_of
from adapters.discord.servers import Servers
from crows.port import Commanded, Core, CrowsError, Gesture, Handed, Pressed, TryLater, Undeliverable, Unreachable

log = logging.getLogger(__name__)

MAX_CHOICE = 100

NOT_SERVED = "This flock does not serve this server. Its owner can name the server in `discord.servers`."
NOT_STORED = "crows could not store that, so nothing was done. Try again; the cause is in the owner's log."


class Interactions:
    def __init__(self, core: Core, servers: Servers, channels: Channels) -> None:
        self._channels = channels
        self._core = core
        self._servers = servers

    async def command(self, interaction: discord.Interaction, text: str) -> None:
        async def gesture() -> Gesture:
            typed = await self._read(interaction, text)
            return Commanded(**await self._origin(interaction), text=typed.text, mentions=typed.mentions, picked=True)

        await self._submit(interaction, gesture)

    async def hand(self, interaction: discord.Interaction, text: str, files: Sequence[File]) -> None:
        async def gesture() -> Gesture:
            origin = await self._origin(interaction)
            try:
                # Commands work even where the bot cannot look, and there the list would get no board.
                await self._channels.home(origin["place"].channel)
            except Unreachable as error:
                raise CrowsError(f"The flock cannot work here. {error}") from None
            except TryLater:
                pass
            typed = await self._read(interaction, text)
            attached = () if origin["person"].guest else await read_files(files, self._core)
            return Handed(**origin, text=typed.text, files=attached)

        await self._submit(interaction, gesture)

    def suggest(self, interaction: discord.Interaction, word: str, typed: str) -> list[Choice[str]]:
        if interaction.channel_id is None or not self._servers.serves(interaction.guild_id):
            return []
        place = place_of(interaction.channel, interaction.channel_id, interaction.guild_id)
        offers = self._core.suggest(place.channel, word, typed)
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
            origin = await self._origin(interaction)
            if meaning.room:
                try:
                    origin["place"] = await self._channels.seen_by(interaction.user.id, meaning.room)
                except (TryLater, Undeliverable) as error:
                    raise CrowsError(f"Nothing was done. {error}") from None
            typed = await self._read(interaction, answer)
            return Pressed(**origin, action=meaning.action, text=typed.text, mentions=typed.mentions)

        await self._submit(interaction, gesture, meaning.room)

    async def _origin(self, interaction: discord.Interaction) -> dict[str, Any]:
        assert interaction.channel_id is not None
        return {
            "key": f"interaction.{interaction.id}",
            "place": place_of(interaction.channel, interaction.channel_id, interaction.guild_id),
            "person": await self._servers.person(interaction.user),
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
        # A press gets no "thinking" placeholder: there, the original response is the card itself.
        thinking = interaction.message is None
        # A stop still counts when its acknowledgement comes too late.
        in_time = await _acknowledge(interaction, thinking)
        try:
            reply = await self._core.submit(await gesture())
        except CrowsError as error:
            reply = str(error)
        except Exception:
            if in_time:
                await _respond(interaction.followup.send(NOT_STORED, ephemeral=True))
            raise
        if not in_time:
            return
        messages = messages_of(reply, room)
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
