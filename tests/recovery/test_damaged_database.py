"""A damaged database is found, and named in one true line."""

import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from crows.app import REGISTRY
from crows.clock import Clock
from crows.engine.damage import Damaged, check_database
from crows.engine.loop import Loop
from tests.recovery.copies import DOUBT, open_cards
from tests.stages.slack import SlackStage
from tests.standins.core import toml
from tests.standins.model import Fault, deliver, send_mail

PAGE = 4096


def overwrite(database, page, data):
    with database.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(data)


def root_of(database, table):
    with closing(sqlite3.connect(database)) as db:
        return db.execute("select rootpage from sqlite_master where name = ?", [table]).fetchone()[0]


@pytest.fixture
async def database(nest):
    nest.model.queue("Quill", deliver("A line of the handbook. " * 700))
    await nest.give("write the handbook")
    await nest.kill()
    with closing(sqlite3.connect(path := nest.home / "crows.db")) as db:
        db.execute("vacuum")  # damage to a free page is none
    return path


async def test_damage_to_any_page_is_found(database):
    sound, dice = database.read_bytes(), random.Random(0)
    check_database(database, thorough=True)
    for page in range(1, len(sound) // PAGE + 1, 3):
        overwrite(database, page, dice.randbytes(PAGE) if page % 2 else bytes(PAGE))

        with pytest.raises(Damaged):
            check_database(database)

        overwrite(database, page, sound[(page - 1) * PAGE : page * PAGE])


async def test_a_changed_word_a_bad_header_and_a_cut_file_are_found_before_anything_is_written(database):
    sound = database.read_bytes()
    changed = sound.replace(b"line of the handbook", b"lime of the handbook", 1)
    event, header = sound.replace(b'{"job": ', b'{"job"; '), sound[:47] + b"\x09" + sound[48:]
    for spoilt in (changed, event, b"x" * 16 + sound[16:], header, sound[:-PAGE], sound[:50], b"S", b""):
        database.write_bytes(spoilt)

        with pytest.raises(Damaged):
            Loop(database, REGISTRY, Clock())

        assert database.read_bytes() == spoilt


async def test_a_wait_without_end_is_not_obeyed_and_one_in_the_log_is_no_damage(nest):
    nest.model.queue("Corvin", Fault(429, headers={"retry-after": "9" * 400}))

    await nest.give("write the invite")
    await nest.wait_for_model()
    nest.app.loop.tx.execute("""update events set data = '{"until": Infinity}' where seq = 2""")

    assert nest.states == ["done"]
    check_database(nest.home / "crows.db", thorough=True)


async def test_doctor_finds_it_every_command_says_so_in_one_line_and_a_restore_mends_it(database, crows):
    assert (await crows("backup", "kept.tar.gz")).code == 0
    overwrite(database, root_of(database, "items"), b"\xff" * PAGE)
    commands = ["give -", "run", "chat", "log", "export", "replay", "forget L1 -y", "backup"]

    doctor, *runs = [await crows(*one.split(), stdin="write a note") for one in ("doctor", *commands)]

    assert doctor.code == 1 and f"FIX  {database} is damaged" in doctor.out and "`crows restore FILE`" in doctor.out
    for run in runs:
        [line] = run.err.splitlines()
        assert (run.code, run.out) == (2, "") and line.startswith(f"crows: {database} is damaged") and "restore" in line
    overwrite(database, 1, database.read_bytes()[:100] + bytes(3000))
    assert "`crows restore FILE`" in (await crows("tune", "Rook", "--clear")).err  # which only leaves a request
    assert (await crows("restore", "kept.tar.gz")).code == 0
    assert "A line of the handbook" in (await crows("export")).out


async def test_doctor_tells_of_a_damaged_write_ahead_log_and_the_mail_that_it_held_goes_only_once(nest, crows):
    database, wal = nest.home / "crows.db", nest.home / "crows.db-wal"
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.give("mail Sam")
    await nest.app.loop.empty_wal()
    await nest.press(nest.card("A1"), "Approve")
    at_the_kill = database.read_bytes(), wal.read_bytes()
    await nest.kill()
    assert "lacks" not in (await crows("doctor")).out

    database.write_bytes(at_the_kill[0])
    wal.write_bytes(bytes(PAGE) + at_the_kill[1][PAGE:])

    assert f"note {database} lacks the newest events" in (await crows("doctor")).out
    await nest.start()
    [card] = open_cards(nest)
    assert DOUBT in card.text and len(nest.smtp.mails) == 1


async def test_damage_under_a_running_crows_ends_it_with_that_line_and_sets_nothing_aside(crows):
    slack, database = SlackStage(), crows.home / "crows.db"
    await slack.open()
    (crows.home / "crows.toml").write_text(toml({"slack": slack.settings}))
    process = await crows.start("run")
    try:
        await asyncio.wait_for(slack.slack.sockets.greeted.wait(), 60)
        with closing(sqlite3.connect(database, timeout=30)) as db:
            db.execute("pragma wal_checkpoint(truncate)")
            overwrite(database, root_of(database, "lists"), b"\xff" * PAGE)
            with db:  # another's commit makes crows read its pages anew
                db.execute("insert into private values ('test', 'a', 'b')")
        slack.slack.command(slack.id_of("ada"), slack.channel, "write the invite")
        _, err = await asyncio.wait_for(process.communicate(), 30)
    finally:
        await slack.close()

    assert process.returncode == 2 and f"crows: {database} is damaged" in err.decode().splitlines()[-1]
    assert not any(words in err for words in (b"Traceback", b"set aside", b"is safe")), err.decode()
