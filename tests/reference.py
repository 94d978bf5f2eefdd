"""Generate the tables of PERSONAS.md and EVENTS.md, the avatars and the manifests. `make docs` writes them."""

import inspect
import re
from pathlib import Path

from crows.agent.tools.toolbox import tool_names
from crows.app import FEATURES, REGISTRY
from crows.core import CORE
from crows.domain.flock.avatar import draw_avatar
from crows.domain.flock.harness import load_flock
from crows.events.event import Fact, Input, event_types
from tests.adapters.discord import manifests as discord_manifests
from tests.adapters.slack import manifests as slack_manifests

ROOT = Path(__file__).parent.parent
FLOCK = load_flock(None, tool_names(REGISTRY), 30)
EVENTS = sorted(
    (event for event in event_types().values() if event.__module__.startswith("crows.") and not event.__subclasses__()),
    key=lambda event: (
        event.__module__.startswith("crows.features"),
        event.__module__,
        inspect.getsourcelines(event)[1],
    ),
)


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


def name_of(rule):
    rule = getattr(rule, "func", rule)
    return f"{rule.__module__.removeprefix('crows.').removeprefix('features.')}.{rule.__name__}"


def job_table():
    rows = [
        [
            f"`{name}`",
            feature.name,
            kind.brief.lane,
            code(kind.brief.model_fields),
            code(map(name_of, filter(None, [kind.failed]))),
        ]
        for feature in (CORE, *FEATURES)
        for kind in feature.jobs
        for name in [kind.brief.stored_as]
    ]
    return table(["Kind", "Declared by", "Lane", "Its brief", "If it fails"], rows)


def deadline_table():
    return table(
        ["Kind", "When it passes"], [[f"`{kind}`", code([name_of(rule)])] for kind, rule in REGISTRY.deadlines.items()]
    )


def event_table(kind):
    rows = [
        [
            f"`{event.type_name()}`",
            inspect.getdoc(event).partition("\n")[0],
            code(event.model_fields),
            code(map(name_of, REGISTRY.rules.get(event, ()))),
        ]
        for event in EVENTS
        if issubclass(event, kind)
    ]
    return table(["Type", "Meaning", "Fields", "Rules that follow"], rows)


def pages():
    """Each page as it should be: its own prose, with fresh tables between its markers."""
    parts = {"flock": flock_table(), "inputs": event_table(Input), "facts": event_table(Fact)}
    parts |= {"jobs": job_table(), "deadlines": deadline_table()}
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
