"""Request bodies against Discord's own OpenAPI description, where a copy lies beside the repository."""

import json
import re
from functools import cache, lru_cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

SPEC = Path(__file__).resolve().parents[4] / "shared" / "specs" / "discord-openapi.json"


@cache
def _spec():
    return json.loads(SPEC.read_text())


@cache
def _validator(method, path):
    def pattern(template):
        return re.sub(r"\{\w+\}", "[^/]+", template)

    paths = _spec()["paths"]
    matches = [template for template in paths if method in paths[template] and re.fullmatch(pattern(template), path)]
    template = min(matches, key=lambda template: template.count("{"))
    schema = paths[template][method]["requestBody"]["content"]["application/json"]["schema"]
    if (method, template) == ("post", "/webhooks/{webhook_id}/{webhook_token}"):
        schema = schema["anyOf"][0]  # the other choice is an edit, which lets nearly anything through
    return Draft202012Validator({**schema, "components": _spec()["components"]})


def _respelled(value, key=""):
    """Discord takes 64-bit numbers either way. discord.py spells some ids and permissions unlike the description."""
    if isinstance(value, dict) and key == "attachments":  # in an upload, the id is a file's place in the form
        return value | {"id": str(value["id"])}
    if isinstance(value, dict):
        return {key: _respelled(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_respelled(inner, key) for inner in value]
    if key == "permissions" and isinstance(value, str) and value.isdigit():
        return int(value)
    is_id = key in ("id", "users", "roles") or key.endswith("_id")
    return str(value) if is_id and isinstance(value, int) and value >> 32 else value


@lru_cache(maxsize=256)
def _fault(method, path, text):
    error = best_match(_validator(method, path).iter_errors(_respelled(json.loads(text))))
    return error and f"{method} {path} at {error.json_path}: {error.message[:300]}"


def fault_in(method, path, text):
    """What is wrong with a JSON body, or None."""
    if not SPEC.exists():
        return None
    return _fault(method.lower(), re.sub(r"[^/]*\d[^/]*", "1", path), text)
