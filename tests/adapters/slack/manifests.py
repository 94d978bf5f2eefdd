"""The files under manifests/ that are generated from the adapter. Run this module to write them."""

from pathlib import Path

from adapters.slack.manifest import SCOPES, as_text

ROOT = Path(__file__).parents[3]

_SCOPES_PAGE = """\
# What the crows Slack app asks for

crows is a flock of AI teammates that works to-do lists in Slack. Your own team creates the app from
[slack.json](slack.json) and runs it. It connects outwards over Socket Mode, has no public address, and acts for no user
account. It reads only its own direct messages and the channels that it is in. What it works on goes to the model
provider that its owner configures.

When someone asks a crow about a thread or a channel, the crow reads that thread or that channel's recent history, with
other people's messages and files, and what it reads goes to that provider too. It never reads one channel from another.
An owner turns this off for a channel with `/crows nest reading off`.

| Bot scope | Needed | Why |
|---|---|---|
{rows}

The app-level token has one scope, `connections:write`, which opens the Socket Mode connection.
"""


def files() -> dict[Path, str]:
    rows = [f"| `{name}` | {'optional' if s.optional else 'yes'} | {s.reason} |" for name, s in SCOPES.items()]
    return {
        ROOT / "manifests" / "slack.json": as_text(),
        ROOT / "manifests" / "slack-scopes.md": _SCOPES_PAGE.format(rows="\n".join(rows)),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
