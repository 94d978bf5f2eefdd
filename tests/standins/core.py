"""The core's side of the port, for testing an adapter by itself."""

import json

from crows.port import Persona
from crows.settings import SettingsFile

FLOCK = [
    Persona("Pica", "#4f8ef7", "circle", "large_blue_circle"),
    Persona("Quill", "#e0569b", "diamond", "black_nib"),
    Persona("Rook", "#2fa36b", "square", "mag"),
]


def toml(tables):
    def pairs(table):
        return [f"{key} = {json.dumps(value)}" for key, value in table.items() if not isinstance(value, dict)]

    lines = pairs(tables)
    for name, table in tables.items():
        if isinstance(table, dict):
            lines += [f"[{name}]", *pairs(table)]
    return "\n".join(lines) + "\n"


class RecordingCore:
    def __init__(self, home, platform, settings, environ=None):
        (home / "crows.toml").write_text(toml({platform: settings}))
        self._file = SettingsFile(home, environ or {}, [platform])
        self._platform = platform
        self.gestures = []
        self.reply = None  # the private reply to every gesture
        self.delivered = set()  # (channel, message)
        self.store = {}

    def settings(self, section, environment):
        return self._file.platform(self._platform, section, environment)

    async def submit(self, gesture):
        self.gestures.append(gesture)
        return self.reply

    def flock(self):
        return FLOCK

    def avatar(self, crow):
        from crows.flock.avatar import draw_avatar

        return draw_avatar(crow.shape, crow.colour)

    def is_delivered(self, channel, message):
        return (channel, message) in self.delivered

    def recall(self, key):
        return self.store.get(key)

    def remember(self, key, value):
        if value is None:
            self.store.pop(key, None)
        else:
            self.store[key] = value
