"""Find out whether a database is damaged, and say so in one line."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from crows.engine.marks import has_held_events
from crows.errors import CrowsError
from crows.wording import shorten

_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Damaged(CrowsError):
    def __init__(self, path: Path, fault: str) -> None:
        self.finding = f"{path} is damaged ({fault})."
        self.advice = (
            f"Put a backup back with `crows restore FILE`. With none, move {path.name}* away to start afresh: "
            "the settings, crows and files stay."
        )
        super().__init__(f"{self.finding} {self.advice}")


def damage_behind(error: BaseException | None) -> sqlite3.Error | None:
    """The error, among an error and its causes, by which SQLite reports a damaged file."""
    while error is not None:
        if isinstance(error, sqlite3.Error) and getattr(error, "sqlite_errorname", "").startswith(_CODES):
            return error
        error = error.__cause__ or error.__context__
    return None


def check_database(path: Path, *, thorough: bool = False) -> None:
    """Raise `Damaged` if it is. Any check reads every page, and a thorough one also holds each index to its table."""
    if fault := find_damage(path, thorough=thorough):
        raise Damaged(path, fault)


def find_damage(path: Path, *, thorough: bool) -> str:
    try:
        if not path.exists():
            return ""
        if path.stat().st_size <= 1:  # which SQLite takes for a new database
            return "it is empty" * has_held_events(path)
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = bytes
            return _examine(connection, thorough)
    except UnicodeDecodeError:  # in SQLite's own complaint, which quotes the table of tables
        return "its list of tables is unreadable"
    except (OSError, sqlite3.Error) as error:
        # No statement here is wrong, so a plain error comes of the header or the list of tables.
        if damage_behind(error) or getattr(error, "sqlite_errorname", "") == "SQLITE_ERROR":
            return _as_words(str(error))
        raise CrowsError(f"Cannot read {path}: {error}. Check CROWS_HOME, and that its disk has room.") from None


def _examine(connection: sqlite3.Connection, thorough: bool) -> str:
    [(verdict,)] = connection.execute(f"pragma {'integrity' if thorough else 'quick'}_check(1)").fetchall()
    if verdict != b"ok":
        return _as_words(verdict.decode(errors="replace").splitlines()[-1])
    if not connection.execute("select 1 from sqlite_master where name = 'texts'").fetchall():
        return ""  # a first start that is still under way
    # SQLite checks how pages hang together, and not what they hold. The end of a long text is a page of nothing else.
    unerased = "select id, digest, body from texts where digest != cast(id as blob)"
    for number, digest, body in connection.execute(unerased):
        if not isinstance(body, bytes) or hashlib.blake2b(body, digest_size=16).digest() != digest:
            return f"text {number} is not as it was written"
    for seq, data in connection.execute("select seq, cast(data as blob) from events where not json_valid(data)"):
        try:
            json.loads(data or b"")  # which also writes and reads `Infinity`, as SQLite does not
        except ValueError:
            return f"event {seq} is unreadable"
    return ""


def _as_words(complaint: str) -> str:
    return shorten("".join(filter(str.isprintable, complaint)), 100)
