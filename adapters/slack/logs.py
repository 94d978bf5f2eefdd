"""The adapter's log, and a quieter one for the SDK."""

import logging
import re

_SECRET = re.compile(r"(xox[a-z]-|xapp-|ticket=)[^\s'\"&]+")


def _redact(record: logging.LogRecord) -> bool:
    record.msg, record.args = _SECRET.sub(r"\1***", record.getMessage()), None
    record.exc_info = None  # the SDK logs a traceback for every failed reconnect
    return True


log = logging.getLogger("adapters.slack")

sdk_log = log.getChild("sdk")
sdk_log.setLevel(logging.WARNING)  # below this it prints whole payloads, response URLs included
sdk_log.addFilter(_redact)
