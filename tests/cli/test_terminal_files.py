import io
import os
from contextlib import redirect_stdout

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters.terminal import TerminalAdapter
from adapters.terminal.files import save
from crows.port import Commanded, Handed, Note, Post, Undeliverable, Upload
from tests.standins.core import FLOCK, RecordingCore


def post(key):
    return Post(key, "terminal", None, FLOCK[1], Note(text="not shown"), 0)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def open_terminal(desk, **options):
    core = RecordingCore(desk, "terminal", {})
    with redirect_stdout(screen := io.StringIO()):
        return TerminalAdapter(core, chat=True, **options), core, screen


async def test_a_file_is_saved_once_beside_a_persons_own_and_its_path_is_shown(desk):
    terminal, _, screen = open_terminal(desk)
    folder, plan = desk / "crows-files", Upload("plan.md", b"one")
    assert not folder.exists()

    first = await terminal.send_file(post("a"), plan)
    (folder / "plan-2.md").write_text("mine")
    (folder / "plan-3.md").symlink_to(desk / "nowhere")
    (folder / ".crows-b.partial").write_text("t")  # as a crash half-way leaves it
    second = await terminal.send_file(post("b"), Upload("plan.md", b"two"))
    again = await open_terminal(desk)[0].send_file(post("b"), Upload("plan.md", b"two"))

    assert (first.link, second.link, again) == (str(folder / "plan.md"), str(folder / "plan-4.md"), second)
    held = {path.name: path.read_text() for path in folder.iterdir() if not path.is_symlink()}
    assert held == {"plan.md": "one", "plan-2.md": "mine", "plan-4.md": "two"}
    assert screen.getvalue().split("\n\n")[0] == f"Quill: Saved {folder / 'plan.md'}"


@settings(max_examples=40)
@given(st.text() | st.text("./\\: a", max_size=6))
@example("../../up.txt")
@example("C:\\Windows\\a?.txt")
@example("Nul.tar.gz")
@example(".envrc")
@example("界" * 300 + ".xlsx")
def test_a_name_is_only_a_name(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("out")

    path = save(folder, Upload(name, b"x"), "a")

    assert list(folder.iterdir()) == [path] and path.read_bytes() == b"x"
    assert not set(path.name) & set('<>:"/\\|?*\n\x1b') and path.name == path.name.strip(". ")
    assert path.name.lower().partition(".")[0] != "nul" and path.name.endswith(".xlsx") == name.endswith(".xlsx")


async def test_a_folder_that_cannot_be_written_says_why(desk):
    (desk / "taken").write_text("")

    for out, cause in (("taken", "it is a file"), ("taken/below", "Not a directory")):
        with pytest.raises(Undeliverable, match=f"{cause}.*--out"):
            await open_terminal(desk, out=desk / out)[0].send_file(post("a"), Upload("a.txt", b"x"))


async def test_attach_takes_a_path_however_it_is_typed_or_dropped(desk):
    terminal, core, _ = open_terminal(desk)
    (desk / "Sam's notes.txt").write_text("notes")
    (desk / "b.txt").write_text("more")
    ways = ["Sam's notes.txt", '"Sam\'s notes.txt"', "~/Sam\\'s\\ notes.txt ", f"'{desk}/Sam'\\''s notes.txt'"]
    ways += [(desk / "Sam's notes.txt").as_uri(), '"~/Sam\'s notes.txt" b.txt']

    for typed in ways:
        await terminal.enter(f"/attach {typed}")
        await terminal.enter("sum it up")

    notes = ("Sam's notes.txt", "notes")
    brought = [[(file.name, file.text) for file in gesture.files] for gesture in core.gestures]
    assert brought == [[notes]] * 5 + [[notes, ("b.txt", "more")]]


async def test_a_held_file_waits_out_commands_and_goes_once_and_a_bad_path_is_one_line(desk):
    terminal, core, screen = open_terminal(desk)
    (desk / "a.txt").write_text("notes")
    os.mkfifo(desk / "pipe")

    for line in ("/attach", "/attach my file.pdf", "/attach pipe", "/attach a.txt", "stop", "/crows nest add Rook"):
        await terminal.enter(line)
    await terminal.enter("/crows sum up a.txt; write to Sam")
    await terminal.enter("thanks")

    assert screen.getvalue().strip().split("\n\n")[1:] == [
        "Cannot attach my file.pdf: no such file.",
        "Cannot attach pipe: it is not a file.",
        "a.txt goes with your next message.",
    ]
    stop, command, handed, thanks = core.gestures
    assert (stop.files, type(command), thanks.files) == ((), Commanded, ())
    assert (type(handed), handed.text, handed.files[0].text) == (Handed, "sum up a.txt; write to Sam", "notes")
