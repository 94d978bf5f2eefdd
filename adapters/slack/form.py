"""The form that a bare `/crows` opens, and the opening of any form."""

from adapters.slack import limits
from adapters.slack.api import Api, Json
from adapters.slack.controls import plain
from adapters.slack.directory import LOOKUP_SECONDS
from adapters.slack.logs import log
from adapters.slack.refusals import Refused
from crows.port import TryLater

FORM, TEXT, FILES = "give_list", "text", "files"


async def open_form(api: Api, trigger: str, view: Json) -> bool:
    """Call it before any look-up, since a trigger lasts three seconds."""
    try:
        await api.call("views.open", {"trigger_id": trigger, "view": view}, seconds=LOOKUP_SECONDS)
    except (TryLater, Refused) as error:
        log.warning("%s. The form did not open.", error)
        return False
    return True


def draw(channel: str) -> Json:
    box = {"type": "plain_text_input", "multiline": True, "max_length": limits.TEXT_OBJECT}
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": channel,  # a submission names no channel
        "title": plain("Give the flock a list"),
        "submit": plain("Hand over"),
        "close": plain("Cancel"),
        "blocks": [
            _field(TEXT, "Tasks", "One on each line. Attach a list of over 3,000 characters as a file.", box),
            _field(
                FILES,
                "Files",
                "The list, or documents, spreadsheets and pictures for the tasks above. Up to 10 MB each.",
                {"type": "file_input", "max_files": limits.FILES},
            ),
        ],
    }


def read(view: Json) -> tuple[str, str, list[Json]]:
    """The channel, the text as it was typed, and the files."""
    values = view["state"]["values"]
    text = values.get(TEXT, {}).get(TEXT, {}).get("value")
    files = values.get(FILES, {}).get(FILES, {}).get("files")
    return view["private_metadata"], text or "", files or []


def _field(name: str, label: str, hint: str, element: Json) -> Json:
    return {
        "type": "input",
        "block_id": name,
        "optional": True,
        "label": plain(label),
        "hint": plain(hint, limits.HINT),
        "element": element | {"action_id": name},
    }
