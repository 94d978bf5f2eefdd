"""The ways in which people keep a home and put it back."""

import re
import shutil
import time

from crows.app import REGISTRY
from crows.engine.backup import back_up
from crows.engine.marks import outside_note
from crows.engine.replay import replay
from crows.engine.restore import restore

DOUBT = "This may have been done already"
NOTICE = "I do not know what was done here"


def _by_command(home, kept):
    restore(home, kept / "backup.tar.gz", time.time())


def _over_it(home, kept):
    shutil.copytree(kept / "home", home, dirs_exist_ok=True)


def _database_alone(home, kept):
    outside_note(home).unlink()
    shutil.copy(kept / "home/crows.db", home)


def _on_another_machine(home, kept):
    outside_note(home).unlink()
    home.rename(kept / "lost")
    shutil.copytree(kept / "home", home)


WAYS = {way.__name__[1:]: way for way in (_by_command, _over_it, _database_alone, _on_another_machine)}


class Copies:
    def __init__(self, nest, folder):
        self.nest, self.folder = nest, folder

    def back_up(self):
        back_up(self.nest.home, self.folder / "backup.tar.gz", self.nest.clock.now(), replace=True)

    async def take(self):
        """A backup of the live home, and a plain copy of the stopped one."""
        self.back_up()
        await self.nest.kill()
        shutil.copytree(self.nest.home, self.folder / "home")
        await self.nest.start()

    async def put_back(self, way="by_command", catch_up=True):
        nest = self.nest
        await nest.kill()
        WAYS[way](nest.home, self.folder)
        if catch_up:  # the platform's clock has not stood still
            nest.clock.time = max(nest.clock.time + 1, time.time())
        await nest.start()


def open_cards(nest):
    return [seen for seen in nest.transcript if "Approve" in seen.buttons]


def code_of(card):
    return re.search(r"A\d+(?= · )", card.text)[0]


def replays(nest):
    return replay(nest.app.db, REGISTRY).difference is None
