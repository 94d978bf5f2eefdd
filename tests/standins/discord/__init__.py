"""Discord on loopback: simcord's records and rules, behind real HTTP and a real gateway socket."""

from tests.standins.discord.server import DiscordServer

__all__ = ["DiscordServer"]
