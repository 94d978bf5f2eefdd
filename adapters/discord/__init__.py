"""Discord, through discord.py. Each crow speaks through a webhook of its own."""

from adapters.discord.adapter import DiscordAdapter

__all__ = ["DiscordAdapter"]
