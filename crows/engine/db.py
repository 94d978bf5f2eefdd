"""Open the database, and read and write it as typed rows."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.fields import FieldInfo

from crows.errors import CrowsError
from crows.events.text import is_text
from crows.migrations.library import Database
from crows.migrations.schema import migrations

STATEMENTS = 1000
"""How many statements a connection keeps compiled. The default is fewer than one list uses."""


class Stored(BaseModel):
    """A row. A field that holds a model or a collection is a JSON column, and is named in `json_columns`."""

    model_config = ConfigDict(validate_assignment=True, defer_build=True)

    table: ClassVar[str]
    json_columns: ClassVar[tuple[str, ...]] = ()

    id: int = 0


R = TypeVar("R", bound=Stored)
M = TypeVar("M", bound=BaseModel)


def open_database(path: Path) -> Database:
    """Open for writing, creating and migrating as needed. The caller holds the lock."""
    try:
        path.touch(mode=0o600)  # it holds people's text and webhook tokens
        db = Database(sqlite3.connect(path, isolation_level=None, cached_statements=STATEMENTS), execute_plugins=False)
        applied = {done.name for done in migrations.applied(db)}
        if applied - _known_migrations():
            raise CrowsError(f"{path} was written by a newer crows. Upgrade crows to open it.")
        for pragma in ("journal_mode = wal", "synchronous = full", "foreign_keys = on", "secure_delete = on"):
            db.execute(f"pragma {pragma}")
        if applied != _known_migrations():
            migrations.apply(db)
    except (OSError, sqlite3.Error) as error:
        raise CrowsError(f"Cannot open {path}: {error}. Check CROWS_HOME, and that its disk has room.") from None
    return db


def scratch_database() -> Database:
    """An empty, nameless database. It spills from memory to a temporary file, and is gone when it is closed."""
    connection = sqlite3.connect("", isolation_level=None, cached_statements=STATEMENTS)
    _empty_database().conn.backup(connection)
    return Database(connection, execute_plugins=False)


@cache
def _empty_database() -> Database:
    """The template for scratch databases, of which a job may make hundreds. Copying is quicker than migrating."""
    db = Database(sqlite3.connect(":memory:", isolation_level=None), execute_plugins=False)
    migrations.apply(db)
    return db


def is_current(connection: sqlite3.Connection) -> bool:
    return _applied(connection) == _known_migrations()


def is_from_newer_crows(connection: sqlite3.Connection) -> bool:
    return bool(_applied(connection) - _known_migrations())


def _applied(connection: sqlite3.Connection) -> set[str]:
    return {done.name for done in migrations.applied(Database(connection, execute_plugins=False))}


@cache
def _known_migrations() -> set[str]:
    return {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}


@lru_cache(STATEMENTS)
def _select(row: type[Stored], clause: str, with_texts: bool) -> tuple[str, tuple[str, ...]]:
    def column(name: str, info: FieldInfo) -> str:
        own = f'{row.table}."{name}"'
        body = f"case when {own} then (select body from texts where id = {own}) else '' end as _"
        return body if with_texts and is_text(info) else own

    columns = ", ".join(starmap(column, row.model_fields.items()))
    return f"select {columns} from {row.table} {clause}", tuple(row.model_fields)


@cache
def _insert(row: type[Stored]) -> tuple[str, set[str]]:
    fields = [field for field in row.model_fields if field != "id"]
    columns, values = ", ".join(f'"{field}"' for field in fields), ", ".join(f":{field}" for field in fields)
    return f"insert into {row.table} ({columns}) values ({values})", set(fields)


class Reader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    @contextmanager
    def one_view(self) -> Iterator[None]:
        """Read in one transaction, and do not await inside. A statement by itself spends most of its time on locks."""
        self.connection.execute("savepoint view")
        try:
            yield
        finally:
            self.connection.execute("release view")

    def all(self, row: type[R], clause: str, *parameters: object) -> list[R]:
        # Texts come with the row, which saves a statement for each. But a reader with its own `recall` must see them.
        select, names = _select(row, clause, type(self).recall is Reader.recall)
        found = []
        for values in self.rows(select, *parameters):
            fields = dict(zip(names, values, strict=True))
            for name in row.json_columns:
                stored = fields[name]
                fields[name] = [] if stored == "[]" else stored and json.loads(stored)  # most are empty
            found.append(self.load(row, fields))
        return found

    def first(self, row: type[R], clause: str, *parameters: object) -> R | None:
        found = self.all(row, f"{clause} limit 1", *parameters)
        return found[0] if found else None

    def get(self, row: type[R], number: int | None) -> R:
        found = self.first(row, "where id = ?", number)
        if found is None:
            raise LookupError(f"{row.table} has no row {number}")
        return found

    def load(self, model: type[M], stored: object) -> M:
        return model.model_validate(stored, context=self)

    def recall(self, number: int) -> str:
        return str(self.value("select body from texts where id = ?", number)) if number else ""


class Writer(Reader):
    seq = 0
    """The log position of the step's input."""

    def touch(self, row: Stored) -> None:
        """A hook that is called for every row that is written."""

    def execute(self, sql: str, *parameters: object) -> int:
        """Run a statement, and return how many rows changed."""
        return self.connection.execute(sql, parameters).rowcount

    def add(self, row: R) -> R:
        sql, names = _insert(type(row))
        row.id = self.connection.execute(sql, self._columns(row, names)).lastrowid or 0
        self.touch(row)
        return row

    def update(self, row: Stored, **changes: object) -> None:
        """Write only the named fields, so that an older copy of a row cannot undo a newer one."""
        for name, value in changes.items():
            setattr(row, name, value)
        fields = self._columns(row, set(changes))
        settings = ", ".join(f'"{name}" = ?' for name in fields)
        self.execute(f"update {row.table} set {settings} where id = ?", *fields.values(), row.id)
        self.touch(row)

    def dump(self, model: BaseModel, fields: set[str] | None = None) -> dict[str, Any]:
        return model.model_dump(mode="json", include=fields, context=self)

    def keep(self, text: str) -> int:
        if not text:
            return 0
        digest = hashlib.blake2b(text.encode(), digest_size=16).digest()
        known = self.value("select id from texts where digest = ?", digest)
        sql = "insert into texts (digest, body, seq) values (?, ?, ?)"
        return known or self.connection.execute(sql, (digest, text, self.seq)).lastrowid or 0

    def _columns(self, row: Stored, names: set[str]) -> dict[str, Any]:
        fields = self.dump(row, names)
        for name in row.json_columns:
            if fields.get(name) is not None:
                fields[name] = json.dumps(fields[name])
        return fields
