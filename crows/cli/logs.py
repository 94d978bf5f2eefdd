"""The operating log: one JSON object a line, in a file and wherever a supervisor collects standard error."""

import json
import logging
import sys
from collections.abc import Collection
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from crows.redaction import redact

_CONTEXT = ("job", "nest", "list")


class _Lines(logging.Formatter):
    def __init__(self, secrets: Collection[str], as_json: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secrets = secrets
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return redact(super().format(record), self._secrets)
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "source": record.name,
            "message": redact(record.getMessage(), self._secrets),
            **{name: value for name in _CONTEXT if (value := getattr(record, name, None)) is not None},
        }
        if record.exc_info:
            line["error"] = redact(self.formatException(record.exc_info), self._secrets)
        return json.dumps(line)


def start_log(home: Path, secrets: Collection[str], to_screen: bool) -> None:
    file = RotatingFileHandler(home / "crows.log", maxBytes=5_000_000, backupCount=1, encoding="utf-8", delay=True)
    screen = logging.StreamHandler()
    file.setFormatter(_Lines(secrets, as_json=True))
    screen.setFormatter(_Lines(secrets, as_json=not sys.stderr.isatty()))
    logging.raiseExceptions = False  # on a full disk, the database's one line says it better
    logging.basicConfig(level=logging.WARNING, handlers=[file, screen] if to_screen else [file])
    for ours in ("crows", "adapters"):
        logging.getLogger(ours).setLevel(logging.INFO)
