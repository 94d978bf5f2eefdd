"""`crows backup` and `crows restore`. Neither reads the settings, so both work on a home that nothing else opens."""

import os
import signal
import sys
from pathlib import Path

from crows.clock import Clock
from crows.engine import backup
from crows.engine.restore import restore as put_back
from crows.errors import CrowsError
from crows.settings_file import find_home
from crows.wording import count, short_moment

_MOST_NAMED = 5


def _tidy_up_when_ended() -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))


def back_up(file: str, force: bool) -> None:
    if file == "-":
        raise CrowsError("A backup is read back and checked, so it cannot go to standard output. Name a file.")
    _tidy_up_when_ended()
    home, now, target = find_home(), Clock().now(), Path(os.path.expanduser(file))
    if target.is_dir() or file.endswith(("/", os.sep)):
        target = backup.name_backup(target, now)
    made = backup.back_up(home, target, now, replace=force)
    if names := made.left_out:
        shown = ", ".join(map(repr, names[:_MOST_NAMED])) + ", …" * (len(names) > _MOST_NAMED)
        print(f"Left out, as links or other special files: {shown}", file=sys.stderr)
    size = f"{count(len(made.manifest.files), 'file')}, {max(0.1, target.stat().st_size / 1e6):,.1f} MB"
    print(f"Backed up {home} to {target} ({size}), and checked it. It holds your keys, so keep it private.")


def restore(file: Path) -> None:
    _tidy_up_when_ended()
    home = find_home()
    manifest, aside = put_back(home, file.expanduser(), Clock().now())
    print(f"Restored {home} to how it stood on {short_moment(manifest.made_at)}.")
    if aside:
        print(f"What was there is now in {aside}. Delete that when you are sure.")
    print("Earlier approvals and standing grants are void: once crows starts, nothing goes out without a fresh yes.")
