"""One process runs the loop, so a command that has to write leaves its request for that process."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from crows.clock import Clock
from crows.engine.damage import check_database
from crows.engine.feature import Registry
from crows.engine.loop import Loop, Taken
from crows.engine.marks import check_not_restoring
from crows.errors import CrowsError

_PATIENCE_SECONDS = 600
_POLL_SECONDS = 0.2


async def serve_inbox(loop: Loop) -> None:
    """Carry out the waiting requests. Each stays until answered, so one cut short is finished at the next start."""
    for number, request in loop.db.rows("select id, request from inbox where reply is null order by id"):
        asked = json.loads(request)
        serve = loop.db.features.requests.get(next(iter(asked)))
        try:
            reply = (await serve(loop, asked) or "") if serve else "The running crows does not know that request."
        except CrowsError as error:
            reply = str(error)
        loop.tx.execute("update inbox set reply = ? where id = ?", reply, number)


async def leave_request(database: Path, features: Registry, request: dict[str, object]) -> None:
    """Leave a request, and return once it is carried out: by the running crows, or with none, by this process."""
    check_not_restoring(database.parent)
    check_database(database)
    if not database.exists():
        await _serve_unless_taken(database, features)  # which makes it
    try:
        with closing(sqlite3.connect(database, isolation_level=None, timeout=_PATIENCE_SECONDS)) as connection:
            number = connection.execute("insert into inbox (request) values (?)", [json.dumps(request)]).lastrowid
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while (reply := _reply(connection, number)) is None:
                    await _serve_unless_taken(database, features)
            connection.execute("delete from inbox where id = ?", [number])
    except TimeoutError:
        raise CrowsError("The running crows has not answered. The request waits until it does.") from None
    except sqlite3.Error as error:
        raise CrowsError(f"Cannot write to {database}: {error}.") from None
    if reply:
        raise CrowsError(reply)


def _reply(connection: sqlite3.Connection, number: int | None) -> str | None:
    reply: str | None = connection.execute("select reply from inbox where id = ?", [number]).fetchall()[0][0]
    return reply


async def _serve_unless_taken(database: Path, features: Registry) -> None:
    try:
        with closing(Loop(database, features, Clock())) as loop:
            await serve_inbox(loop)
    except Taken:
        await asyncio.sleep(_POLL_SECONDS)
