import json

import pytest

from tests.adapters.discord.manifests import files
from tests.standins.discord.spec import SPEC, fault_in


def test_the_manifests_are_up_to_date():
    assert {path: path.read_text() for path in files()} == files(), "run `make docs`"


@pytest.mark.skipif(not SPEC.exists(), reason="Discord's OpenAPI description is absent, so no request is validated")
def test_the_stand_in_notices_a_body_that_discord_rules_out():
    def fault(body):
        return fault_in("POST", "/webhooks/1/token1", json.dumps(body))

    assert fault({"content": "hello"}) is None
    assert fault({"content": "x" * 2001}) and fault({"username": ""}) and fault({"components": [{"type": 1}]})
