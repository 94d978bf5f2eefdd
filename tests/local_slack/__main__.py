"""`make test-slack`: install local-slack, and run this folder's tests in a network namespace.

python -m tests.local_slack -k restart   # any arguments are pytest's
"""

import json
import os
import platform
import shutil
import subprocess
import sys

from tests.local_slack import FOLDER, PACKAGE, namespace


def install():
    """package-lock.json pins its version and its hash."""
    pinned = json.loads((FOLDER / "package.json").read_text())["dependencies"][PACKAGE.name]
    about = PACKAGE / "package.json"
    if (PACKAGE.parent / ".package-lock.json").exists() and json.loads(about.read_text())["version"] == pinned:
        return  # npm writes that file last
    if not shutil.which("npm"):
        sys.exit("make test-slack needs npm to fetch local-slack. Install Node.js, and run it again.")
    if subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=FOLDER).returncode:
        sys.exit(f"npm could not install {PACKAGE.name}@{pinned}. Check that it reaches its registry.")


def main(arguments):
    if (here := f"{platform.system()} {platform.machine()}") != "Linux x86_64":
        sys.exit(f"make test-slack needs Linux on x86_64, and this is {here}. `make test` runs anywhere.")
    namespace.check_possible()
    install()
    os.chdir(FOLDER.parents[1])
    namespace.become([sys.executable, "-m", "pytest", "-m", "local_slack", str(FOLDER), *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
