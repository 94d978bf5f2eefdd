"""The core's side of the port, for testing an adapter by itself."""

import tomlkit

from crows.lists.reading import decode
from crows.port import Overview, Persona
from crows.settings import Limits
from crows.settings_file import SettingsFile

FLOCK = [
    Persona("Pica", "#4f8ef7", "circle", "large_blue_circle"),
    Persona("Quill", "#e0569b", "diamond", "black_nib"),
    Persona("Rook", "#2fa36b", "square", "mag"),
]


def toml(tables):
    return tomlkit.dumps(tables)


class RecordingCore:
    def __init__(self, home, platform, settings, environ=None):
        (home / "crows.toml").write_text(toml({platform: settings}))
        self._file = SettingsFile(home, environ or {}, [platform])
        self._platform = platform
        self.gestures = []
        self.reply = None  # the private reply to every gesture
        self.delivered = set()  # (channel, message)
        self.store = {}
        self.home = home
        self.file_bytes = Limits().file_bytes
        self.watches = []
        self.concerns = Overview((), ())
        self.suggestions = []
        self.said = []  # as a wizard: what it printed and asked
        self.answers = []  # as a wizard: what the person types next

    def settings(self, section, environment):
        return self._file.platform(self._platform, section, environment)

    async def submit(self, gesture):
        self.gestures.append(gesture)
        return self.reply

    def flock(self):
        return FLOCK

    def avatar(self, crow):
        from crows.domain.flock.avatar import draw_avatar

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

    def watched(self):
        return self.watches

    def is_for_flock(self, said):
        return said.to_app or said.place.direct

    def decode(self, data):
        return decode(data, Limits(file_bytes=self.file_bytes))

    def overview(self, person):
        return self.concerns

    def suggest(self, channel, command, typed):
        return self.suggestions

    def say(self, text):
        self.said.append(text)

    def ask(self, question, *, secret=False, default=""):
        self.said.append(question)
        return self.answers.pop(0) or default
