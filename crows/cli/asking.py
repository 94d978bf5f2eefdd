"""Ask for one line, at a terminal or from a pipe."""

import getpass
import sys

from crows.errors import CrowsError


def ask(question: str, *, secret: bool = False, default: str = "", optional: bool = False) -> str:
    prompt = question.rstrip(": ") + (f" [{'keep' if secret else default}]" if default else "") + ": "
    while True:
        try:
            answer = (getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)).strip()
        except EOFError:
            print()
            raise CrowsError("The input ended before set-up did. Run it again in a terminal.") from None
        if answer or default or optional:
            return answer or default
