"""A copy of the state, from which a replay starts. It lives in the database, so it is written with the step."""

import hashlib
import json
from functools import cache
from pathlib import Path

from crows.engine.tx import Db, Tx
from crows.migrations.schema import NOT_STATE

_COPY = "checkpoint_"


@cache
def this_build() -> str:
    """A hash of the source. It changes whenever a rule may have, which a version number does not promise."""
    digest = hashlib.blake2b(digest_size=8)
    for file in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def state_tables(db: Db) -> list[str]:
    names = db.column("select name from main.sqlite_master where type = 'table' order by name = 'sqlite_sequence'")
    return [name for name in names if not name.startswith(NOT_STATE) and not name.startswith("sqlite_stat")]


def write_checkpoint(tx: Tx) -> None:
    for table in tx.column("select name from sqlite_master where type = 'table' and name glob ?", f"{_COPY}*"):
        tx.execute(f"drop table {table}")
    for table in state_tables(tx):
        if tx.rows(f"select 1 from {table} limit 1"):
            tx.execute(f"create table {_COPY}{table} as select * from {table}")
    tx.execute("insert or replace into checkpoint select 1, coalesce(max(seq), 0), ? from events", this_build())


def checkpoint_if_upgraded(tx: Tx) -> None:
    """Write a checkpoint if the source has changed, since new rules cannot be expected to repeat what old ones did."""
    if tx.value("select build from checkpoint") != this_build():
        tx.execute("begin immediate")
        with tx.connection:
            write_checkpoint(tx)


def restore(source: Db, scratch: Tx) -> int:
    """Fill an empty database as the source stood at its checkpoint, and return that position in the log."""

    def copy(sql: str, table: str, *parameters: object) -> None:
        rows = source.connection.execute(sql, parameters)
        marks = ", ".join("?" * len(rows.description))
        scratch.connection.executemany(f"insert into {table} values ({marks})", rows)

    seq, copies = source.value("select seq from checkpoint") or 0, source.column("select name from sqlite_master")
    copy("select * from texts where seq <= ?", "texts", seq)
    for table in state_tables(scratch):
        scratch.execute(f"delete from {table}")  # the inserts before it have filled sqlite_sequence
        if f"{_COPY}{table}" in copies:
            copy(f"select * from {_COPY}{table}", table)
    needed = [seq, *scratch.column("select seq from setup union select seq from reshuffle")]
    copy("select * from events where seq in (select value from json_each(?))", "events", json.dumps(needed))
    return int(seq)
