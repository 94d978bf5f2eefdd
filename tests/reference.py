"""Generate the tables of PERSONAS.md and EVENTS.md, the avatars and the manifests. `make docs` writes them."""

import inspect
import re
from pathlib import Path

from crows.agent.tools.toolbox import TOOL_NAMES
from crows.core import RULES
from crows.domain.flock.avatar import draw_avatar
from crows.domain.flock.harness import load_flock
from crows.events import loop, people, room, work
from crows.events.event import Event, Fact, Input
from crows.features.tuning import events as tuning
from crows.features.vault import events as vault
from crows.features.workshop import events as workshop
from crows.features.x import events as public
from tests.adapters.discord import manifests as discord_manifests
from tests.adapters.slack import manifests as slack_manifests

ROOT = Path(__file__).parent.parent
FLOCK = load_flock(None, TOOL_NAMES, 30)
EVENTS = [
    event
    for module in (people, loop, work, room, workshop, tuning, vault, public)
    for event in vars(module).values()
    if inspect.isclass(event)
    and issubclass(event, Event)
    and event.__module__ == module.__name__
    and not event.__subclasses__()
]


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def code(names):
    return ", ".join(f"`{name}`" for name in names) or "none"


def flock_table():
    rows = [
        [
            f'<img src="docs/avatars/{crow.name.lower()}.png" width="56" alt="">',
            f"**{crow.name}**",
            crow.job,
            crow.voice,
            code(crow.tools),
        ]
        for crow in FLOCK
    ]
    return table(["", "Crow", "Job", "Voice", "Tools"], rows)


def event_table(kind):
    rows = [
        [
            f"`{event.type_name()}`",
            inspect.getdoc(event).partition("\n")[0],
            code(event.model_fields),
            code(f"{rule.__module__.removeprefix('crows.')}.{rule.__name__}" for rule in RULES.get(event, ())),
        ]
        for event in EVENTS
        if issubclass(event, kind)
    ]
    return table(["Type", "Meaning", "Fields", "Rules that follow"], rows)


def pages():
    """Each page as it should be: its own prose, with fresh tables between its markers."""
    parts = {"flock": flock_table(), "inputs": event_table(Input), "facts": event_table(Fact)}
    marked = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.S)
    for page in (ROOT / "PERSONAS.md", ROOT / "EVENTS.md"):
        yield page, marked.sub(lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", page.read_text("utf-8"))


def avatars():
    return [(ROOT / f"docs/avatars/{crow.name.lower()}.png", draw_avatar(crow.shape, crow.colour)) for crow in FLOCK]


if __name__ == "__main__":
    for page, text in [*pages(), *slack_manifests.files().items(), *discord_manifests.files().items()]:
        page.write_text(text, "utf-8")
    for file, picture in avatars():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(picture)
