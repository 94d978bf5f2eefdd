"""A canvas, which Slack hands over as HTML of its own kind, as the Markdown that a person would have written."""

import re
from collections.abc import Mapping

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from crows.port import CrowsError

MOST_TAGS = 50_000

_USER = re.compile(r">@([UW][A-Z0-9]+)<")
_EMBEDDED = re.compile(r"^.*?\b(?:File|Link) URL: *")
_NUMBERED, _CHECKLIST = "6", "7"  # a list's kind is only in the `data-section-style` of the div around it


def people_in(html: str) -> list[str]:
    return list(dict.fromkeys(_USER.findall(html)))


def as_markdown(html: str, names: Mapping[str, str]) -> str:
    """`names` are people's, by id."""
    if html.count("<") > MOST_TAGS:
        raise CrowsError("It is too long a canvas. Copy the part that matters into a message or a file.")
    page = BeautifulSoup(html.replace("\u200b", ""), "html.parser")
    for head in page.find_all("head"):
        head.decompose()
    for link in page.find_all("lnk"):
        link.name = "a"
    for mention in page.find_all("a", href=False):
        if (user := mention.get_text().removeprefix("@")) in names:
            mention.string = f"@{names[user]}"
    for embedded in page.find_all("p", class_=("embedded-file", "embedded-link")):
        embedded.string = _EMBEDDED.sub("", embedded.get_text())
    for entries in page.find_all(("ul", "ol")):
        _mark(entries)
    converter = _Converter(
        heading_style="ATX", escape_asterisks=False, escape_underscores=False, table_infer_header=True
    )
    try:
        return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page)).strip() + "\n"
    except RecursionError:
        raise CrowsError("It is a canvas that is nested too deeply.") from None


def _mark(entries: Tag) -> None:
    """Give each entry its bullet, number or box. A sub-list comes after its entry, and is moved into it."""
    section = entries.find_parent(attrs={"data-section-style": True})
    style = section["data-section-style"] if section else _NUMBERED if entries.name == "ol" else ""
    entry, number = None, 0
    for child in entries.find_all(("li", "ul", "ol"), recursive=False):
        if child.name == "li":
            value = str(child.get("value", ""))
            entry, number = child, int(value) if re.fullmatch(r"[0-9]{1,9}", value) else number + 1
            child["bullet"] = f"{number}. " if style == _NUMBERED else "- "
            box = child.find("input", type="checkbox", recursive=False)
            ticked = "checked" in child.get_attribute_list("class") or (box and box.has_attr("checked"))
            if style == _CHECKLIST or box or ticked:
                child["box"] = "[x] " if ticked else "[ ] "
        elif entry:
            entry.append(child)


class _Converter(MarkdownConverter):
    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        bullet, lines = str(el.get("bullet", "- ")), [line.rstrip() for line in text.splitlines() if line.strip()]
        if not lines:
            return ""
        return f"{bullet}{el.get('box', '')}" + f"\n{' ' * len(bullet)}".join(lines).lstrip() + "\n"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "" if "control" in parent_tags else "[picture]"  # an emoji's name follows its picture

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " + " ".join(text.split()).replace("|", "\\|") + " |"
