"""The one error that reaches a person as it is."""


class CrowsError(Exception):
    """Bad input or a bad setting. The message is one line: what happened, its cause, and what to do next."""
