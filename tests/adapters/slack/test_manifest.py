import json
from urllib.parse import parse_qs, urlsplit

import jsonschema
import pytest

from adapters.slack.manifest import MANIFEST, create_link
from tests.adapters.slack.manifests import ROOT, files

SCHEMA = ROOT.parent / "shared" / "specs" / "slack-manifest.schema.json"


@pytest.mark.skipif(not SCHEMA.exists(), reason="Slack's manifest schema is not part of this repository")
def test_the_manifest_is_valid_against_slacks_schema():
    jsonschema.validate(MANIFEST, json.loads(SCHEMA.read_text()))


def test_the_generated_files_are_up_to_date():
    assert [path.name for path, text in files().items() if path.read_text() != text] == [], "run `make docs`"


def test_the_create_link_holds_the_manifest():
    assert json.loads(parse_qs(urlsplit(create_link()).query)["manifest_json"][0]) == MANIFEST
