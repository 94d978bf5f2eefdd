import json
from pathlib import Path

import jsonschema
import pytest

from tests.standins.slack.workspace import MANIFEST

ROOT = Path(__file__).parents[3]
SCHEMA = ROOT.parent / "shared" / "specs" / "slack-manifest.schema.json"


@pytest.mark.skipif(not SCHEMA.exists(), reason="Slack's manifest schema is not part of this repository")
def test_the_manifest_is_valid_against_slacks_schema():
    jsonschema.validate(MANIFEST, json.loads(SCHEMA.read_text()))


def test_the_docs_give_a_reason_for_every_scope():
    page = (ROOT / "docs" / "slack.md").read_text()
    assert [scope for scope in MANIFEST["oauth_config"]["scopes"]["bot"] if f"`{scope}`" not in page] == []
