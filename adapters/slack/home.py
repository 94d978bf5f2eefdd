"""The app's Home tab: what needs a person, the running lists and the flock."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from adapters.slack import controls, limits
from adapters.slack.api import Api, Json
from adapters.slack.avatars import Avatars
from adapters.slack.blocks import given_back, literal, rich, small_print
from adapters.slack.chores import Chores
from adapters.slack.directory import Directory
from adapters.slack.prose import as_rich_text
from adapters.slack.question import Press
from crows.port import Core, Entry, Overview, Part, Persona, Reply

_ENTRIES = 15  # of two blocks each, in two lists
_PARTS = 12  # of a reply, also of two blocks each. A view holds 100.
_LINE = 150


@dataclass
class _Notice:
    """The reply to a press. It goes under the entry whose button that was, or on top if none has it any more."""

    press: Press | None = None
    blocks: list[Json] = field(default_factory=list)

    def take_for(self, entry: Entry) -> list[Json]:
        if not self.press or not any(button.action == self.press.action for button in entry.buttons):
            return []
        taken, self.blocks = self.blocks, []
        return taken


class Home:
    def __init__(self, core: Core, api: Api, directory: Directory, avatars: Avatars, chores: Chores) -> None:
        self._core = core
        self._api = api
        self._directory = directory
        self._avatars = avatars
        self._chores = chores

    async def take_visit(self, event: Json) -> None:
        if event.get("tab") == "home":
            self._redraw(event["user"], _Notice())

    def answer(self, user: str, press: Press, reply: str, typed: str) -> None:
        """Draw the tab again after a press on it, with any reply."""
        blocks: list[Json] = []
        for index, part in enumerate(reply.parts[:_PARTS] if isinstance(reply, Reply) else [Part(text=reply)]):
            blocks += rich(as_rich_text(part.text[: limits.MARKDOWN]), "rich_text_quote")
            blocks += controls.actions(controls.buttons(part.buttons, f"reply-{index}", press.channel))
        self._redraw(user, _Notice(press, blocks + given_back(typed)))

    def _redraw(self, user: str, notice: _Notice) -> None:
        # In a lane, or an older drawing might arrive last.
        self._chores.start(self._publish(user, notice), "The Home tab is out of date.", lane=("home", user))

    async def _publish(self, user: str, notice: _Notice) -> None:
        person = (await self._directory.account(user, sure=True)).person
        if person.guest:
            view = _view(notice, rich(literal("The flock works only for full members of this workspace.")))
        else:
            view = draw(self._core.overview(person), self._core.flock(), self._avatars, notice)
        await self._api.call("views.publish", {"user_id": user, "view": view})


def draw(overview: Overview, flock: Sequence[Persona], avatars: Avatars, notice: _Notice | None = None) -> Json:
    notice = notice or _Notice()
    blocks = [
        _heading("Needs you"),
        *_entries("needs", overview.needs, notice, "Nothing needs you."),
        _heading("Running lists"),
        *_entries("running", overview.running, notice, "None. Type /crows in a channel to hand one over."),
        _heading("The flock"),
        *rich(_introductions(flock, avatars)),
        *small_print("Talk to a crow by its name, as in “Rook: compare these”. /crows help has the rest."),
    ]
    return _view(notice, blocks)


def _view(notice: _Notice, blocks: list[Json]) -> Json:
    return {"type": "home", "blocks": notice.blocks + blocks}


def _introductions(flock: Sequence[Persona], avatars: Avatars) -> list[Json]:
    elements: list[Json] = []
    for crow in flock:
        elements += [
            *literal("\n" * bool(elements)),
            {"type": "emoji", "name": avatars.emoji(crow)},
            *literal(f" {crow.name}", bold=True),
            *literal(crow.job and f" · {_shorten(crow.job)}"),
        ]
    return elements


def _heading(title: str) -> Json:
    return {"type": "header", "text": controls.plain(title)}


def _entries(group: str, entries: Sequence[Entry], notice: _Notice, otherwise: str) -> list[Json]:
    blocks: list[Json] = []
    for index, entry in enumerate(entries[:_ENTRIES]):
        link = [*literal(" · "), {"type": "link", "url": entry.link, "text": "Open"}] if entry.link else []
        blocks += rich(literal(_shorten(entry.text)) + link)
        if entry.channel:
            blocks += controls.actions(controls.buttons(entry.buttons, f"{group}-{index}", entry.channel))
        blocks += notice.take_for(entry)
    more = f"… and {len(entries) - _ENTRIES} more" if len(entries) > _ENTRIES else ""
    return blocks + small_print(more if entries else otherwise)


def _shorten(text: str) -> str:
    return text if 0 < len(text) <= _LINE else text[: _LINE - 1] + "…"
