import pytest

from crows.documents import reading


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Write bytes to a file with no extension. It is read in this process, since each child costs a start."""

    async def here(function, *arguments):
        return function(*arguments)

    def write(data):
        (path := tmp_path / "file").write_bytes(data)
        return path

    monkeypatch.setattr(reading, "in_child", here)
    return write
