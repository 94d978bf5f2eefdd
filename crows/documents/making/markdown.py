"""Markdown as a tree. HTML in it stays text."""

from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode


def parse(markdown: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(MarkdownIt("js-default").parse(markdown.removeprefix("\ufeff")))


def pictures_in(markdown: str) -> set[str]:
    """The paths of the pictures that it shows. One on the web is never fetched."""
    if "![" not in markdown:
        return set()
    sources = (str(node.attrs["src"]) for node in parse(markdown).walk() if node.type == "image")
    return {unquote(source) for source in sources if source and ":" not in source}
