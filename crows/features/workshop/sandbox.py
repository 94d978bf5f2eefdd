"""bubblewrap: a read-only system, no network, no secrets, and only the worktree writable."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crows.features.workshop.process import run

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ETC = ("alternatives", "ld.so.cache", "passwd", "group", "localtime", "hosts", "nsswitch.conf")
_FOR_NETWORK = ("resolv.conf", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/ca-trust", "ca-certificates")


@dataclass(frozen=True)
class Sandbox:
    worktree: Path
    git: Path
    readable: Sequence[Path]
    hidden: Path
    """crows' own folder, which a readable path might otherwise show."""
    on: bool

    @property
    def environment(self) -> dict[str, str]:
        """A command's variables. Of crows' own it has only the search path, behind the readable folders' programs."""
        programs = [str(folder / "bin") for folder in self.readable if (folder / "bin").is_dir()]
        path = os.pathsep.join([*programs, os.environ.get("PATH", os.defpath)])
        home = "/tmp" if self.on else str(Path.home())
        return {"PATH": path, "HOME": home, "LANG": "C.UTF-8", "CI": "1", "PYTHONDONTWRITEBYTECODE": "1"}

    def wrap(self, command: Sequence[str], *, network: bool = False) -> list[str]:
        if not self.on:
            return list(command)
        system = [*_SYSTEM, *(f"/etc/{name}" for name in (*_ETC, *_FOR_NETWORK * network))]
        options = [
            "--unshare-all",
            *["--share-net"] * network,
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ]
        options += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        for path in map(str, [*system, *self.readable]):
            options += ["--ro-bind-try", path, path]
        options += ["--tmpfs", str(self.hidden), "--bind", str(self.worktree), str(self.worktree)]
        for path in map(str, (self.git, self.worktree / ".git")):
            options += ["--ro-bind-try", path, path]
        options += ["--remount-ro", str(self.hidden), "--remount-ro", "/", "--chdir", str(self.worktree)]
        return [shutil.which("bwrap") or "bwrap", *options, "--", *command]


async def is_available(home: Path) -> bool:
    """Whether bubblewrap works. Being installed is not enough: some systems forbid the namespaces that it needs."""
    folder = home.resolve() / "workshop"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        trial = Sandbox(folder, folder / "none", (), home.resolve(), on=True)
        return (await run(trial.wrap(["/bin/sh", "-c", ":"]), folder, trial.environment, 20, 1000)).code == 0
    return False
