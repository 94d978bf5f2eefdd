import json
import re
from pathlib import Path

import pytest

from crows.errors import CrowsError
from crows.lists.reading import Reading, decode, read_list
from crows.settings import Limits

FOLDER = Path(__file__).parents[1] / "data" / "lists"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
READABLE = [name for name, case in EXPECTED.items() if "items" in case and not case.get("or_unsure")]
DOUBTFUL = [name for name, case in EXPECTED.items() if case.get("or_unsure")]
SAVED_AGAIN = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blank rows around": lambda text: f"\n \n{text}\n\n\n".encode(),
    "blank rows between": lambda text: re.sub(r"\n(?!===|---)", "\n\n", text).encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "colour codes": lambda text: f"\x1b[32m{text}\x1b[0m".encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


def read(data: bytes) -> Reading:
    return read_list(decode(data, Limits()), Limits())


def titles(data: bytes) -> list[str] | None:
    """None where the reader is not sure."""
    reading = read(data)
    return [item.title for item in reading.items] if reading.sure else None


@pytest.mark.parametrize("name", READABLE)
def test_a_sample_gives_its_items(name):
    assert titles((FOLDER / name).read_bytes()) == EXPECTED[name]["items"]


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_harder_sample_is_never_misread_while_sure(name):
    assert titles((FOLDER / name).read_bytes()) in (None, EXPECTED[name]["items"])


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - {*READABLE, *DOUBTFUL}))
def test_a_sample_with_no_tasks_is_refused(name):
    with pytest.raises(CrowsError):
        titles((FOLDER / name).read_bytes())


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_the_samples_give_the_same_items_when_saved_another_way(way):
    for name in READABLE:
        text = decode((FOLDER / name).read_bytes(), Limits()).replace("\r\n", "\n")

        assert titles(SAVED_AGAIN[way](text)) == EXPECTED[name]["items"], name


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Café für Søren – £5"),
        ("cp1250", "Zapłacić rachunek za prąd\nKupić mleko i masło\nZadzwonić do księgowej"),
        ("cp1251", "Обновить прайс-лист\nПозвонить поставщику\nОплатить счета за январь"),
        ("cp932", "請求書を送る\n会議の資料を準備する\n新しいプリンターを注文する"),
        ("gb18030", "整理客户反馈\n比较茶叶、咖啡和果汁的进货价\n一月份活动方案初稿"),
    ],
)
def test_an_older_encoding_is_recognised(encoding, text):
    assert decode(text.encode(encoding), Limits()) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00", b"%PDF-1.7\n", bytes(range(256)), b"\x00" * 64])
def test_a_file_that_is_not_text_is_refused(data):
    with pytest.raises(CrowsError, match="aste the tasks as lines"):
        decode(data, Limits())
