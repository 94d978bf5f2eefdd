"""The app's Home tab: what needs a person, the running lists and the flock."""

import asyncio
from collections import defaultdict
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
from crows.port import Core, Entry, Part, Reply

_ENTRIES = 15  # of two blocks each, in two lists
_PARTS = 12  # of a reply, also of two blocks each. A view holds 100.
_LINE = 150
_STALE = "The Home tab is out of date."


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
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def take_visit(self, event: Json) -> None:
        if event.get("tab") == "home":
            self._chores.start(self._publish(event["user"], _Notice()), _STALE)

    def answer(self, user: str, press: Press, reply: str, typed: str) -> None:
        """Draw the tab again after a press on it, with any reply."""
        blocks: list[Json] = []
        for index, part in enumerate(reply.parts[:_PARTS] if isinstance(reply, Reply) else [Part(text=reply)]):
            blocks += rich(as_rich_text(part.text[: limits.MARKDOWN]), "rich_text_quote")
            blocks += controls.actions(controls.buttons(part.buttons, f"reply-{index}", press.channel))
        self._chores.start(self._publish(user, _Notice(press, blocks + given_back(typed))), _STALE)

    async def _publish(self, user: str, notice: _Notice) -> None:
        async with self._turns[user]:  # or an older drawing might arrive last
            person = (await self._directory.account(user, patient=True)).person
            if person.guest:
                blocks = rich(literal("The flock works only for full members of this workspace."))
            else:
                overview = self._core.overview(person)
                blocks = [
                    _heading("Needs you"),
                    *_entries("needs", overview.needs, notice, "Nothing needs you."),
                    _heading("Running lists"),
                    *_entries("running", overview.running, notice, "None. Type /crows in a channel to hand one over."),
                    _heading("The flock"),
                    *rich(self._introductions()),
                    *small_print("Talk to a crow by its name, as in “Rook: compare these”. /crows help has the rest."),
                ]
            view = {"type": "home", "blocks": notice.blocks + blocks}
            await self._api.call("views.publish", {"user_id": user, "view": view})

    def _introductions(self) -> list[Json]:
        elements: list[Json] = []
        for crow in self._core.flock():
            elements += [
                *literal("\n" * bool(elements)),
                {"type": "emoji", "name": self._avatars.emoji(crow)},
                *literal(f" {crow.name}", bold=True),
                *literal(crow.job and f" · {_shorten(crow.job)}"),
            ]
        return elements


def _heading(title: str) -> Json:
    return {"type": "header", "text": {"type": "plain_text", "text": title}}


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
