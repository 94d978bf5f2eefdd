"""`crows audit`: the heartbeat's promise check, over a file of chat snippets. It takes no lock and stores nothing."""

import asyncio
import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from crows.app import open_home
from crows.chat.audit.judging import promise_check
from crows.chat.audit.promises import NUDGE_AT
from crows.cli.lists import read_text
from crows.cli.process import console
from crows.clock import Clock
from crows.errors import CrowsError
from crows.installation import Home
from crows.models.classifier import Odds, Typed
from crows.models.embedded.weights import fetch_weights
from crows.models.errors import ModelError
from crows.models.model import Provider, unmetered
from crows.models.roles import Models
from crows.settings_file import explain


class _Message(BaseModel):
    author: str
    text: str


class _Snippet(BaseModel):
    id: str | int
    crow: str = Field(min_length=1)
    messages: list[_Message] = Field(min_length=1)


def audit(file: str, as_json: bool) -> None:
    home = open_home()
    snippets = []
    for number, line in enumerate(read_text(file, home.settings.limits).split("\n"), 1):
        try:
            snippets += [_Snippet.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise CrowsError(f"{file}, line {number}: {' '.join(explain(error, _Snippet)).strip()}") from None
    if not snippets:
        raise CrowsError(f"{file} is empty. Each line needs an id, a crow and messages.")
    embedded = home.settings.model.of("triage").base_url is None and home.settings.classifier.api_key is None
    weights = fetch_weights(home.settings.embedded, console) if embedded else None
    try:
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        asyncio.run(_check(home, weights, snippets, as_json))
    except (ModelError, OSError) as error:
        raise CrowsError(str(error)) from None


async def _check(home: Home, weights: Path | None, snippets: list[_Snippet], as_json: bool) -> None:
    models = Models(home.settings, Clock(), weights, home.path / "audit.log", home.features.declared(Provider))

    async def classify(state: str, questions: Mapping[str, Typed]) -> dict[str, Odds]:
        return await models.classify(state, questions, unmetered)

    try:
        for snippet in snippets:
            messages = [(message.author, message.text) for message in snippet.messages]
            odds = round(await promise_check(models)(classify, snippet.crow, messages, (), False), 3)
            if as_json:
                print(json.dumps({"id": snippet.id, "open": odds >= NUDGE_AT, "probability": odds}), flush=True)
            else:
                verdict = "still owes something" if odds >= NUDGE_AT else "owes nothing"
                print(f"{snippet.id}: {snippet.crow} {verdict} ({odds:.2f})", flush=True)
    finally:
        await models.close()
