"""Discord, through discord.py. Each crow speaks through a webhook of its own.

`adapter` is the port, and `bot` wires the rest to discord.py's events.

- In: `listener` orders messages and reactions, with `history`, `gaps` and `brakes` for what was missed. `messages` and
  `interactions` make the gestures. `reading` reads back for a crow.
- Out: `posts` sends, edits and finds, through `webhooks`. `render` and `layout` draw, and `replies` is what is private.
- Without the loop: `setup` and `doctor`.
"""

from adapters.discord.adapter import DiscordAdapter

__all__ = ["DiscordAdapter"]
