"""Links to canvases in what a person wrote, which count as attached files."""

import re
from collections.abc import Mapping

from adapters.slack.api import Json

_LINK = r"https://[\w.-]+\.slack\.com/docs/[TE][A-Z0-9]+/(?P<id>F[A-Z0-9]+)/?(?:[?#][\w%&=:;.+#-]*\w)?"
_ALONE_OR_NOT = re.compile(rf"(?P<start>^[ \t]*)?{_LINK}(?P<end>[ \t]*$)?", re.M)
_MOST = 10


def linked_in(text: str, user: str) -> list[Json]:
    """Each as a file that is still to be looked up. `user` wrote the text."""
    linked = dict.fromkeys(re.findall(_LINK, text))
    return [{"id": file, "name": f"canvas-{file}.md", "linked_by": user} for file in linked][:_MOST]


def may_follow(link: Json, about: Json, channel: str) -> bool:
    """The app can open the canvases of every channel that it is in, and must not carry one out of a private one."""
    shares = [shared for kind in (about.get("shares") or {}).values() for shared in kind]
    shares += [shared for kind in ("channels", "groups", "ims") for shared in about.get(kind) or ()]
    return channel in shares or bool(about.get("is_public")) or about.get("user") == link["linked_by"]


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Put each file's name, by id, where its link was. A link on a line of its own is no task, so it goes."""

    def replace(link: re.Match[str]) -> str:
        if link["id"] not in names:
            return link[0]
        return "" if None not in (link["start"], link["end"]) else f"{link['start'] or ''}{names[link['id']]}"

    for file, name in names.items():  # a pasted link may come labelled with its canvas's title, which adds nothing
        label = re.escape(name.removesuffix(".md"))
        text = re.sub(rf"(?<!\w){label} \((https://[^\s()]+/{re.escape(file)}\b[^\s()]*)\)", r"\1", text)
    return _ALONE_OR_NOT.sub(replace, text).strip() if _ALONE_OR_NOT.search(text) else text
