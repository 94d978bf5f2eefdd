"""The container's files agree with each other and with crows. Nothing here builds an image."""

import re

import yaml

from crows.cli.process import _GRACE_SECONDS
from tests.reference import ROOT

DOCKERFILE = (ROOT / "manifests/Dockerfile").read_text()
SERVICE = yaml.safe_load((ROOT / "manifests/compose.yaml").read_text())["services"]["crows"]


def test_it_is_not_root_and_every_folder_that_it_writes_in_is_a_volume():
    written = re.findall(r"(?:CROWS_HOME=|XDG_\w+=|WORKDIR )(/\w+)", DOCKERFILE)

    assert re.search(r"^USER [1-9]", DOCKERFILE, re.M) and "user" not in SERVICE
    assert sorted(written) == sorted(volume.split(":")[1] for volume in SERVICE["volumes"])


def test_a_stop_waits_longer_than_crows_waits_for_a_mail():
    assert int(SERVICE["stop_grace_period"].removesuffix("s")) > _GRACE_SECONDS


def test_the_build_is_given_what_it_copies_and_nothing_else():
    copied = [name for line in re.findall(r"^COPY (?!--)(.*) \S+$", DOCKERFILE, re.M) for name in line.split()]
    ignored = (ROOT / "manifests/Dockerfile.dockerignore").read_text().splitlines()

    assert "*" in ignored and all((ROOT / name).exists() for name in copied)
    assert [line[1:].rstrip("/") for line in ignored if line.startswith("!")] == copied
