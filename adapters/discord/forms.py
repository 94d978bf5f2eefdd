"""The forms that people fill in. Each is answered by its id, so that one left open across a restart still works."""

from typing import Any

import discord
from discord import ui

from adapters.discord.buttons import Meaning
from adapters.discord.content import components_of
from adapters.discord.markup import shorten

FORM = "crows:list"
MAX_FORM = 4000
MAX_FORM_FILES = 10
MAX_CAPTION = 45


def _form(title: str, custom_id: str, *fields: ui.Label[Any]) -> ui.Modal:
    form = ui.Modal(title=shorten(title, MAX_CAPTION), custom_id=custom_id)
    for field in fields:
        form.add_item(field)
    form.stop()
    return form


def _box(**options: Any) -> ui.TextInput[Any]:
    return ui.TextInput(custom_id="text", style=discord.TextStyle.paragraph, max_length=MAX_FORM, **options)


def list_form() -> ui.Modal:
    upload: ui.FileUpload[Any] = ui.FileUpload(custom_id="file", required=False, max_values=MAX_FORM_FILES)
    return _form(
        "Hand the flock a list",
        FORM,
        ui.Label(text="Your to-do list", component=_box(placeholder="One item a line", required=False)),
        ui.Label(text="Files", description="A list, or documents and pictures for it", component=upload),
    )


def question_form(meaning: Meaning, custom_id: str, message: discord.Message | None) -> ui.Modal:
    """The form of the button that has this id. It takes the button's id, and its label as a title."""
    buttons = (one for one in (components_of(message) if message else ()) if isinstance(one, discord.Button))
    label = next((button.label for button in buttons if button.custom_id == custom_id), None) or ""
    field: ui.Item[Any] = ui.UserSelect(custom_id="person", required=True) if meaning.asks_for_person else _box()
    question = ui.Label[Any](text=shorten(meaning.asks, MAX_CAPTION), component=field)
    return _form(label.strip("… ") or meaning.asks, custom_id, question)


def answer_in(submission: dict[str, Any]) -> str:
    """What is in a form's first field. A person who was picked reads as a mention."""
    field = submission["components"][0]["component"]
    return field.get("value") or " ".join(f"<@{user}>" for user in field.get("values", ()))
