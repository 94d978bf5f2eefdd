"""Markdown as rich text, for the Home tab, which takes no Markdown block."""

from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from adapters.slack.api import Json
from adapters.slack.blocks import literal

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}


def as_rich_text(markdown: str) -> list[Json]:
    """The elements of one section, with a line for each paragraph or list entry."""
    elements: list[Json] = []
    bullet = ""
    for token in _PARSER.parse(markdown):
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "• "
        elif token.content:
            line = _inline(token.children) if token.children else _styled(token.content.rstrip("\n"), {"code"})
            elements += [*literal("\n" * bool(elements) + bullet), *line]
            bullet = ""
    return elements


def _inline(tokens: Sequence[Token]) -> Iterator[Json]:
    styles: set[str] = set()
    url = ""
    for token in tokens:
        if token.tag in _STYLES:
            styles ^= {_STYLES[token.tag]}
        elif token.tag == "a":
            url = str(token.attrs.get("href", ""))
        else:
            text = "\n" if token.tag == "br" else token.content
            link = {"type": "link", "url": url} if url.startswith(("http://", "https://")) else {}
            yield from (one | link for one in _styled(text, styles | {"code"} if token.tag == "code" else styles))


def _styled(text: str, styles: set[str]) -> list[Json]:
    return [element | ({"style": dict.fromkeys(sorted(styles), True)} if styles else {}) for element in literal(text)]
