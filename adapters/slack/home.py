"""The app's Home tab: what needs a person, the running lists and the flock."""

from collections.abc import Sequence

from adapters.slack.api import Api, Json
from adapters.slack.avatars import Avatars
from adapters.slack.blocks import literal, rich, small_print
from adapters.slack.chores import Chores
from adapters.slack.directory import Directory
from crows.port import Core, Entry, Persona

_ENTRIES = 15
_LINE = 150


class Home:
    def __init__(self, core: Core, api: Api, directory: Directory, avatars: Avatars, chores: Chores) -> None:
        self._core = core
        self._api = api
        self._directory = directory
        self._avatars = avatars
        self._chores = chores

    async def take_visit(self, event: Json) -> None:
        if event.get("tab") == "home":
            self._chores.start(self._publish(event["user"]), "The Home tab is out of date.")

    async def _publish(self, user: str) -> None:
        person = (await self._directory.account(user, patient=True)).person
        if person.guest:
            blocks = rich(literal("The flock works only for full members of this workspace."))
        else:
            overview = self._core.overview(person)
            blocks = [
                *_entries("Needs you", overview.needs, "Nothing needs you."),
                *_entries("Running lists", overview.running, "None. Type /crows in a channel to hand one over."),
                _heading("The flock"),
                *(block for crow in self._core.flock() for block in self._introduce(crow)),
                *small_print("Talk to a crow by its name, as in `Rook: compare these`. `/crows help` has the rest."),
            ]
        await self._api.call("views.publish", {"user_id": user, "view": {"type": "home", "blocks": blocks}})

    def _introduce(self, crow: Persona) -> list[Json]:
        face = {"type": "emoji", "name": self._avatars.emoji(crow)}
        return rich([face, *literal(f" {crow.name}", bold=True), *literal(crow.job and f" · {_shorten(crow.job)}")])


def _heading(title: str) -> Json:
    return {"type": "header", "text": {"type": "plain_text", "text": title}}


def _entries(title: str, entries: Sequence[Entry], otherwise: str) -> list[Json]:
    blocks = [_heading(title)]
    for entry in entries[:_ENTRIES]:
        text = _shorten(entry.text)
        blocks += rich([{"type": "link", "url": entry.link, "text": text}] if entry.link else literal(text))
    more = f"… and {len(entries) - _ENTRIES} more" if len(entries) > _ENTRIES else ""
    return blocks + small_print(more if entries else otherwise)


def _shorten(text: str) -> str:
    return text if 0 < len(text) <= _LINE else text[: _LINE - 1] + "…"
