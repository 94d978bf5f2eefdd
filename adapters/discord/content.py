"""All that a person can read in a message, as text. Mentions are still in Discord's own form."""

import re
from collections.abc import Iterable, Iterator

import discord

from adapters.discord.markup import ZERO_WIDTH

Part = discord.Message | discord.MessageSnapshot

_ITEM = re.compile(r"(?:[-*•]|\d+\.) ")


def _lines(parts: Iterable[str | None]) -> str:
    return "\n".join(part for part in parts if part and part.strip())


def _linked(label: str | None, url: str | None) -> str | None:
    return f"[{label}]({url})" if label and url else label


def _flatten(components: Iterable[discord.Component]) -> Iterator[discord.Component]:
    for component in components:
        yield component
        yield from _flatten(getattr(component, "children", ()))
        if isinstance(component, discord.SectionComponent):
            yield component.accessory


def components_of(part: Part) -> Iterator[discord.Component]:
    return _flatten(part.components)


def embeds_of(part: Part, *, previews: bool) -> list[discord.Embed]:
    """`previews` takes in those that Discord drew for a link in the message."""

    def is_preview(embed: discord.Embed) -> bool:
        return embed.type not in (None, "rich") or bool(embed.url and embed.url in part.content)

    return [embed for embed in part.embeds if previews or not is_preview(embed)]


def _field(name: str, value: str) -> str:
    """A value that is a list keeps its own lines, or its first item would be lost in the name's."""
    if not name.strip(" " + ZERO_WIDTH):  # Discord wants a name, so this is how apps leave it out
        return value
    return f"{name}:\n{value}" if "\n" in value or _ITEM.match(value) else f"{name}: {value}"


def _embed(embed: discord.Embed, small_print: bool) -> str:
    fields = (_field(field.name or "", field.value or "") for field in embed.fields)
    body = _lines([_linked(embed.title, embed.url), embed.description, *fields])
    return _lines([embed.author.name, body, embed.footer.text]) if small_print or not body else body


def _component(component: discord.Component) -> str | None:
    if isinstance(component, discord.TextDisplay):
        return component.content
    if isinstance(component, discord.Button) and component.url:
        return _linked(component.label, component.url)
    return None


def _poll(poll: discord.Poll) -> str:
    return _lines([f"Poll: {poll.question}", *(f"- {one.text} (votes: {one.vote_count})" for one in poll.answers)])


def _text(part: Part, previews: bool, small_print: bool = True) -> str:
    embeds = (_embed(embed, small_print) for embed in embeds_of(part, previews=previews))
    return _lines([part.content, *embeds, *map(_component, components_of(part))])


def own_text(message: discord.Message, *, previews: bool = False, small_print: bool = True) -> str:
    """`small_print` takes in an embed's author and footer, which are no part of a list."""
    return _lines([_text(message, previews, small_print), _poll(message.poll) if message.poll else None])


def forwarded_text(message: discord.Message, *, previews: bool = False) -> str:
    return "\n\n".join(filter(None, (_text(snapshot, previews) for snapshot in message.message_snapshots)))


def whole_text(message: discord.Message) -> str:
    forwarded = forwarded_text(message, previews=True)
    stickers = (f"(sticker: {sticker.name})" for sticker in message.stickers)
    return _lines([own_text(message, previews=True), *stickers, forwarded and f"Forwarded:\n{forwarded}"])
