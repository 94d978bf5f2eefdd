"""`crows backup` and `crows restore`, and what each does with a file that is not right."""

import hashlib
import io
import json
import os
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from crows.engine import backup
from crows.engine.archive import Packer
from crows.engine.restore import restore
from crows.errors import CrowsError
from tests.nest import start_with_empty_database

KEPT = {
    "crows.toml": b"concurrency = 2\n",
    "vault.json": b"[1]",
    "flock/history/moss/0001.yaml": b"name: Moss",
    "skills/tone/SKILL.md": b"---\nname: tone\ndescription: Tone.\n---\nBe kind.",
    "nests/1/Grüße.log": b"a crow's own log",
    "mcp/notes.json": b"a token",
    f"files/{'a' * 64}": b"a picture",
}
PASSED_OVER = ["crows.log", "crows.log.1", "mcp/notes.log", f"files/{'b' * 64}.partial-x", "before-restore-1/crows.db"]
PASSED_OVER += ["Cache/SmolLM3-Q4_K_M.gguf"]


def write(home, files):
    for name, data in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "crows.lock")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


@pytest.fixture
def home(tmp_path):
    write(home := tmp_path / "home", KEPT)
    start_with_empty_database(home)
    return home


@pytest.fixture
def archive(home):
    backup.back_up(home, archive := home.parent / "kept.tar.gz", 0, replace=False)
    return archive


async def test_a_live_home_is_backed_up_whole_and_restored_only_once_crows_has_stopped(nest, crows, tmp_path_factory):
    await nest.give("write the invite")
    write(nest.home, {name: data for name, data in KEPT.items() if name != "crows.toml"})
    write(nest.home, dict.fromkeys(PASSED_OVER, b"x"))

    made = await crows("backup")

    [archive] = nest.home.glob("crows-backup-*.tar.gz")
    assert made.code == 0 and archive.name in made.out and archive.stat().st_mode & 0o777 == 0o600
    await nest.give("plan the agenda")
    refused = await crows("restore", str(archive))
    assert refused.code == 2 and "crows is running" in refused.err and not list(nest.home.glob("before-restore-2*"))

    await nest.kill()
    restored = await crows("restore", str(archive))

    [aside] = nest.home.glob("before-restore-2*")
    assert restored.code == 0 and str(aside) in restored.out and archive.exists()
    assert "write the invite" in (await crows("export")).out
    assert "plan the agenda" in (await crows("export", CROWS_HOME=str(aside))).out
    restore(elsewhere := tmp_path_factory.mktemp("new") / "home", archive, 0)
    assert set(contents(elsewhere)) == {*KEPT, "crows.db"}
    assert all(contents(elsewhere)[name] == data for name, data in KEPT.items() if name != "crows.toml")
    assert not any(path.stat().st_mode & 0o077 for path in elsewhere.rglob("*") if path.name != "crows.lock")


def test_a_backup_replaces_no_file_unasked_and_never_a_part_of_the_home(home, archive):
    before = archive.read_bytes()
    with pytest.raises(CrowsError, match="--force"):
        backup.back_up(home, archive, 1, replace=False)
    with pytest.raises(CrowsError, match="part of the home"):
        backup.back_up(home, home / "crows.db", 1, replace=True)
    assert archive.read_bytes() == before

    backup.back_up(home, archive, 1, replace=True)

    assert archive.read_bytes() != before


def test_a_backup_goes_nowhere_that_a_restore_would_clear_and_replaces_only_a_plain_file(home, tmp_path):
    (home / "backups").mkdir()
    os.mkfifo(pipe := tmp_path / "pipe")

    with pytest.raises(CrowsError, match="part of the home"):
        backup.back_up(home, backup.name_backup(home / "backups", 0), 0, replace=False)
    with pytest.raises(CrowsError, match="no plain file"):
        backup.back_up(home, pipe, 0, replace=True)

    assert pipe.is_fifo() and not list((home / "backups").iterdir())


def test_a_backup_holds_no_earlier_one_from_a_folder_that_is_linked_into_the_home(home, tmp_path):
    (tmp_path / "kept").mkdir()
    (home / "backups").symlink_to(tmp_path / "kept")

    for night in (0, 86_400):
        made = backup.back_up(home, backup.name_backup(home / "backups", night), night, replace=False)

    assert set(made.manifest.files) == {*KEPT, "crows.db"}


@pytest.mark.parametrize(("name", "told"), [("-", "standard output"), ("../nightly/", "No such file or directory")])
async def test_a_dash_or_a_missing_folder_is_not_taken_for_the_name_of_a_file(crows, name, told):
    start_with_empty_database(crows.home)

    run = await crows("backup", name)

    assert run.code == 2 and told in run.err and not (crows.home / name).exists()


def test_a_backup_that_fails_leaves_nothing_and_spares_the_one_that_it_was_to_replace(home, archive, monkeypatch):
    def fill_disk(*_):
        raise OSError(28, "No space left on device")

    before = contents(home.parent)
    monkeypatch.setattr(Packer, "add_folder", fill_disk)

    with pytest.raises(CrowsError, match=r"No space left on device\. No backup was made"):
        backup.back_up(home, archive, 1, replace=True)

    assert contents(home.parent) == before and len(list(home.parent.iterdir())) == 2


def test_a_backup_starts_again_if_a_stored_file_is_forgotten_under_it(home, monkeypatch):
    add = Packer.add_file

    def forget_meanwhile(packer, name, file):
        add(packer, name, file)
        with closing(sqlite3.connect(home / "crows.db")) as db, db:
            db.execute("insert or ignore into halts values (1)")
        (home / "files" / ("a" * 64)).unlink(missing_ok=True)

    monkeypatch.setattr(Packer, "add_file", forget_meanwhile)
    backup.back_up(home, archive := home.parent / "kept.tar.gz", 0, replace=False)

    restore(new := home.parent / "new", archive, 0)
    with closing(sqlite3.connect(new / "crows.db")) as db:
        assert db.execute("select * from halts").fetchall() == [(1,)]


def test_a_persons_link_is_followed_and_one_among_a_crows_files_is_not(home, tmp_path):
    write(tmp_path, {"elsewhere/SKILL.md": b"linked"})
    for link in ("skills/linked", "nests/1/linked"):
        (home / link).symlink_to(tmp_path / "elsewhere")
    (home / "skills/round").symlink_to(home / "skills")

    made = backup.back_up(home, tmp_path / "kept.tar.gz", 0, replace=False)

    assert made.left_out == ["nests/1/linked"]
    assert set(made.manifest.files) == {*KEPT, "crows.db", "skills/linked/SKILL.md"}


def repack(archive, change=lambda files: None, entry=None, form=1):
    """Rewrite an archive with a manifest that fits it."""
    with tarfile.open(archive) as tar:
        files = {one.name: tar.extractfile(one).read() for one in tar if one.isreg() and one.name.startswith("home/")}
    change(files)
    hashes = {name[5:]: hashlib.sha256(data).hexdigest() for name, data in files.items() if name != "home/added"}
    files["crows-backup.json"] = json.dumps({"format": form, "made_at": 0, "files": hashes}).encode()
    with tarfile.open(archive, "w:gz") as tar:
        if entry:
            tar.addfile(entry)
        for name, data in files.items():
            (one := tarfile.TarInfo(name)).size = len(data)
            tar.addfile(one, io.BytesIO(data))


def link(kind):
    entry = tarfile.TarInfo("home/nests")
    entry.type, entry.linkname = kind, ".."
    return entry


def with_later_migration(files):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(files["home/crows.db"])
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('crows', 'm999', '')")
        db.commit()
        files["home/crows.db"] = db.serialize()


def flip(archive, place):
    data = bytearray(archive.read_bytes())
    data[place] ^= 0xFF
    archive.write_bytes(data)


def plain_tar(archive):
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(archive.parent / "home", "home")


FAULTS = {
    "missing": (Path.unlink, "Cannot read"),
    "empty": (lambda archive: archive.write_bytes(b""), "no archive that"),
    "text": (lambda archive: archive.write_text("milk, eggs"), "no archive that"),
    "another's tar": (plain_tar, "no archive that"),
    "cut short": (lambda archive: archive.write_bytes(archive.read_bytes()[:-4]), "is damaged"),
    "a byte in the middle": (lambda archive: flip(archive, 3000), "is damaged"),
    "its checksum": (lambda archive: flip(archive, -6), "is damaged"),
    "a file added": (lambda archive: repack(archive, lambda files: files.update({"home/added": b""})), "'added'"),
    "a later format": (lambda archive: repack(archive, form=2), "newer crows"),
    "a later database": (lambda archive: repack(archive, with_later_migration), "newer crows"),
    "a bad database": (lambda archive: repack(archive, lambda f: f.update({"home/crows.db": b"x" * 999})), "damaged"),
    "a way out": (lambda archive: repack(archive, entry=tarfile.TarInfo("home/../../out")), "leads out"),
    "a whole path": (lambda archive: repack(archive, entry=tarfile.TarInfo(f"{archive.parent}/out")), "leads out"),
    "a link": (lambda archive: repack(archive, entry=link(tarfile.SYMTYPE)), "is a link"),
    "a hard link": (lambda archive: repack(archive, entry=link(tarfile.LNKTYPE)), "is a link"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_archive_that_is_not_right_is_refused_and_nothing_changes(home, archive, fault):
    spoil, told = FAULTS[fault]
    spoil(archive)
    before = contents(home.parent)

    with pytest.raises(CrowsError, match=told):
        restore(home, archive, 0)

    assert contents(home.parent) == before and not list(home.glob(".*"))


@pytest.mark.parametrize("top", ["", "./"])
def test_a_backup_that_was_unpacked_and_packed_again_is_restored(home, archive, tmp_path, top):
    with tarfile.open(archive) as tar:
        write(tmp_path / "looked-at", {one.name: tar.extractfile(one).read() for one in tar if one.isreg()})
    with tarfile.open(archive, "w:gz") as tar:
        for name in [top] if top else ["crows-backup.json", "home"]:
            tar.add(tmp_path / "looked-at" / name, name)

    restore(fresh := tmp_path / "fresh", archive, 0)

    assert contents(fresh).keys() == {*KEPT, "crows.db"}


def test_a_restore_that_cannot_move_a_file_puts_everything_back(home, archive, monkeypatch):
    def rename(path, target):
        if path == home / "vault.json":
            raise OSError(16, "Device or resource busy", str(path))
        return real(path, target)

    (home / "crows.toml").write_text("concurrency = 3")
    before, real = contents(home), Path.rename
    monkeypatch.setattr(Path, "rename", rename)

    with pytest.raises(CrowsError, match=r"vault\.json.*busy"):
        restore(home, archive, 0)

    assert contents(home) == before


async def test_a_home_whose_restore_was_killed_opens_only_after_another(crows, archive, home):
    (home / "crows.restoring").touch()

    refused = await crows("give", "-", stdin="write the invite", CROWS_HOME=str(home))
    restore(home, archive, 0)

    assert refused.code == 2 and "run `crows restore` again" in refused.err
    assert (await crows("log", CROWS_HOME=str(home))).code == 0
