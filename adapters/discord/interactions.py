"""Slash commands, forms and buttons, as gestures with ephemeral replies."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from discord.app_commands import Choice

from adapters.discord import mentions
from adapters.discord.buttons import action_of
from adapters.discord.channels import Channels, place_of
from adapters.discord.dialect import adapt
from adapters.discord.faults import attempt
from adapters.discord.files import File, read_files
from adapters.discord.markup import shorten, split
from adapters.discord.servers import Servers
from crows.port import Commanded, Core, CrowsError, Gesture, Handed, Pressed, TryLater, Undeliverable, Unreachable

log = logging.getLogger(__name__)

FORM = "crows:list"
MAX_FORM = 4000
MAX_FORM_FILES = 10
MAX_CHOICE = 100

NOT_SERVED = "This flock does not serve this server. Its owner can name the server in `discord.servers`."
NOT_STORED = "crows could not store that, so nothing was done. Try again; the cause is in the owner's log."


def _form() -> discord.ui.Modal:
    form = discord.ui.Modal(title="Hand the flock a list", custom_id=FORM)
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph,
        placeholder="One item a line",
        max_length=MAX_FORM,
        required=False,
    )
    form.add_item(discord.ui.Label(text="Your to-do list", component=box))
    upload: discord.ui.FileUpload[discord.ui.Modal] = discord.ui.FileUpload(
        custom_id="file", required=False, max_values=MAX_FORM_FILES
    )
    form.add_item(
        discord.ui.Label(text="Files", description="A list, or documents and pictures for it", component=upload)
    )
    form.stop()  # it is answered by its id, so that a form left open across a restart still works
    return form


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
            await _respond(interaction.response.send_modal(_form()))

    async def route(self, interaction: discord.Interaction) -> None:
        """Take a button or a form. Commands come by way of the command tree."""
        data: Any = interaction.data
        if interaction.type is discord.InteractionType.modal_submit and data["custom_id"] == FORM:
            uploads = data.get("resolved", {}).get("attachments", {}).values()
            files = [File.of(discord.Attachment(data=file, state=interaction._state)) for file in uploads]
            await self.hand(interaction, data["components"][0]["component"].get("value") or "", files)
        elif interaction.type is discord.InteractionType.component and (action := action_of(data["custom_id"])):

            async def gesture() -> Gesture:
                return Pressed(**await self._origin(interaction), action=action)

            await self._submit(interaction, gesture)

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

    async def _submit(self, interaction: discord.Interaction, gesture: Callable[[], Awaitable[Gesture]]) -> None:
        """Discord allows 3 seconds, so the gesture, which may need look-ups, is built after the acknowledgement."""
        if not await self._admit(interaction):
            return
        # A press gets no "thinking" placeholder: there, the original response is the card itself.
        thinking = interaction.type is not discord.InteractionType.component
        # A stop still counts when its acknowledgement comes too late.
        in_time = await _respond(interaction.response.defer(ephemeral=True, thinking=thinking))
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
        pieces = split(adapt(reply or ""))
        for piece in pieces:
            await _respond(interaction.followup.send(piece, ephemeral=True, suppress_embeds=True))
        if thinking and not pieces:
            await _respond(interaction.delete_original_response())


async def _respond(response: Awaitable[object]) -> bool:
    try:
        async with attempt():
            await response
    except (TryLater, Undeliverable) as error:
        log.warning("Discord: could not answer a command or a button. %s", error)
        return False
    return True
