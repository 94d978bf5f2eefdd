"""How a post names a list and its items: by their own words, which stay text in Markdown."""

from collections.abc import Sequence

from crows.domain.items.item import Item, TodoList
from crows.engine.outbox import link_to
from crows.wording import shorten

# Look-alikes, since no escape works inside a link's label on every platform.
_NOT_MARKUP = str.maketrans("*`[]\\", "∗'()∖")


def as_text(words: str, length: int = 80) -> str:
    line = shorten(words, length + 1)
    if len(line) > length:
        at_a_space = line[:length].rpartition(" ")[0].rstrip(",;:")
        line = f"{at_a_space}…" if len(at_a_space) > length * 2 // 3 else shorten(words, length)
    return line.translate(_NOT_MARKUP)


def link_words(words: str, post: int | None, length: int = 80) -> str:
    """People's words as a link to a post. An address among them must not seem to be where the link leads."""
    label = as_text(words, length)
    return f"{label} {link_to('↗', post)}" if post and "://" in label else link_to(label, post)


def name_item(item: Item, length: int = 80) -> str:
    return f"#{item.number} {as_text(item.title, length)}"


def mention_list(todo: TodoList, length: int = 60) -> str:
    """A list in a sentence, as a link to its board."""
    return link_words(todo.title or f"{todo.requester.name}'s list", todo.board, length)


def some_of(names: Sequence[str], most: int) -> list[str]:
    """At most so many names, and then a count of the rest."""
    return [*names[:most], *[f"and {len(names) - most:,} more"] * (len(names) > most)]
