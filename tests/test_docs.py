import io
import re
import tomllib

import pytest
from PIL import Image, ImageChops, ImageStat

from crows.agent.tools.toolbox import tool_names
from crows.app import REGISTRY
from crows.domain.flock.harness import Harness, load_flock
from crows.settings import Section, Settings
from crows.settings_file import ENVIRONMENT, SettingsFile
from tests.reference import ROOT, avatars, pages

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


def keys(section):
    for name, field in section.model_fields.items():
        yield from keys(type(field.default)) if isinstance(field.default, Section) else [name]


def test_the_generated_tables_and_avatars_are_fresh():
    for page, text in pages():
        assert page.read_text("utf-8") == text, "run `make docs`"
    for file, picture in avatars():  # Pillow's releases round edges differently
        difference = ImageChops.difference(Image.open(file), Image.open(io.BytesIO(picture)))
        assert max(ImageStat.Stat(difference).mean) < 1, "run `make docs`"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/settings.md docs/workshop.md docs/tuning.md docs/x.md docs/vault.md", [*keys(Settings), *ENVIRONMENT]),
        ("PERSONAS.md", [*keys(Harness)]),
    ],
)
def test_every_setting_is_documented(page, names):
    text = "".join((ROOT / one).read_text("utf-8") for one in page.split())

    assert [name for name in names if not re.search(rf"`(\w+\.)?{name}`", text)] == []


def test_the_examples_in_the_docs_load(tmp_path):
    for block in blocks("toml"):
        (tmp_path / "crows.toml").write_text(block, "utf-8")
        assert tomllib.loads(block) and SettingsFile(tmp_path, {"CROWS_SMTP_PASSWORD": "x"}, ["slack", "discord", "x"])
    for block in blocks("yaml"):
        (tmp_path / "crow.yaml").write_text(block, "utf-8")
        assert load_flock(tmp_path, tool_names(REGISTRY), 30) != load_flock(None, tool_names(REGISTRY), 30)


def test_links_between_pages_lead_somewhere():
    texts = {page: re.sub(r"`[^`\n]+`", "", page.read_text("utf-8")) for page in PAGES}  # a link in code is none
    links = [(page, link) for page, text in texts.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]

    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
