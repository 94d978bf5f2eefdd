"""The port, as the core implements it."""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from crows.agent.tools.toolbox import tool_names
from crows.chat import queries
from crows.chat.command import menu
from crows.chat.grammar import parse_command
from crows.chat.router import calls_on_flock, says_stop
from crows.clock import Clock
from crows.documents.child import in_child
from crows.domain.flock import roster
from crows.domain.flock.avatar import draw_avatar
from crows.domain.flock.harness import load_flock
from crows.domain.nests.nest import find_nest
from crows.engine.damage import check_database
from crows.engine.db import is_current, scratch_database
from crows.engine.feature import Registry
from crows.engine.loop import Loop, open_reader
from crows.engine.marks import check_not_restoring
from crows.engine.store import FileStore
from crows.engine.tx import Db
from crows.errors import CrowsError
from crows.lists.reading import decode
from crows.lists.receiving import receive_file, without_secrets
from crows.platforms import own_tables
from crows.port import Attachment, Gesture, Overview, Person, Persona, Place, Said, Section, Watch
from crows.redaction import redact_own
from crows.settings_file import SettingsFile

S = TypeVar("S", bound=Section)


class Home:
    """An installation's folder, read and checked. It takes no lock."""

    def __init__(self, path: Path, environ: Mapping[str, str], features: Registry) -> None:
        self.path = path
        self.database = path / "crows.db"
        self.file = SettingsFile(path, environ, own_tables())
        self.settings = self.file.core
        self.features = features
        self.flock = load_flock(path / "flock", tool_names(features, self.settings.mcp), self.settings.limits.crows)

    def read_database(self) -> Db:
        """Check the database, and open it for reading. One from an earlier crows is first brought up to date."""
        check_not_restoring(self.path)
        check_database(self.database)
        if not self.database.exists():
            return Db(scratch_database().conn, self.features)
        try:
            if not is_current((db := open_reader(self.database, self.features)).connection):
                Loop(self.database, self.features, Clock()).close()
        except sqlite3.Error as error:
            raise CrowsError(f"Cannot read {self.database}: {error}. Restore it from a backup.") from None
        return db


class PlatformView:
    """What one platform's adapter can read."""

    def __init__(self, home: Home, platform: str, db: Db, clock: Clock) -> None:
        self.home = home.path
        self._home = home
        self._platform = platform
        self._db = db
        self._clock = clock

    def settings(self, section: type[S], environment: Mapping[str, str]) -> S:
        return self._home.file.platform(self._platform, section, environment)

    def flock(self) -> Sequence[Persona]:
        return [crow.persona for crow in self._home.flock if crow.status == "active"]

    def avatar(self, crow: Persona) -> bytes:
        return draw_avatar(crow.shape, crow.colour)

    def watched(self) -> Sequence[Watch]:
        return queries.watched(self._db, self._platform, self._clock.now())

    def is_delivered(self, channel: str, message: str) -> bool:
        nest = "select id from nests where platform = ? and channel = ?"
        sql = f"select 1 from messages where nest = ({nest}) and message = ?"
        return bool(self._db.rows(sql, self._platform, channel, message))

    def recall(self, key: str) -> str | None:
        sql = "select value from private where platform = ? and key = ?"
        value: str | None = self._db.value(sql, self._platform, key)
        return value


class PlatformCore(PlatformView):
    """The running core, as one adapter sees it."""

    def __init__(self, home: Home, platform: str, loop: Loop) -> None:
        super().__init__(home, platform, loop.db, loop.clock)
        self.file_bytes = home.settings.limits.file_bytes
        self.document_bytes = home.settings.limits.document_bytes
        self.menu = menu(home.features)
        self.run_reader = in_child
        self._loop = loop

    def flock(self) -> Sequence[Persona]:
        return [crow.persona for crow in roster.flock(self._db)]

    async def submit(self, gesture: Gesture) -> str | None:
        """Submit a gesture, less any of our own keys that were pasted, which must not reach the log or a prompt."""
        clean = partial(redact_own, known=self._home.file.secrets)
        fields = {name: clean(text) for name in ("text", "attached") if (text := getattr(gesture, name, ""))}
        files = [without_secrets(file, self._home.file.secrets) for file in getattr(gesture, "files", ())]
        gesture = gesture.model_copy(update=fields | ({"files": tuple(files)} if files else {}))
        return await self._loop.submit(gesture)

    def is_for_flock(self, said: Said) -> bool:
        return calls_on_flock(self._db, said)

    def is_command(self, text: str) -> bool:
        return parse_command(self._home.features, text.strip()) is not None

    def is_stop(self, text: str) -> bool:
        place, nobody = Place(platform=self._platform, channel=""), Person(id="", name="")
        return says_stop(self._db, Said(key="", place=place, person=nobody, message="", text=text, to_app=True))

    def decode(self, data: bytes) -> str:
        return decode(data, self._home.settings.limits)

    async def take_file(self, name: str, data: bytes) -> Attachment:
        return await receive_file(FileStore(self.home), name, data, self._home.settings.limits)

    def overview(self, person: Person) -> Overview:
        return queries.overview(self._db, self._platform, person)

    def suggest(self, channel: str, command: str, typed: str) -> Sequence[tuple[str, str]]:
        nest = find_nest(self._db, Place(platform=self._platform, channel=channel))
        return queries.suggest(self._db, nest, command, typed)

    def remember(self, key: str, value: str | None) -> None:
        writer = self._loop.tx  # steps never await, so no transaction is open while an adapter runs
        if value is None:
            writer.execute("delete from private where platform = ? and key = ?", self._platform, key)
        else:
            writer.execute("insert or replace into private values (?, ?, ?)", self._platform, key, value)

    def remember_cursor(self, key: str, value: str) -> None:
        self._loop.tx.execute("pragma synchronous = normal")  # the next step's commit takes it to the disk
        try:
            self.remember(key, value)
        finally:
            self._loop.tx.execute("pragma synchronous = full")
