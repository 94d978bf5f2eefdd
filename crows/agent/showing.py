"""Attached files in a prompt: whole where there is room, and otherwise their opening and the way to the rest."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from crows.agent.context import JobContext
from crows.agent.prompt_size import FITS_ANY, room_in_chars
from crows.agent.tools.attachments import Attached
from crows.agent.tools.paging import without_page_number
from crows.agent.turn import TurnResult
from crows.models.client import Client
from crows.models.messages import File, Part, Text

OPENING = 1500
_WHOLE_TABLE = 6000
_FOR_PICTURE = 5000
_MOST_PICTURES = 20


@dataclass(frozen=True)
class Shown:
    file: Attached
    text: str
    note: str

    def holds(self, page: str) -> bool:
        """Whether a page that `read_file` gave is in this text already."""
        return bool(text := without_page_number(page).strip()) and text in self.text


@dataclass
class Showing:
    files: list[Shown] = field(default_factory=list)
    pictures: list[Part] = field(default_factory=list)
    blind: bool = False
    """The model is known to see no pictures."""

    def unseen(self, result: TurnResult[Any]) -> list[int]:
        """The files whose pictures the model did not get, of which the person has not been told."""
        blind = self.blind or (result.answer is not None and result.answer.unseen)
        return [one.file.id for one in self.files if blind and one.file.pictures and not one.file.unseen]


def shown_chars(text: str, kind: str, room: float) -> int:
    """How much of a file a prompt holds. A long table is for code to read, since a model cannot add it up."""
    return len(text) if len(text) <= max(OPENING, min(room, _WHOLE_TABLE) if kind == "table" else room) else OPENING


def share_of(file_name: str, task: str, items: int) -> float:
    """The share of the room for files that one item gets. Each pays for them again, so on a long list it is less."""
    return 1 if file_name and file_name.casefold() in task.casefold() else min(1, 3 / items)


async def show_files(
    ctx: JobContext, model: Client, files: Sequence[Attached], share: float = 1, *, has_tools: bool = True
) -> Showing:
    """Fit files and their pictures into a prompt. The newest get the room first."""
    room = model.profile.sizes.files * share
    if any(file.pictures for file in files) or sum(len(file.text) for file in files) > FITS_ANY:
        room = min(room, await room_in_chars(model) * 0.6)
    showing = Showing(blind=model.profile.pictures is False)
    for file in reversed(files):
        length = shown_chars(file.text, file.kind, room)
        text = file.text if length == len(file.text) else file.text[:length].rpartition("\n")[0] or file.text[:length]
        room -= len(text)
        fitting = min(int(room // _FOR_PICTURE) or share == 1, _MOST_PICTURES - len(showing.pictures) // 2)
        pictures = () if showing.blind else file.pictures[: max(0, fitting)]
        room -= len(pictures) * _FOR_PICTURE
        for picture in reversed(pictures):
            data = await asyncio.to_thread(ctx.files.store.path(picture.digest).read_bytes)
            label = f"\n\n{file.path}" + (f", page {picture.page}:" if picture.page else ":")
            showing.pictures[:0] = [Text(label), File(picture.media_type, data)]
        showing.files.insert(0, Shown(file, text, _note(file, text, len(pictures), showing.blind, has_tools)))
    return showing


def _note(file: Attached, text: str, pictures: int, blind: bool, has_tools: bool) -> str:
    if file.fault:
        return f"It could not be read, and the person has been told why: {file.fault} Never guess what it holds."
    notes = []
    if len(text) < len(file.text):
        how = "Work on it with run_python, which reads every row" if file.kind == "table" else "read_file gives it all"
        notes.append(f"This is only the start of its {len(file.text):,} characters." + f" {how}." * has_tools)
    if file.pictures and blind:
        notes.append("You cannot see its pictures, and the person has been told. Never guess what they show.")
    elif has_tools and file.pictures and (file.kind != "picture" or not pictures):
        notes.append("read_file shows any of its pictures that are not below.")
    return " ".join(notes)
