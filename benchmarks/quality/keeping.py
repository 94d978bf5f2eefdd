"""Keep each answer by its request, so that a run goes on where it stopped, and pays only for what has changed."""

import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from crows.models.client import Client
from crows.models.messages import Message, as_prompt, dump_message, load_message
from crows.models.model import Model, Options, Response, ToolSpec
from crows.models.profile import Profile

_NOW = re.compile(r"^It is \w+,? \d.*", re.MULTILINE)


class Kept:
    def __init__(self, model: Model, db: sqlite3.Connection, asked: Counter[str]) -> None:
        self.profile, self._model, self._db, self._asked = model.profile, model, db, asked

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Response:
        request = [self.profile.name, _NOW.sub("", as_prompt(messages)), repr(tools), repr(options)]
        digest = hashlib.blake2b(json.dumps(request).encode(), digest_size=16).hexdigest()
        key = f"{digest} {self._asked[digest] if options.temperature else 0}"  # asked again, it may answer otherwise
        if row := self._db.execute("select answer from answers where key = ?", [key]).fetchone():
            kept = json.loads(row[0])
            response = Response(**kept | {"message": load_message(kept["message"])})
        else:
            response = await self._model.request(messages, tools, options)
            kept = asdict(replace(response, message=Message("assistant", ()))) | {
                "message": dump_message(response.message)
            }
            self._db.execute("insert or replace into answers values (?, ?)", [key, json.dumps(kept)])
        self._asked[digest] += 1
        return response

    async def close(self) -> None:
        if close := getattr(self._model, "close", None):
            await close()


@contextmanager
def keeping_answers(file: Path) -> Iterator[None]:
    """Put the file between crows and every model that it connects to meanwhile."""
    asked = Counter[str]()

    def client(profile: Profile, connect: Callable[[Profile], Model], *rest: Any) -> Client:
        return Client(profile, lambda profile: Kept(connect(profile), db, asked), *rest)

    with closing(sqlite3.connect(file, isolation_level=None)) as db, patch("crows.models.roles.Client", client):
        db.execute("create table if not exists answers (key text primary key, answer text)")
        yield
