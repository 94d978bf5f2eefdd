"""A private reply, as the messages that it takes. The core splits posts, but not these."""

from typing import Any

from adapters.discord.dialect import adapt
from adapters.discord.layout import draw
from adapters.discord.markup import split
from adapters.discord.render import Block, Layout, block_of
from crows.port import Reply


def messages_of(reply: str | None, room: int | None = None) -> list[dict[str, Any]]:
    """The arguments of each send. `room` is where the buttons count, if the reply is shown elsewhere."""
    if not isinstance(reply, Reply) or not any(part.buttons for part in reply.parts):
        return [{"content": piece, "suppress_embeds": True} for piece in split(adapt(reply or ""))]
    pages: list[list[Block]] = [[]]
    for whole in map(block_of, reply.parts):
        *ahead, last = split(whole.text) or [""]
        for block in (*map(Block, ahead), Block(last, whole.buttons)):
            if pages[-1] and not Layout([*pages[-1], block]).fits:
                pages.append([])
            pages[-1].append(block)
    return [{"view": draw(Layout(page), room=room)} for page in pages]
