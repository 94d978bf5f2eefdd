"""The installed `crows` command against local-slack, a Slack server that others wrote. Run `make test-slack`."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PACKAGE = FOLDER / "node_modules/local-slack-linux-x64"
